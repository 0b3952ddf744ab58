import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import { assertUsable, PHONE, visit } from "./site.js";

/** A link made from the page's description of the format. */
function linkTo(text) {
  return `playground.html#program=1.${crc32(text).toString(16).padStart(8, "0")}.${Buffer.from(text).toString("base64url")}`;
}

const part = (page, id) => page.locator(`.rx-playground [data-id=${id}]`);
const editor = (page) => page.getByRole("textbox", { name: "Program", exact: true });
const note = (page) => page.locator(".playground-note");
const says = (page, words) => part(page, "status").filter({ hasText: words }).waitFor();
const settled = (page) => page.locator(".rx-playground:not([aria-busy]) [data-id=app]").waitFor();
const holds = (page, text) => page.waitForFunction((text) => document.querySelector(".rx-playground textarea")?.value === text, text);

async function printed(page, list = "Output") {
  await settled(page);
  const lines = page.locator(`.playground-trace[aria-label="${list}"] samp`);
  return (await lines.allTextContents()).join(", ");
}

async function type(page, text) {
  await settled(page);
  await part(page, "status").evaluate((status) => status.replaceChildren());
  await editor(page).fill(text);
  await says(page, /./);
  await settled(page);
}

/** Serves one of the page's scripts with a change. */
function rewrite(page, path, change) {
  return page.context().route(`**/playground/${path}`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: change(await response.text()) });
  });
}

test("a reader picks a preset, adds a step, compares, swaps, steps and goes back", () =>
  visit("playground.html", {}, async (page) => {
    assert.equal(await printed(page), "outer, outer ends, first, second, program ends, timer, idle");
    assert.equal(await printed(page, "Output on asap"), "program ends, outer, outer ends, first, second, timer, idle");
    const first = await editor(page).inputValue();

    await page.getByLabel("Start from").selectOption({ label: "All four at once" });
    assert.equal(await printed(page), "before, now, after, soon, later, paint, idle");
    await editor(page).press("Control+End");
    await page.getByLabel("What to add").selectOption({ label: "Queue a microtask" });
    await page.getByRole("button", { name: "Add" }).click();
    await says(page, "8 lines");
    assert.equal(await printed(page), "before, now, after, soon, microtask, later, paint, idle");

    await page.getByLabel("Try each scheduler for").selectOption("paint, line 3");
    await settled(page);
    await page.getByRole("button", { name: "Use: queue" }).press("Enter");
    assert.equal(await printed(page), "before, paint, now, after, soon, microtask, later, idle");
    assert.equal(await page.locator(":focus").getAttribute("aria-label"), "In use: queue");

    await page.getByRole("button", { name: "Next step" }).click();
    await page.keyboard.press("ArrowRight");
    assert.match(await page.locator(".stepper-says").textContent(), /“paint” is scheduled on Queue/);
    assert.equal(await page.locator(".stepper-code [aria-current]").textContent(), "schedule paint on queue");

    await page.evaluate(() => globalThis.history.go(-3));
    await holds(page, first);
  }));

test("typing indents, can be undone, and sets off none of mdBook's keys", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, "");
    await editor(page).pressSequentially('in a microtask: // c \nlog "s/?"');
    await holds(page, 'in a microtask: // c \n  log "s/?"');
    for (const key of ["ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
    await says(page, "2 lines");
    assert.equal(await printed(page), "s/?, idle");
    await page.keyboard.press("Control+z");
    assert.notEqual(await editor(page).inputValue(), 'in a microtask: // c \n  log "s/?"');
    await page.getByRole("button", { name: "Add" }).press("ArrowRight");
    await page.keyboard.press("s");
    assert.match(page.url(), /playground\.html#program=/);
    assert(await page.locator("#mdbook-searchbar").isHidden());
  }));

test("Tab indents and keeps the focus, and Escape lets it leave", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, 'in a microtask:\nlog "a"\nlog "b"');
    await editor(page).evaluate((area) => area.setSelectionRange(17, area.value.length));
    await page.keyboard.press("Tab");
    await holds(page, 'in a microtask:\n  log "a"\n  log "b"');
    for (const key of ["ArrowRight", "Shift+Tab", "s"]) await page.keyboard.press(key);
    await holds(page, 'in a microtask:\n  log "a"\nlog "b"s');
    assert(await page.locator("#mdbook-searchbar").isHidden());
    for (const key of ["Escape", "Shift+Tab"]) await page.keyboard.press(key);
    assert.equal(await page.locator(":focus").textContent(), "Copy link");
  }));

test("Undo covers typing, Add and a preset, by key and by button", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, "");
    await editor(page).pressSequentially('log "mine"');
    await page.getByRole("button", { name: "Add" }).click();
    const added = 'log "mine"\nlog "hello"\n';
    await holds(page, added);
    await page.getByLabel("Start from").selectOption({ label: "Frames" });
    await page.keyboard.press("Control+z");
    await holds(page, added);
    await page.getByRole("button", { name: "Undo" }).click();
    await holds(page, 'log "mine"');
    await editor(page).press("Control+z");
    await holds(page, "");
    await page.keyboard.press("Control+Shift+z");
    await says(page, "2 lines");
    assert.equal(await printed(page), "mine, idle");
  }));

test("an error stands at its line, is pointed to from anywhere, and outlasts Copy link", () =>
  visit(linkTo(`${'log "a"\n'.repeat(58)}subscribe s to of([1,2)\nlog "b"`), {}, async (page) => {
    const isOnScreen = async (locator) => {
      const { y, height } = await locator.boundingBox();
      return y >= 0 && y + height <= page.viewportSize().height;
    };
    await says(page, "Line 59");
    await page.getByRole("button", { name: "Copy link" }).click();
    await part(page, "shared").filter({ hasText: /./ }).waitFor();
    assert.deepEqual([await isOnScreen(part(page, "status")), await isOnScreen(note(page))], [true, false]);
    await page.getByRole("button", { name: "Line 59" }).click();
    assert(await isOnScreen(note(page)));
    assert.equal(await note(page).textContent(), "A ] is missing before this ).");
    await page.keyboard.press("ArrowDown");
    await note(page).waitFor({ state: "hidden" });
    assert((await page.locator(".playground-spoken").boundingBox()).width > 100);
  }));

test("a backslash and an unknown name are explained, and a name may be in any script", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, String.raw`log "C:\dir"`);
    assert.match(await note(page).textContent(), /backslash/);
    await type(page, "schedule नमस्ते on asap\ncancel hello");
    assert.equal(await printed(page), "नमस्ते, idle");
    assert.match(await note(page).textContent(), /Nothing is called hello.*नमस्ते/);
    await assertUsable(page, ".rx-playground");
  }));

test("a chapter's link opens its program, and Back finds the reader's own", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, 'log "mine"');
    for (const [chapter, output] of Object.entries({ asap: /^a1, a2, microtask, a3, idle$/, differences: /, idle$/ })) {
      await page.goto(new URL(`${chapter}.html`, page.url()).href);
      await page.getByRole("link", { name: "Open it in the playground" }).first().click();
      await says(page, "The program ran");
      assert.match(await printed(page), output);
    }
    await page.evaluate(() => globalThis.history.go(-4));
    await holds(page, 'log "mine"');
  }));

test("Undo brings back a program that a link has replaced, even after a reload", () =>
  visit("asap.html", {}, async (page) => {
    const open = () => page.getByRole("link", { name: "Open it in the playground" }).first().click();
    await open();
    await type(page, 'log "my work"');
    await page.goBack();
    await open();
    assert.match(await printed(page), /^a1/);
    await page.reload();
    await page.getByRole("button", { name: "Undo" }).click();
    await holds(page, 'log "my work"');
  }));

test("a link to a heading below the playground ends at that heading", () =>
  visit("playground.html#writing-a-program", {}, async (page) => {
    await settled(page);
    await part(page, "loading").waitFor({ state: "hidden" });
    assert(Math.abs((await page.locator("#writing-a-program").boundingBox()).y) < 200);
  }));

test("a pipeline's steps name its operators, and a timer that fires marks no line", () =>
  visit(linkTo("subscribe s to subject(x).debounce_time(async, 5 ms).timeout(async, 9 ms)\npush 1 into x"), {}, async (page) => {
    await settled(page);
    const next = page.getByRole("button", { name: "Next step" });
    const names = new Set();
    while ((await next.getAttribute("aria-disabled")) === "false") {
      await next.click();
      const words = await page.locator(".stepper-says").textContent();
      if (!words.includes("timer fires")) continue;
      names.add(words.match(/“(\w+)/)[1]);
      assert.equal(await page.locator(".stepper [aria-current]").count(), 0);
    }
    assert.deepEqual([...names], ["debounce_time", "timeout"]);
  }));

test("a shared link opens the same program elsewhere, and a reload keeps it", async () => {
  const text = 'log "é 🦀"\nschedule a on frame';
  let link;
  await visit("playground.html", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await type(page, text);
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("Copied to your clipboard").waitFor();
    link = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(link, page.url());
    await page.reload();
    await holds(page, text);
  });
  assert(link.endsWith(linkTo(text)));
  await visit(link.split("/").at(-1), {}, async (page) => assert.equal(await printed(page), "é 🦀, a, idle"));
});

test("a program survives a search, Back, the sidebar link and a reload straight after a key", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, "schedule mine on asap");
    await page.getByRole("button", { name: "Toggle Searchbar" }).click();
    await page.getByRole("searchbox").pressSequentially("queue");
    await page.getByText("search results for 'queue'").waitFor();
    assert(page.url().endsWith(linkTo("schedule mine on asap")));
    await page.reload();
    await holds(page, "schedule mine on asap");

    await page.keyboard.press("s");
    await page.getByRole("searchbox").pressSequentially("asap");
    await page.locator("#mdbook-searchresults a").first().click();
    await page.waitForURL(/highlight=asap/);
    await page.goBack();
    await holds(page, "schedule mine on asap");

    await page.goto(new URL("asap.html", page.url()).href);
    await page.getByRole("navigation", { name: "Table of contents" }).getByRole("link", { name: "Playground" }).click();
    await holds(page, "schedule mine on asap");

    await settled(page);
    await editor(page).evaluate((area) => {
      area.value = "schedule later on queue";
      area.dispatchEvent(new Event("input"));
      globalThis.location.reload();
    });
    await page.waitForEvent("load");
    await holds(page, "schedule later on queue");
    assert.equal(await printed(page), "later, idle");
  }));

test("a damaged link is explained, and neither it nor the reader's program is lost", () =>
  visit("playground.html", { viewport: PHONE }, async (page) => {
    await type(page, 'log "mine"');
    const damaged = new URL(linkTo(`log "<i>theirs</i>"\n//${"w".repeat(200)}`).slice(0, -9), page.url()).href;
    await page.goto(damaged);
    await page.getByRole("alert").filter({ hasText: /damaged[^]*log "<i>theirs<\/i>"/ }).waitFor();
    assert.equal(await printed(page), "mine, idle");
    await assertUsable(page, ".rx-playground");
    await type(page, 'log "more"');
    assert(await part(page, "damage").isHidden());
    await page.goBack();
    assert.equal(page.url(), damaged);
    await page.reload();
    await part(page, "damage").waitFor();
  }));

test("a link with a fail step is refused, with the reason and the line", () =>
  visit(linkTo('log "a"\nfail with "boom"'), { colorScheme: "dark" }, async (page) => {
    await says(page, /Line 2: .*WebAssembly cannot catch/);
    assert.equal(await printed(page), "");
    assert.match(await page.locator(".playground-editor div.fault").textContent(), /^fail with "boom".*cannot catch/);
    await assertUsable(page, ".rx-playground");
  }));

test("endless and oversized programs stop at their limits, and the next one runs", () =>
  visit("playground.html", {}, async (page) => {
    await type(page, "subscribe s to interval(queue).collect()");
    await says(page, "limit of 2,000 callbacks");
    await type(page, "subscribe s to interval(async, 1 ms)");
    await says(page, "limit of 500 lines");
    assert.match(await printed(page), /^s next 0, s next 1, .*, s next 499$/);
    assert.match(await note(page).textContent(), /take\(3\)/);
    await page.getByRole("button", { name: "Next step" }).click();
    assert.match(await page.locator(".stepper-says").textContent(), /“interval.*” is scheduled on Async/);
    await type(page, "subscribe s to interval(async, 1 ms).take(600)");
    await says(page, /limit of 500 lines.*smaller counts/);
    assert.doesNotMatch(await part(page, "status").textContent(), /take/);
    const huge = `// ${"x".repeat(100_000)}`;
    await type(page, huge);
    await says(page, "the limit is 8,000");
    await page.reload();
    await holds(page, huge);
    await type(page, 'log "fine"');
    assert.equal(await printed(page), "fine, idle");
  }));

test("markup stays text", () =>
  visit("playground.html", {}, async (page) => {
    const markup = "<img src=absent><u>&amp;</u></textarea>";
    await type(page, `in a microtask: // ${markup}\n  log "${markup}"`);
    assert.equal(await printed(page), `${markup}, idle`);
    for (let step = 0; step < 5; step++) {
      await page.getByRole("button", { name: "Next step" }).press("Enter");
      assert.equal(await page.locator(".rx-playground :is(img, u)").count(), 0);
    }
    await type(page, `cancel "${markup}"`);
    await says(page, markup);
    assert.equal(await page.locator(".rx-playground :is(img, u)").count(), 0);
  }));

test("a trap or a hang costs one run", () =>
  visit("playground.html", {}, async (page) => {
    // A module whose start function is `unreachable`.
    const trap = "[0,97,115,109,1,0,0,0,1,4,1,96,0,0,3,2,1,0,8,1,0,10,5,1,3,0,0,11]";
    const faults = `
      if (text === "trap") new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(${trap})));
      while (text === "hang");`;
    await settled(page);
    await rewrite(page, "wasm/playground.js", (script) => script.replace("function play(text) {", `$& ${faults}`));
    await page.reload();
    for (const [text, message] of Object.entries({ trap: "crashed", hang: "five seconds" })) {
      await type(page, text);
      await says(page, message);
      await type(page, `log "after the ${text}"`);
      assert.equal(await printed(page), `after the ${text}, idle`);
    }
  }));

test("without its WebAssembly the page says how to build it", async () => {
  let wasShown = false;
  const visited = visit("playground.html", {}, async (page) => {
    await settled(page);
    await page.context().route("**/playground/wasm/*", (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await page.getByText("rustup target add wasm32-unknown-unknown").waitFor();
    wasShown = true;
  });
  await assert.rejects(visited, /404/);
  assert(wasShown);
});

test("it works under a sub-path, and no other page loads the WebAssembly", () =>
  visit("tracing.html", {}, async (page) => {
    const paths = [];
    await page.waitForLoadState("networkidle");
    page.context().on("request", (request) => paths.push(new URL(request.url()).pathname));
    await page.context().route("**/project/**", async (route) => {
      await route.fulfill({ response: await route.fetch({ url: route.request().url().replace("/project/", "/") }) });
    });
    const base = new URL("project/", page.url());
    for (const other of ["asap.html", "print.html"]) await page.goto(base + other, { waitUntil: "networkidle" });
    assert(!paths.some((path) => path.includes("wasm")));
    await page.goto(base + linkTo('log "deep"'));
    assert.equal(await printed(page), "deep, idle");
    assert(paths.some((path) => path.endsWith(".wasm")));
    assert.deepEqual(paths.filter((path) => !path.startsWith("/project/")), []);
  }));

test("every theme is usable", () =>
  visit("playground.html", {}, async (page) => {
    for (const theme of ["light", "rust", "coal", "navy", "ayu"]) {
      await settled(page);
      await page.evaluate((theme) => localStorage.setItem("mdbook-theme", theme), theme);
      await page.reload();
      await settled(page);
      await page.locator(`html.${theme}`).waitFor();
      await assertUsable(page, ".rx-playground");
    }
  }));

test("traces and recordings equal the native ones on every conformance case that does not fail", () => {
  const command = ["run", "--quiet", "--package=playground", "--example=native_answers"];
  const answers = execFileSync("cargo", command, { encoding: "utf8", maxBuffer: 1 << 28 }).trim().split("\n").map(JSON.parse);
  assert(answers.filter(({ expect }) => expect).length > 700);
  return visit("playground.html", {}, async (page) => {
    const playAll = async (texts) => {
      const { call } = await import("./playground/engine.js");
      return JSON.stringify(await Promise.all(texts.map((text) => call("play", text))));
    };
    const results = JSON.parse(await page.evaluate(playAll, answers.map(({ text }) => text)));
    answers.forEach(({ text, played, expect }, index) => {
      assert.deepEqual(results[index].Ok, played, text);
      if (expect) assert.deepEqual(results[index].Ok.trace.lines, expect, text);
    });
  });
});
