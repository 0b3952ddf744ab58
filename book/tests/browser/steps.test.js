// These look at the steps of the reader's crate in the chapter on actions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./site.js";

const PAGE = "scheduler-and-action.html";

const replacement = (page) => page.locator(".edit", { hasText: "if !self.subscription.is_closed()" });

test("a step shows its file, its place and what it replaces, without JavaScript", () =>
  visit(PAGE, { javaScriptEnabled: false }, async (page) => {
    const edit = replacement(page);
    assert.equal(await page.locator(".step", { has: edit }).locator("figcaption").innerText(), "src/scheduler/action.rs");
    assert.equal(await edit.locator("p").innerText(), "Replace, in fn run");
    assert.match(await edit.locator("div > pre").first().innerText(), /self\.call\(&mut work\);/);
    assert.equal((await edit.locator("del").innerText()).trim(), "self.work.set(Some(work));");
  }));

test("copying a step gives only its new lines", () =>
  visit(PAGE, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    const edit = replacement(page);
    await edit.locator("ins").hover();
    await edit.getByRole("button", { name: "Copy to clipboard" }).click();
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      "        if !self.subscription.is_closed() {\n            self.work.set(Some(work));\n        }",
    );
  }));

test("a chapter ends with its files, folded", () =>
  visit(PAGE, {}, async (page) => {
    const file = page.locator("details.file", { hasText: "src/subscription.rs" });
    assert(!(await file.locator("code").isVisible()));
    await file.locator("summary").click();
    assert.match(await file.locator("code").innerText(), /pub struct Subscription.*pub fn add\(/s);
  }));
