// Stepping into the source, and the annotated source.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertUsable, PAGES, PHONE, SITE, visit } from "./site.js";

const ROOT = join(SITE, "../..");
const press = (page, name) => page.locator(".stepper").getByRole("button", { name, exact: true }).click();
const lane = (page, name) => page.getByRole("list", { name, exact: true }).getByRole("listitem").allTextContents();
const running = (page) => page.locator(".stepper-code:visible [aria-current]").first().textContent();
const title = (page) => page.locator(".stepper-title > span").first().textContent();

async function stepUntil(page, pattern) {
  for (let steps = 0; !pattern.test(await running(page)); steps++) {
    assert(steps < 200, `no line matches ${pattern}`);
    await page.keyboard.press("ArrowRight");
  }
}

test("a reader steps into the batch, over a call, out, and back to the overview", () =>
  visit("asap.html", {}, async (page) => {
    await page.getByRole("slider").fill("3");
    const said = await page.locator(".stepper-says").textContent();
    await press(page, "Step into the source");
    await stepUntil(page, /push_back\(task\)/);
    assert.equal(await title(page), "src/scheduler/batch.rs");
    assert.deepEqual((await lane(page, "Call stack")).slice(-2), ["Body::wait", "Batch::request"]);
    assert.deepEqual(await lane(page, "Batch"), ["open: Some(Open { id: MicrotaskId(0), first: Ticket(0), len: 1 })", "line: [0: “a1”]"]);
    assert.deepEqual(await lane(page, "Action “a2”"), ["stage: Idle"]);

    await press(page, "Step out");
    assert.match(await running(page), /stage\.set\(Stage::Pending/);
    assert.match((await lane(page, "Batch")).join(), /len: 2.*\[0: “a1”, 1: “a2”\]/);
    await page.getByRole("slider").fill("5");
    await stepUntil(page, /^self\.recycle\(\);/);
    await press(page, "Step over");
    assert.match(await running(page), /^let place =/);

    await press(page, "Overview");
    assert.match(await page.locator(".stepper-says").textContent(), /“a1” is scheduled/);
    await page.getByRole("slider").fill("3");
    for (const name of ["Step into the source", "Next step", "Overview"]) await press(page, name);
    assert.equal(await page.locator(".stepper-says").textContent(), said);
  }));

const CHAPTERS = {
  "scheduler-and-action": /self\.timeout\.set/,
  async: /Some\(Stage::Pending\(id\)\)/,
  "animation-frame": /host\.request_frame/,
  queue: /self\.draining\.replace/,
  observables: /count -= 1/,
  "subscribe-on-observe-on": /source\.attach\(observer, &later\)/,
  delay: /self\.open\.set/,
  "time-operators": /action\.schedule_after\(this\.quiet - waited/,
  "back-pressure": /self\.gate\.close_with/,
  "own-scheduler": /self\.most_urgent\(\)/,
  "virtual-time": /now\.set/,
};

for (const [index, [chapter, line]] of Object.entries(CHAPTERS).entries()) {
  const options = index % 2 ? { viewport: PHONE } : { colorScheme: "dark" };
  test(`${chapter} steps into its own code`, () =>
    visit(`${chapter}.html`, options, async (page) => {
      await press(page, "Step into the source");
      await stepUntil(page, line);
      await assertUsable(page, ".stepper");
      await page.keyboard.press("End");
      assert.match(await page.locator(".stepper-says").textContent(), /^The program has ended/);
      const printed = await lane(page, "Output");
      await press(page, "Overview");
      await page.keyboard.press("End");
      assert.deepEqual(await lane(page, "Output"), printed);
    }));
}

test("stepping out of a callback stops at the next one", () =>
  visit("time-operators.html", {}, async (page) => {
    await press(page, "Step into the source");
    await stepUntil(page, /^Async\.schedule_after/);
    await press(page, "Step out");
    assert.match(await running(page), /typed\.next\("rx"\)|self\.stage\.get/);
  }));

test("a stepper's place survives Back, inside the source too", () =>
  visit("queue.html", {}, async (page) => {
    for (const name of ["Next step", "Step into the source"]) {
      await press(page, name);
      const before = [await title(page), await running(page), await page.getByRole("slider").inputValue()];
      await page.goto(new URL("choosing.html", page.url()).href);
      await page.goBack();
      assert.deepEqual([await title(page), await running(page), await page.getByRole("slider").inputValue()], before);
    }
  }));

test("each annotated file has every line of its code, and RxJS has each file that it links to", async () => {
  let count = 0;
  for (const path of PAGES.filter((name) => name.startsWith("source-"))) {
    await visit(path, {}, async (page) => {
      const files = await page.locator("main > h2").evaluateAll((headings) =>
        headings.map(({ textContent, nextElementSibling: guide }, index) => ({
          name: textContent,
          links: [...guide.querySelectorAll("a")].map((link) => link.getAttribute("href")),
          code: [...document.querySelectorAll(".annotated")[index].querySelectorAll(":scope > pre > code")].map((it) => it.textContent).join("\n"),
        })),
      );
      const codeOf = (text) => text.split("\n").filter((line) => !/^\s*(\/\/|$)/.test(line));
      for (const { name, links, code } of files) {
        assert.deepEqual(codeOf(code), codeOf(readFileSync(join(ROOT, "src", name), "utf8")), name);
        for (const link of links.slice(1)) assert(existsSync(join(ROOT, "node_modules/rxjs", link.split("/7.8.2/")[1])), link);
        count += 1;
      }
    });
  }
  assert(count > 60);
});

test("a listing leads to its place in the annotated source, with the comment beside the code", () =>
  visit("time-operators.html", {}, async (page) => {
    await page.locator(".listing", { hasText: "fn hold" }).getByRole("link", { name: "Whole file" }).click();
    const [comment, code] = [page.locator("div:has(> :target)"), page.locator("div:has(> :target) + pre")];
    assert.match(await comment.textContent(), /A new value only records its time/);
    assert.match(await code.textContent(), /fn hold/);
    const [left, right] = [await comment.boundingBox(), await code.boundingBox()];
    assert(left.y === right.y && left.x + left.width <= right.x + 1);
  }));

test("every link into the annotated source has a target", () => {
  const html = Object.fromEntries(PAGES.map((path) => [path, readFileSync(join(SITE, path), "utf8")]));
  const links = [...Object.values(html).join("").matchAll(/href="(source-[\w-]+\.html)#([^"]+)"/g)];
  assert(links.length > 60);
  for (const [link, path, id] of links) assert(html[path].includes(`id="${id}"`), link);
});

test("the API reference has install_browser, and links back to the book", () =>
  visit("browser.html", {}, async (page) => {
    await page.getByRole("link", { name: "install_browser" }).click();
    await page.locator("#book-links").getByRole("link", { name: "Annotated source" }).click();
    assert.equal(await page.locator(":target").textContent(), "host/install.rs");
    await page.goBack();
    await page.locator("#book-links").getByRole("link", { name: "The browser" }).click();
    await page.waitForURL(/\/browser\.html$/);
  }));
