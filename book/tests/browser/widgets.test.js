// These drive the stepper's overview in the chapter on tracing.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertUsable, PHONE, visit } from "./site.js";

const PAGE = "tracing.html";

const control = (page, name) => page.locator(".stepper").getByRole("button", { name });
const lane = (page, name) => page.getByRole("list", { name, exact: true }).getByRole("listitem").allTextContents();
const position = async (page) => Number(await page.getByRole("slider").inputValue());

test("a stepper goes forward and back, and scrubs", () =>
  visit(PAGE, {}, async (page) => {
    await control(page, "Next step").click();
    await control(page, "Next step").click();
    assert.deepEqual(await lane(page, "Stack"), ["main"]);
    assert.deepEqual(await lane(page, "Timers"), ["edited letter due 100 ms", "save due 300 ms"]);

    await control(page, "Previous step").click();
    assert.deepEqual(await lane(page, "Timers"), ["save due 300 ms"]);
    assert.match(await page.locator(".stepper-says").textContent(), /“save” is scheduled on Async/);
    assert.match(await page.locator(".stepper [aria-current]").textContent(), /"notes"/);

    await page.getByRole("slider").fill("6");
    assert.deepEqual(await lane(page, "Stack"), ["edited letter"]);
    assert.deepEqual(await lane(page, "Timers"), ["edited letter firing", "save due 400 ms"]);
    assert.deepEqual(await lane(page, "Output"), ["edited letter"]);
    assert.equal(await page.locator(".stepper-clock").textContent(), "Clock: 100 ms");
  }));

test("a stepper plays, pauses, and stops at the end", () =>
  visit(PAGE, {}, async (page) => {
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 3_600_000);
    await control(page, "Play").click();
    await page.clock.runFor(2000);
    await control(page, "Pause").click();
    await page.clock.runFor(60_000);
    assert.equal(await position(page), 2);

    await control(page, "Play").click();
    await page.clock.runFor(60_000);
    assert.deepEqual(await lane(page, "Output"), ["edited letter", "saved letter"]);
    assert(await control(page, "Play").isVisible());
  }));

test("arrow keys move a stepper, and turn the page only outside it", () =>
  visit(PAGE, {}, async (page) => {
    const address = page.url();
    await control(page, "Previous step").focus();
    for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    assert.equal(await position(page), 1);
    await page.getByRole("slider").focus();
    await page.keyboard.press("ArrowRight");
    assert.equal(await position(page), 2);
    await page.locator(".stepper-says").click();
    for (const key of ["End", "ArrowRight"]) await page.keyboard.press(key);
    assert.match(await page.locator(".stepper-says").textContent(), /the program ends/);
    assert.equal(page.url(), address);

    await page.locator("main > p").first().click();
    await page.keyboard.press("ArrowLeft");
    await page.waitForURL((url) => url.href !== address);
    await page.waitForLoadState("networkidle");
  }));

test("any recording can be shown, and its text stays text", () =>
  visit(PAGE, {}, async (page) => {
    const text = "<img src=absent>";
    await page.evaluate((text) => {
      const root = document.querySelector(".stepper");
      const items = [{ label: text, scheduler: text, note: text }];
      const lines = [{ scheduler: text, closed: [], waiting: items }];
      const step = { says: text, at: [1, 1], now_ms: 0, stack: items, lines, printed: 1 };
      const steps = [{ ...step, microtasks: [], timers: items, frames: [] }];
      globalThis.showRecording(root, { source: text, output: [text], steps }, text);
    }, text);
    assert.equal(await page.locator(".stepper-view").count(), 1);
    assert.equal(await page.locator(".stepper img").count(), 0);
    assert.deepEqual(await lane(page, "Program"), [text]);
    assert.deepEqual(await lane(page, text), [text]);
  }));

test("a table takes the stepper's place in print", () =>
  visit(PAGE, {}, async (page) => {
    const visible = () => Promise.all([".stepper-view", ".stepper-table"].map((name) => page.isVisible(name)));
    assert.deepEqual(await visible(), [true, false]);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await visible(), [false, true]);
  }));

test("without JavaScript there is a table under its program, and the answer unfolds", () =>
  visit(PAGE, { javaScriptEnabled: false, viewport: PHONE }, async (page) => {
    const row = page.locator(".stepper").getByRole("row", { name: /is rescheduled/ });
    assert.match(await row.innerText(), /100 ms.*save \(due 400 ms\)/s);
    const { x, width } = await row.boundingBox();
    assert(x + width <= PHONE.width);
    const line = Number(await row.getByRole("cell").nth(1).innerText());
    assert.match(await page.locator(".stepper-code > li").nth(line - 1).innerText(), /schedule_after.*"letter"/);
    assert(!(await page.isVisible("code.predict")));
    await page.getByText("Answer", { exact: true }).click();
    assert(await page.isVisible("code.predict"));
  }));

test("the sidebar and a wide block can be worked by keyboard", () =>
  visit(PAGE, {}, async (page) => {
    await page.locator("code.output[tabindex]").focus();
    await page.keyboard.press("ArrowRight");
    await page.waitForFunction(() => document.activeElement.scrollLeft > 0);

    const toggle = page.getByRole("button", { name: "Toggle Table of Contents" });
    await toggle.press("Enter");
    assert.equal(await toggle.getAttribute("aria-expanded"), "false");
  }));

for (const theme of ["light", "rust", "coal", "navy", "ayu"]) {
  test(`widgets in use are readable in the ${theme} theme`, () =>
    visit(PAGE, {}, async (page) => {
      await page.getByRole("button", { name: "Change theme" }).click();
      await page.locator(`#mdbook-theme-${theme}`).click();
      for (const name of ["saved notes", "Check"]) await page.getByRole("button", { name }).click();
      await page.getByRole("slider").fill("6");
      await page.waitForTimeout(500);
      await assertUsable(page);
    }));
}
