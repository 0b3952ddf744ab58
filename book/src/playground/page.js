// Connects the playground's controls, its address and its results.

/** @import {Fault, Played, Titled, Variant} from "./engine.js" */

import { call } from "./engine.js";
import { drawText, make, sentence, traceList } from "./view.js";

const PAUSE_MS = 250;
const DRAFT = "rx-playground-draft";

const root = /** @type {HTMLElement} */ (document.querySelector(".rx-playground"));
/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (root.querySelector(`[data-id=${id}]`));
const editor = /** @type {HTMLTextAreaElement} */ (part("text"));
const link = /** @type {HTMLInputElement} */ (part("link"));
const [presets, snippets, mentions] = /** @type {HTMLSelectElement[]} */ (["presets", "snippets", "mentions"].map(part));
const stepper = /** @type {{showRecording(root: HTMLElement, recording: object, label: string, language: string): void}} */ (
  /** @type {unknown} */ (globalThis)
);

/** Counts changes, so that the answer to an earlier one is dropped. */
let changes = 0;
let typing = 0;

/** @type {(message: string, isFault?: boolean) => void} */
function say(message, isFault = false) {
  part("status").replaceChildren(...sentence(message));
  part("status").classList.toggle("fault", isFault);
}

/** @type {(fault: Pick<Fault, "message"> & Partial<Fault>) => void} */
function complain({ line, message }) {
  say(line ? `Line ${line}: ${message}` : message, true);
  if (line) part("mirror").children[line - 1]?.classList.add("fault");
}

/** @type {(isStale: boolean) => void} */
function markStale(isStale) {
  part("output").inert = part("results").inert = isStale;
}

/**
 * The tab keeps the latest text, since the address lags behind it, and the book's search and sidebar drop it.
 * Returns what is kept.
 * @type {(text?: string) => string | null}
 */
function draft(text) {
  try {
    if (text !== undefined) sessionStorage.setItem(DRAFT, text);
    return sessionStorage.getItem(DRAFT);
  } catch {
    return null; // The reader has turned storage off.
  }
}

/** @returns {void} */
function textChanged() {
  draft(editor.value);
  changes += 1;
  clearTimeout(typing);
  drawText(part("mirror"), editor.value);
  presets.value = editor.value;
  if (presets.selectedIndex < 0) presets.value = "";
  link.hidden = true;
}

/** @type {(played: Played) => void} */
function showPlayed({ trace, recording, mentions: labels }) {
  const count = trace.lines.length;
  if (trace.stopped) say(`${trace.stopped} Is the program endless? Try \`.take(3)\`.`, true);
  else say(`The program ran, with ${count} ${count === 1 ? "line" : "lines"} of output.`);
  part("output").replaceChildren(make("b", "", "Output"), traceList(trace, "Output"));
  part("stepping").hidden = !recording;
  if (recording) stepper.showRecording(part("stepper"), recording, "your program", "plaintext");
  const chosen = labels.length + 1 === mentions.length ? mentions.selectedIndex : 0;
  mentions.replaceChildren(...["the whole program", ...labels].map((label) => new Option(label)));
  mentions.selectedIndex = chosen;
}

/** @type {(variants: Variant[]) => void} */
function showVariants(variants) {
  const focused = [...part("variants").children].findIndex((column) => column.contains(document.activeElement));
  const columns = variants.map(({ scheduler, text, trace }) => {
    const isInUse = text === editor.value;
    const button = make("button", "", isInUse ? "In use" : "Use");
    Object.assign(button, { ariaLabel: `${button.textContent}: ${scheduler}`, ariaDisabled: `${isInUse}` });
    if (!isInUse) button.addEventListener("click", () => replaceText(text));
    const heading = make("div", "", make("span", scheduler, scheduler), button);
    return make("div", scheduler, heading, traceList(trace, `Output on ${scheduler}`));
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
    const { Ok: played, Err: fault } = await call("play", editor.value);
    if (change !== changes) return;
    if (fault) throw fault;
    showPlayed(played);
    const mention = mentions.selectedIndex > 0 ? mentions.selectedIndex - 1 : undefined;
    const { Ok: variants = [] } = await call("compare", editor.value, mention);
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

/**
 * Puts the text in the address, and in the history entry, which also holds one too long for a link.
 * An entry that has no text is a damaged link, and is left for Back to find.
 * @type {(isNewEntry?: boolean) => Promise<void>}
 */
async function save(isNewEntry = history.state?.text === undefined) {
  const [change, state] = [changes, { text: editor.value }];
  history[isNewEntry ? "pushState" : "replaceState"](state, "");
  part("damage").hidden = true;
  const { Ok: fragment } = await call("writeLink", state.text);
  if (change === changes) history.replaceState(state, "", fragment ? `#${fragment}` : location.pathname);
}

/** @type {(isNewEntry?: boolean) => void} */
function saveAndRun(isNewEntry) {
  save(isNewEntry).catch(complain);
  run();
}

/** @type {(text: string) => void} */
function replaceText(text) {
  if (history.state?.text !== undefined) history.replaceState({ text: editor.value }, "");
  editor.value = text;
  textChanged();
  saveAndRun(true);
}

/** @returns {Promise<void>} */
async function followAddress() {
  const change = (changes += 1);
  const kept = history.state?.text;
  const { Ok: text, Err: damage } = kept === undefined ? await call("readLink", location.hash.slice(1)) : { Ok: kept };
  if (change !== changes) return;
  part("damage").hidden = !damage;
  if (damage) {
    const remains = damage.remains ? [" This much of it can still be read:", make("pre", "", damage.remains)] : [];
    part("damage").replaceChildren(...sentence(damage.message), ...remains);
  } else {
    editor.value = text ?? editor.value;
    history.replaceState({ text: editor.value }, "");
  }
  textChanged();
  await run();
}

/** @returns {Promise<void>} */
async function addSnippet() {
  const [change, line] = [changes, editor.value.slice(0, editor.selectionStart).split("\n").length];
  const { Ok: edit, Err: fault } = await call("insert", editor.value, line, snippets.value);
  if (change !== changes) return;
  if (fault) throw fault;
  replaceText(edit.text);
  const end = edit.text.split("\n", edit.line).join("\n").length;
  editor.setSelectionRange(end, end);
}

/** @returns {Promise<void>} */
async function share() {
  const { Ok: fragment, Err: fault } = await call("writeLink", editor.value);
  if (fault) throw fault;
  link.value = new URL(`${location.pathname}#${fragment}`, location.href).href;
  link.hidden = false;
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    say("The link is on your clipboard.");
  } catch {
    say("The link is selected above, for you to copy.");
  }
}

/**
 * Enter keeps the indentation, and deepens it after a colon.
 * @type {(event: InputEvent) => void}
 */
function indent(event) {
  if (event.inputType !== "insertLineBreak") return;
  const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1) ?? "";
  event.preventDefault();
  // The only way to type for the reader that Undo knows about.
  document.execCommand("insertText", false, `\n${line.match(/^\s*/)}${line.endsWith(":") ? "  " : ""}`);
}

/** @returns {Promise<void>} */
async function start() {
  const menu = await call("menu");
  /** @type {(entries: Titled[]) => HTMLOptionElement[]} */
  const options = (entries) => entries.map(({ title, text }) => new Option(title, text));
  presets.append(...options(menu.presets));
  for (const group of menu.groups) {
    snippets.append(Object.assign(make("optgroup", "", ...options(group.snippets)), { label: group.title }));
  }
  editor.value = draft() ?? menu.presets[0].text;
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const isAhead = visit?.type === "reload" && draft() !== null && history.state?.text !== undefined;
  if (isAhead) await save();

  editor.addEventListener("beforeinput", indent);
  editor.addEventListener("input", () => {
    textChanged();
    typing = setTimeout(saveAndRun, PAUSE_MS);
  });
  // Before a click elsewhere can leave the page.
  editor.addEventListener("change", () => save().catch(complain));
  presets.addEventListener("change", () => replaceText(presets.value));
  mentions.addEventListener("change", run);
  part("add").addEventListener("click", () => addSnippet().catch(complain));
  part("share").addEventListener("click", () => share().catch(complain));
  addEventListener("popstate", () => followAddress().catch(complain));
  // mdBook would turn the page on an arrow key, and search on an s.
  root.addEventListener("keydown", (event) => event.stopPropagation());

  await followAddress().catch(complain);
  part("app").hidden = false;
}

part("asleep").hidden = true;
// The page for printing holds every chapter, and has no use for the WebAssembly.
if (!/\/print(\.html)?$/.test(location.pathname)) {
  part("loading").hidden = false;
  await start().catch(() => (part("missing").hidden = false));
  part("loading").hidden = true;
}
