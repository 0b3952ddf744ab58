// Draws results. A reader's text only ever becomes a text node.

/* global make */

/** @import {Trace} from "./engine.js" */

/**
 * A message from Rust, in which backticks mark code.
 * @type {(message: string) => (Node | string)[]}
 */
export function sentence(message) {
  return message.split(/`(.+?)`/).map((part, index) => (index % 2 ? make("code", {}, part) : part));
}

/** @type {(trace: Trace, label: string) => HTMLElement} */
export function traceList({ lines, stopped }, label) {
  const rows = lines.map((line) => {
    const [ms] = line.split(" ", 1);
    return make("li", {}, make("small", {}, `${ms} ms `), make("samp", {}, line.slice(ms.length + 1)));
  });
  if (stopped) rows.push(make("li", {}, make("small", {}, "… "), make("em", {}, stopped)));
  return make("ol", { class: "playground-trace", "aria-label": label, tabindex: "0" }, ...rows);
}
