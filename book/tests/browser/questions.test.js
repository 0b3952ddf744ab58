import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertUsable, PAGES, PHONE, SITE, visit } from "./site.js";

const verdict = (page) => page.locator(".question [role=status]").textContent();
const list = (page, name) => page.getByRole("list", { name });
const line = (page, where, name) => list(page, where).getByRole("button", { name, exact: true }).first();

async function check(page) {
  await page.getByRole("button", { name: "Check" }).click();
  return verdict(page);
}

test("every question takes what its program prints", async () => {
  const asks = (path) => path !== "print.html" && readFileSync(join(SITE, path), "utf8").includes("data-question");
  const pages = PAGES.filter(asks);
  assert(pages.length > 15);
  for (const path of pages) {
    await visit(path, {}, async (page) => {
      const printed = (await page.locator("code.predict").textContent()).trimEnd().split("\n");
      const blanks = await page.locator(".question input").all();
      for (const [index, text] of printed.entries()) {
        await (blanks[index]?.fill(text.match(/\d+$/)[0]) ?? line(page, "Lines to choose from", text).click());
      }
      assert.match(await check(page), /^Right\./, path);
    });
  }
});

test("lines are ordered by touch, and a wrong try leaves the answer folded", () =>
  visit("delay.html", { viewport: PHONE, hasTouch: true }, async (page) => {
    const choose = (name) => line(page, "Lines to choose from", name).tap();
    assert.equal(await check(page), "Choose the first line.");
    await choose("1 at 30");
    assert.match(await check(page), /there is more/);
    await choose("2 at 70");
    assert.equal(await verdict(page), "");
    assert.equal(await check(page), "Line 2 is the first that is wrong.");
    assert.equal(await page.locator(".question .wrong").textContent(), "2 at 70");
    await assertUsable(page, ".question");

    await line(page, "Your output", "2 at 70").tap();
    for (const name of ["error at 50", "2 at 70"]) await choose(name);
    assert.equal(await check(page), "The program stops after line 2.");
    assert(await page.locator("code.predict").isHidden());
    await line(page, "Your output", "2 at 70").tap();
    assert.match(await check(page), /^Right\./);
    assert(await page.locator("code.predict").isVisible());
  }));

test("lines are ordered by keyboard alone, and no key turns the page", () =>
  visit("asap.html", {}, async (page) => {
    await line(page, "Lines to choose from", "a1").focus();
    for (const key of ["Enter", "Space", "ArrowRight", "Tab", "Enter", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
    assert.deepEqual(await list(page, "Your output").getByRole("button").allTextContents(), ["a1", "a2", "microtask", "a3"]);
    assert.match(await verdict(page), /^Right\./);
  }));

test("a blank takes a number as people write it", async () => {
  const answer = async (page, ...texts) => {
    for (const [index, text] of texts.entries()) await page.locator(".question input").nth(index).fill(text);
    await page.keyboard.press("Enter");
    return verdict(page);
  };
  await visit("async.html", {}, async (page) => {
    assert.equal(await answer(page, "10", "", "30", "45"), "Line 2 needs a number.");
    assert.equal(await answer(page, "10", "20", "30", "4.5"), "Line 4 is the first that is wrong.");
    await assertUsable(page, ".question");
    assert.match(await answer(page, " 10,", "20 ms", "３０", "45.0"), /^Right\./);
  });
  await visit("speed.html", {}, async (page) => assert.match(await answer(page, "500,500", "50 005 000."), /^Right\./));
});

test("an answer and its verdict survive Back", async () => {
  const leaveAndReturn = async (page) => {
    await page.goto(new URL("choosing.html", page.url()).href);
    await page.goBack();
  };
  await visit("tracing.html", {}, async (page) => {
    await line(page, "Lines to choose from", "saved notes").click();
    const said = await check(page);
    await leaveAndReturn(page);
    assert.equal(await list(page, "Your output").textContent(), "saved notes");
    assert.equal(await verdict(page), said);
  });
  await visit("async.html", {}, async (page) => {
    await page.getByLabel("Line 3").fill("31");
    await leaveAndReturn(page);
    assert.equal(await page.getByLabel("Line 3").inputValue(), "31");
  });
});
