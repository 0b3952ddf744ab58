// Draws things. A reader's text only ever becomes a text node.

/** @import {Trace} from "./engine.js" */

/** Past this the editor is a plain field, since drawing a huge paste would freeze the page. */
const LONGEST_DRAWN = 20_000;
const COLOURED = /("(?:[^"\\]|\\.)*"|\/\/.*|\b(?:async|asap|frame|queue)\b)/;
const LINES_WHEN_STOPPED = 10;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * A message from Rust, in which backticks mark code.
 * @type {(message: string) => (Node | string)[]}
 */
export function sentence(message) {
  return message.split(/`(.+?)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));
}

/**
 * Draws the text, with line numbers and colours, behind the field that it is typed into.
 * @type {(mirror: HTMLElement, text: string) => void}
 */
export function drawText(mirror, text) {
  /** @type {(part: string, index: number) => Node | string} */
  const colour = (part, index) =>
    index % 2 === 0 || part[0] === '"' ? part : make("span", part[0] === "/" ? "comment" : part, part);
  const lines = text.length > LONGEST_DRAWN ? [] : text.split("\n");
  mirror.replaceChildren(...lines.map((line) => make("div", "", ...line.split(COLOURED).map(colour))));
}

/** @type {(trace: Trace, label: string) => HTMLElement} */
export function traceList({ lines, stopped }, label) {
  const rows = lines.slice(0, stopped ? LINES_WHEN_STOPPED : undefined).map((line) => {
    const [ms] = line.split(" ", 1);
    return make("li", "", make("small", "", `${ms} ms `), make("samp", "", line.slice(ms.length + 1)));
  });
  if (stopped) rows.push(make("li", "", make("small", "", "… "), make("em", "", stopped)));
  return Object.assign(make("ol", "playground-trace", ...rows), { ariaLabel: label, tabIndex: 0 });
}
