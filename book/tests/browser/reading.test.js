// Searching, printing, reading without JavaScript, and losing one's way.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { origin, SITE, visit } from "./site.js";

const ROOT = join(SITE, "../..");

async function search(page, words) {
  await page.getByRole("searchbox").fill(words);
  await page.keyboard.press("End");
  await page.getByText(`for '${words}'`).waitFor();
  return page.locator("#mdbook-searchresults a").evaluateAll((links) => links.map((link) => link.pathname + link.hash));
}

test("a search puts first the section that teaches the word, and shows only prose and code", () =>
  visit("choosing.html", {}, async (page) => {
    await page.keyboard.press("s");
    const teachers = {
      debounceTime: "/time-operators.html#too-many-values-keep-some",
      throttletime: "/time-operators.html#too-many-values-keep-some",
      switchMap: "/time-operators.html#a-stream-for-each-value",
      asapScheduler: "/asap.html#predict",
      queue: "/queue.html#queue",
      backpressure: "/back-pressure.html#back-pressure",
      microtask: "/event-loop.html#predict",
    };
    for (const [word, section] of Object.entries(teachers)) assert.equal((await search(page, word))[0], section);
    for (const word of ["flowchart", "accTitle"]) assert.deepEqual(await search(page, word), []);
    await search(page, "hands control");
    assert.doesNotMatch(await page.locator("#mdbook-searchresults").textContent(), /hands control to the event loop/);
  }));

test("a hit inside a solution is unfolded, and other answers are not", () =>
  visit("choosing.html", {}, async (page) => {
    await page.keyboard.press("s");
    await search(page, "starvation");
    await page.locator("#mdbook-searchresults a").first().click();
    await page.locator("mark", { hasText: "starvation" }).waitFor();
    assert.equal(await page.locator("details[open]").count(), 1);
  }));

test("a chapter printed from a dark theme has its answers, in black on white, and no form", () =>
  visit("asap.html", { colorScheme: "dark" }, async (page) => {
    await page.locator(".mermaid svg").waitFor();
    await page.emulateMedia({ media: "print" });
    const style = (selector, name) => page.locator(selector).first().evaluate((it, name) => globalThis.getComputedStyle(it)[name], name);
    const levels = async (...args) => (await style(...args)).match(/[\d.]+/g).map(Number);
    for (const ink of [".mermaid .nodeLabel", "main > p", ".hljs-string"]) assert.deepEqual(await levels(ink, "color"), [0, 0, 0], ink);
    assert((await levels(".mermaid g.node:not(.asap) rect", "fill")).every((level) => level > 0.9 && level <= 1));

    const pdf = await page.pdf();
    const text = execFileSync("pdftotext", ["-", "-"], { input: pdf, encoding: "utf8" }).replace(/\s+/g, " ");
    for (const words of ["overtakes the microtask", "called starvation", "step by step"]) assert(text.includes(words), words);
    assert.doesNotMatch(text, /Predict the output|Open it in the playground/);
  }));

test("the print page prints once its diagrams are drawn", () =>
  visit("choosing.html", {}, async (page) => {
    await page.addInitScript(() => {
      globalThis.print = () => (globalThis.undrawn = document.querySelectorAll("pre.mermaid:not(:has(svg))").length);
    });
    await page.goto(`${origin}/print.html`);
    await page.waitForFunction(() => globalThis.undrawn !== undefined);
    assert.equal(await page.evaluate(() => globalThis.undrawn), 0);
  }));

test("without JavaScript a diagram is told in words", () =>
  visit("asap.html", { javaScriptEnabled: false }, async (page) => {
    const text = await page.locator("main").innerText();
    assert.match(text, /The first microtask runs a batch of a1 and a2/);
    assert.doesNotMatch(text, /flowchart/);
  }));

test("the whole of the fifth scheduler can be copied, and its part does not pass for a program", () =>
  visit("own-scheduler.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    assert.doesNotMatch(await page.locator('[id="5-use-it"] ~ .listing').first().textContent(), /fn main/);
    const whole = page.locator("details", { hasText: "The whole program" });
    await whole.locator("summary").click();
    await whole.locator("pre").hover();
    await whole.getByRole("button", { name: "Copy to clipboard" }).click();
    const file = readFileSync(join(ROOT, "examples/priority.rs"), "utf8").replace(/^ *\/\/ ANCHOR.*\n/gm, "");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), file.trimEnd());
  }));

test("built as the workflow builds it, the 404 page has its styles and links under a sub-path", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "book-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const workflow = readFileSync(join(ROOT, ".github/workflows/pages.yml"), "utf8");
  const [, name, end] = workflow.match(/(MDBOOK_\w+): \$\{\{ steps\.pages\.outputs\.base_path \}\}(.*)/);
  const env = { ...process.env, [name]: `/repo${end}`, MDBOOK_BUILD__BUILD_DIR: folder };
  execFileSync("cargo", ["run", "--quiet", "--package=book", "--", "build"], { env });

  await visit("choosing.html", {}, async (page) => {
    await page.waitForLoadState("networkidle");
    await page.context().route(`${origin}/**`, (route) => {
      const path = new URL(route.request().url()).pathname.replace("/repo/no/such/page", "/repo/404.html");
      return route.fulfill(path.startsWith("/repo/") ? { path: join(folder, path.slice(6)) } : { status: 404 });
    });
    await page.goto(`${origin}/repo/no/such/page`);
    assert.match(await page.evaluate(() => globalThis.getComputedStyle(document.body).fontFamily), /Open Sans/);
    await page.getByRole("link", { name: "Queue" }).click();
    await page.waitForURL(`${origin}/repo/queue.html`);
  });
});
