// Serves target/book on loopback and opens its pages in the chromium on PATH, or the one in $CHROMIUM.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";
import sirv from "sirv";

export const SITE = fileURLToPath(new URL("../../../target/book", import.meta.url));
assert(existsSync(SITE), "build the book first, with `cargo xtask book`");

/** Every page but the sidebar's frame. */
export const PAGES = readdirSync(SITE).filter((file) => file.endsWith(".html") && file !== "toc.html");
export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 360, height: 740 };

/** The first of these programs that is on PATH. */
export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
}

const executablePath = process.env.CHROMIUM ?? onPath("chromium");
assert(executablePath, "put chromium on PATH, or its full path in CHROMIUM");

const server = createServer(sirv(SITE)).listen(0, "127.0.0.1");
await once(server, "listening");
export const origin = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

after(async () => {
  await browser.close();
  server.close();
});

/**
 * Opens `path` and gives the page to `use`. Fails on a console error, a failed request or a request
 * to another host, which is stopped before it leaves. `options` are Playwright's for a context.
 */
export async function visit(path, options, use) {
  const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce", ...options });
  // The print page is the whole book, and a slow machine takes its time over it.
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("requestfailed", (request) => {
    // The browser itself gives up on a font or an icon when the address changes.
    if (request.failure().errorText !== "net::ERR_ABORTED") faults.push(`failed: ${request.url()}`);
  });
  page.on("response", (response) => response.status() >= 400 && faults.push(`${response.status()}: ${response.url()}`));
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.push(`another host: ${route.request().url()}`);
      return route.abort();
    },
  );
  try {
    await page.goto(`${origin}/${path}`);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** Fails if the page scrolls sideways, or axe finds something serious within `selector`. */
export async function assertUsable(page, selector = "html") {
  const overflow = await page.evaluate(() =>
    ["html", "body", ".content"].filter((name) => {
      const { scrollWidth, clientWidth } = document.querySelector(name);
      return scrollWidth > clientWidth;
    }),
  );
  assert.deepEqual(overflow, [], "these scroll sideways");

  await page.evaluate(axe.source);
  const findings = await page.evaluate(async (selector) => {
    const { axe, innerWidth } = globalThis;
    // Contrast is the slowest rule by far, and does not change with the width.
    const rules = { "color-contrast": { enabled: innerWidth > 600 } };
    const { violations } = await axe.run(selector, { rules, resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`));
  }, selector);
  assert.deepEqual(findings, []);
}
