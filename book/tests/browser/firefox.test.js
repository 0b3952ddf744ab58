// The three widgets in the firefox on PATH. Playwright drives only a build of its own, so this uses Puppeteer.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import puppeteer from "puppeteer-core";

import { DESKTOP, onPath, origin } from "./site.js";

const executablePath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
assert(executablePath, "put firefox on PATH, or its full path in FIREFOX");
const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport: DESKTOP });
after(() => browser.close());

async function visit(path, use) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  await page.goto(`${origin}/${path}`);
  await use(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const click = (page, within, text) => page.locator(`${within} button::-p-text(${text})`).click();

/** Waits until the element's text, or a field's value, holds `words`. */
function shows(page, selector, words) {
  const holds = (selector, words) => {
    const element = document.querySelector(selector);
    return (element?.value ?? element?.textContent)?.includes(words);
  };
  return page.waitForFunction(holds, {}, selector, words);
}

async function leaveAndReturn(page) {
  await page.goto(`${origin}/choosing.html`);
  await page.goBack();
}

test("in Firefox, a stepper goes into the source and keeps its place", () =>
  visit("asap.html", async (page) => {
    await page.locator('.stepper [aria-label="Next step"]').click();
    await shows(page, ".stepper-says", "“a1” is scheduled on Asap");
    await click(page, ".stepper", "Step into the source");
    await page.keyboard.press("End");
    await shows(page, ".stepper-output", "a1a2microtaska3");
    // The last step is the end of the program, which has no stack.
    await page.keyboard.press("ArrowLeft");
    await leaveAndReturn(page);
    await shows(page, '[aria-label="Call stack"]', "Batch::execute");
    await page.waitForSelector(".mermaid svg");
  }));

test("in Firefox, a question is answered at the second try", () =>
  visit("tracing.html", async (page) => {
    for (const text of ["edited letter", "saved notes", "Check"]) await click(page, ".question", text);
    await shows(page, ".question [role=status]", "Line 2 is the first that is wrong");
    await leaveAndReturn(page);
    for (const text of ["saved notes", "saved letter", "Check"]) await click(page, ".question", text);
    await shows(page, ".question [role=status]", "Right.");
    assert(await page.$(".question details[open]"));
  }));

test("in Firefox, the playground indents, undoes, shows an error and survives a reload", () =>
  visit("playground.html", async (page) => {
    const [field, output] = [".rx-playground textarea", "[data-id=output]"];
    const control = async (key) => {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    };
    await shows(page, output, "outer ends");
    await page.locator(field).click();
    await control("a");
    await page.keyboard.type('in a microtask:\nlog "fox"');
    await shows(page, output, "fox");
    await page.keyboard.press("Tab");
    await shows(page, field, ':\n    log "fox"');

    await page.select("[data-id=presets]", await page.$eval("[data-id=presets] > :last-child", (option) => option.value));
    await shows(page, output, "turns");
    await control("z");
    await shows(page, field, ':\n    log "fox"');

    await page.keyboard.type(")");
    await page.reload();
    await shows(page, ".playground-note", "closes nothing");
    await shows(page, field, 'log "fox")');
  }));
