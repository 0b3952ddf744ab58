// Keeps the program in the page's address and history, and in the tab for when those lag behind.

/* global memory */

import { call } from "./engine.js";

/** The latest text, and what its history entry held at the time. */
const draft = memory("draft");

/** Counts saves, so that the link of an earlier one is dropped. */
let saves = 0;

/** @returns {string | undefined} */
const saved = () => history.state?.text;

/** mdBook's search writes its words over the address, with an empty state. Here it may not. */
export function guard() {
  for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
    const write = history[name].bind(history);
    history[name] = (state, ...rest) => void (state?.text !== undefined && write(state, ...rest));
  }
}

/** @type {(text: string) => void} */
export function keepDraft(text) {
  draft({ text, over: saved() });
}

/**
 * The text that this tab had last, and whether its history entry has yet to get it.
 * @returns {{text: string | undefined, isAhead: boolean}}
 */
export function lastDraft() {
  const { text, over } = draft() ?? {};
  return { text, isAhead: over !== undefined && over === saved() };
}

/**
 * Puts the text in the address, and in the history entry, which also holds one too long for a link.
 * An entry that has no text is a damaged link, and is left for Back to find.
 * @type {(text: string, isNewEntry?: boolean) => Promise<void>}
 */
export async function save(text, isNewEntry = saved() === undefined) {
  const number = (saves += 1);
  history[isNewEntry ? "pushState" : "replaceState"]({ text }, "");
  keepDraft(text);
  const { Ok: fragment } = await call("writeLink", text);
  if (number === saves) history.replaceState({ text }, "", location.pathname + (fragment ? `#${fragment}` : ""));
}

/**
 * The text of the current history entry: `null` if it has none, or why its link does not open.
 * @returns {Promise<ReturnType<import("./engine.js").Calls["readLink"]>>}
 */
export async function read() {
  saves += 1;
  const text = saved();
  return text === undefined ? call("readLink", location.hash.slice(1)) : { Ok: text };
}
