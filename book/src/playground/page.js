// Connects the playground's controls, its address and its results.

/* global make */

/** @import {Fault, Played, Titled, Variant} from "./engine.js" */

import * as address from "./address.js";
import { Editor } from "./editor.js";
import { call } from "./engine.js";
import { sentence, traceList } from "./view.js";

const PAUSE_MS = 250;

const root = /** @type {HTMLElement} */ (document.querySelector(".rx-playground"));
/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (root.querySelector(`[data-id=${id}]`));
const editor = new Editor(/** @type {HTMLTextAreaElement} */ (part("text")), part("mirror"), () => {
  textChanged();
  typing = setTimeout(saveAndRun, PAUSE_MS);
});
const link = /** @type {HTMLInputElement} */ (part("link"));
const [presets, snippets, mentions] = /** @type {HTMLSelectElement[]} */ (["presets", "snippets", "mentions"].map(part));
const { showRecording } = /** @type {{showRecording: ShowRecording}} */ (/** @type {unknown} */ (globalThis));

/** Counts changes, so that the answer to an earlier one is dropped. */
let changes = 0;
let typing = 0;

/**
 * Says how the run went. A remark about a line stands at that line, and the status leads there.
 * @type {(summary: string, kind: "" | "fault" | "hint", remark?: Partial<Fault> | null) => void}
 */
function say(summary, kind, remark) {
  const { line, message = "" } = remark ?? {};
  const words = make("span", line ? { class: "playground-spoken" } : {}, ...sentence(message));
  part("status").className = kind;
  part("status").replaceChildren(summary, " ");
  if (line) {
    const button = make("button", { type: "button" }, `Line ${line}`);
    button.addEventListener("click", () => {
      editor.field.focus({ preventScroll: true });
      editor.moveTo(line);
      part("mirror").children[line - 1]?.scrollIntoView({ block: "center" });
    });
    words.prepend(": ");
    part("status").append(button);
    editor.note(line, message, kind || "hint");
  }
  part("status").append(words);
}

/** @type {(fault: Partial<Fault>) => void} */
const complain = (fault) => say(fault.line ? "The program has an error." : "", "fault", fault);

/** @type {(isStale: boolean) => void} */
function markStale(isStale) {
  part("output").inert = part("results").inert = isStale;
}

/** @returns {void} */
function textChanged() {
  address.keepDraft(editor.text);
  changes += 1;
  clearTimeout(typing);
  presets.value = editor.text;
  if (presets.selectedIndex < 0) presets.value = "";
  part("sharing").hidden = true;
}

/** @type {(played: Played) => void} */
function showPlayed({ trace, recording, hint, mentions: labels }) {
  const count = trace.lines.length;
  const ran = `The program ran, with ${count} ${count === 1 ? "line" : "lines"} of output.`;
  if (trace.stopped) say(trace.stopped, "fault", hint);
  else say(hint ? `${ran} It may have a mistake.` : ran, hint ? "hint" : "", hint);
  part("output").replaceChildren(make("b", {}, "Output"), traceList(trace, "Output"));
  part("stepping").hidden = false;
  showRecording(part("stepper"), recording, "your program", "plaintext");
  const chosen = labels.length + 1 === mentions.length ? mentions.selectedIndex : 0;
  mentions.replaceChildren(...["the whole program", ...labels].map((label) => new Option(label)));
  mentions.selectedIndex = chosen;
}

/** @type {(variants: Variant[]) => void} */
function showVariants(variants) {
  const focused = [...part("variants").children].findIndex((column) => column.contains(document.activeElement));
  const columns = variants.map(({ scheduler, text, trace }) => {
    const isInUse = text === editor.text;
    const button = make("button", {}, isInUse ? "In use" : "Use");
    Object.assign(button, { ariaLabel: `${button.textContent}: ${scheduler}`, ariaDisabled: `${isInUse}` });
    if (!isInUse) button.addEventListener("click", () => replaceText(text));
    const heading = make("div", {}, make("span", { class: scheduler }, scheduler), button);
    return make("div", { class: scheduler }, heading, traceList(trace, `Output on ${scheduler}`));
  });
  part("comparison").hidden = columns.length === 0;
  part("variants").replaceChildren(...columns);
  columns[focused]?.querySelector("button")?.focus({ preventScroll: true });
}

/** @returns {Promise<void>} */
async function run() {
  const change = changes;
  root.ariaBusy = "true";
  try {
    const { Ok: played, Err: fault } = await call("play", editor.text);
    if (change !== changes) return;
    if (fault) throw fault;
    showPlayed(played);
    const mention = mentions.selectedIndex > 0 ? mentions.selectedIndex - 1 : undefined;
    const { Ok: variants = [] } = await call("compare", editor.text, mention);
    if (change !== changes) return;
    showVariants(variants);
    markStale(false);
  } catch (fault) {
    if (change !== changes) return;
    complain(/** @type {Fault} */ (fault));
    markStale(true);
  }
  root.ariaBusy = null;
}

/** @type {(isNewEntry?: boolean) => void} */
function saveAndRun(isNewEntry) {
  part("damage").hidden = true;
  address.save(editor.text, isNewEntry).catch(complain);
  run();
}

/** @type {(text: string) => void} */
function replaceText(text) {
  // The entry that Back will find gets any edit that it lacks.
  if (part("damage").hidden) address.save(editor.text).catch(complain);
  editor.set(text);
  textChanged();
  saveAndRun(true);
}

/** @returns {Promise<void>} */
async function followAddress() {
  const change = (changes += 1);
  clearTimeout(typing);
  const { Ok: text, Err: damage } = await address.read();
  if (change !== changes) return;
  part("damage").hidden = !damage;
  if (damage) {
    const remains = damage.remains ? [" This much of it can still be read:", make("pre", {}, damage.remains)] : [];
    part("damage").replaceChildren(...sentence(damage.message), ...remains);
  } else {
    editor.set(text ?? editor.text);
    history.replaceState({ text: editor.text }, "");
  }
  textChanged();
  await run();
}

/** @returns {Promise<void>} */
async function addSnippet() {
  const change = changes;
  const { Ok: edit, Err: fault } = await call("insert", editor.text, editor.line, snippets.value);
  if (change !== changes) return;
  if (fault) throw fault;
  replaceText(edit.text);
  editor.moveTo(edit.line);
}

/** @returns {Promise<void>} */
async function share() {
  const { Ok: fragment, Err: fault } = await call("writeLink", editor.text);
  if (fault) throw fault;
  link.value = new URL(`${location.pathname}#${fragment}`, location.href).href;
  part("sharing").hidden = false;
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    part("shared").textContent = "Copied to your clipboard";
  } catch {
    part("shared").textContent = "Selected, for you to copy";
  }
}

/** @returns {Promise<void>} */
async function start() {
  const menu = await call("menu");
  /** @type {(entries: Titled[]) => HTMLOptionElement[]} */
  const options = (entries) => entries.map(({ title, text }) => new Option(title, text));
  presets.append(...options(menu.presets));
  for (const group of menu.groups) {
    snippets.append(make("optgroup", { label: group.title }, ...options(group.snippets)));
  }
  const draft = address.lastDraft();
  editor.field.value = draft.text ?? menu.presets[0].text;
  if (draft.isAhead) await address.save(editor.text);

  part("undo").addEventListener("click", () => editor.travel("past"));
  presets.addEventListener("change", () => replaceText(presets.value));
  mentions.addEventListener("change", run);
  part("add").addEventListener("click", () => addSnippet().catch(complain));
  part("share").addEventListener("click", () => share().catch(complain));
  addEventListener("popstate", () => followAddress().catch(complain));
  root.addEventListener("keydown", (event) => {
    // mdBook would turn the page on an arrow key, and search on an s.
    event.stopPropagation();
    editor.onUndoKey(event);
  });

  await followAddress().catch(complain);
  part("app").hidden = false;
}

part("asleep").hidden = true;
// The page for printing holds every chapter, and has no use for the WebAssembly.
if (!/\/print(\.html)?$/.test(location.pathname)) {
  address.guard();
  part("loading").hidden = false;
  await start().catch(() => (part("missing").hidden = false));
  part("loading").hidden = true;
  // The playground has pushed its headings down.
  document.querySelector(":target")?.scrollIntoView();
}
