import assert from "node:assert/strict";
import { test } from "node:test";

import { assertUsable, DESKTOP, PAGES, PHONE, visit } from "./site.js";

async function assertDiagramsAreDrawn(page) {
  await page.waitForFunction(() => !document.querySelector("pre.mermaid:not(:has(svg))"));
  assert.equal(await page.locator(".mermaid .error-icon").count(), 0);
}

for (const path of PAGES) {
  for (const colorScheme of ["light", "dark"]) {
    for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
      test(`${path}, ${colorScheme}, ${device}`, () =>
        visit(path, { colorScheme, viewport }, async (page) => {
          await assertDiagramsAreDrawn(page);
          await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
          // The print page is every other page again, and axe would take minutes over it.
          await assertUsable(page, path === "print.html" ? "#mdbook-menu-bar" : "html");
        }));
    }
  }
}

test("the checks notice each kind of fault", async () => {
  const append = (html) => (page) =>
    page.evaluate((html) => document.querySelector("main").insertAdjacentHTML("beforeend", html), html);
  const faults = [
    [/boom/, (page) => page.evaluate(() => console.error("boom"))],
    [/404/, (page) => page.evaluate(() => fetch("absent").then((response) => response.text()))],
    [/sideways/, append("<div style='width: 200vw'>wide</div>")],
    [/button-name/, append("<button></button>")],
  ];
  for (const [complaint, damage] of faults) {
    const damaged = visit("tracing.html", {}, async (page) => {
      await damage(page);
      await assertUsable(page, "main");
    });
    await assert.rejects(damaged, complaint);
  }
});
