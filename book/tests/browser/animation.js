// Starts the browser example with its documented command, and watches it in the Chromium in $CHROMIUM.
// It needs the wasm target, so .ci/steps/45-wasm.sh runs it and `npm test` does not.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { chromium } from "playwright-core";

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    if (line.startsWith("Serving")) return line.split(" ").at(-1);
  }
  assert.fail("`cargo xtask animation` stopped without serving");
}

test("the example moves both balls and counts frames", async (t) => {
  const server = spawn("cargo", ["xtask", "animation", "--port=0"], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const address = await addressOf(server);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  t.after(() => browser.close());

  const page = await browser.newPage();
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  await page.goto(address);

  for (const ball of ["#frames", "#timer"]) {
    for (let moves = 0; moves < 5; moves += 1) {
      const x = await page.getAttribute(ball, "cx");
      await page.waitForSelector(`${ball}:not([cx="${x}"])`);
    }
  }
  await page.getByText(/^[1-9]\d* frames in the last second$/).waitFor();
  assert.deepEqual(faults, []);
});
