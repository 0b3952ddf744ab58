// The parts that both of a stepper's views are made from.

/* global make */
/* exported codePane, outputPane, lane, layer */
"use strict";

/** @typedef {{label: string, scheduler?: string, note?: string}} Item */

const SCHEDULER_COLOURS = new Map([
  ["Async", "async"],
  ["Asap", "asap"],
  ["AnimationFrame", "frame"],
  ["Queue", "queue"],
]);

/** @type {(scheduler?: string) => string} */
const colourOf = (scheduler) => SCHEDULER_COLOURS.get(scheduler ?? "") ?? "";

/**
 * Scrolls a pane, and never the page, until `child` is in view.
 * @type {(pane: HTMLElement, child: HTMLElement | undefined) => void}
 */
function reveal(pane, child) {
  if (!child) return;
  const above = child.offsetTop - pane.scrollTop;
  if (above < child.offsetHeight || above > pane.clientHeight - 2 * child.offsetHeight) {
    pane.scrollTop = child.offsetTop - pane.clientHeight / 3;
  }
}

/** @type {(label: string, source: string, language: string) => {element: HTMLElement, show(at: number[] | null, scheduler?: string): void}} */
function codePane(label, source, language) {
  const { hljs } = /** @type {{hljs?: {highlight(language: string, code: string): {value: string}}}} */ (globalThis);
  const lines = source.split("\n").map((text) => {
    const line = make("span", { style: `--indent: ${text.search(/\S|$/)}` }, text.trim());
    if (hljs) line.innerHTML = hljs.highlight(language, text.trim()).value;
    return make("li", {}, line);
  });
  const element = make("ol", { tabindex: "0", "aria-label": label }, ...lines);
  element.hidden = source === "";
  return {
    element,
    show(at, scheduler) {
      const [first, last] = at ?? [0, 0];
      lines.forEach((line, index) => {
        line.ariaCurrent = index + 1 >= first && index + 1 <= last ? "step" : null;
      });
      element.className = `stepper-code hljs ${colourOf(scheduler)}`;
      reveal(element, lines[first - 1]);
    },
  };
}

/** @type {(output: string[]) => {element: HTMLElement, show(printed: number, before: number): void}} */
function outputPane(output) {
  const lines = output.map((text) => make("li", {}, text || " "));
  const list = make("ol", { tabindex: "0", "aria-label": "Output" });
  return {
    element: make("div", { class: "stepper-output" }, make("b", {}, "Output"), list),
    show(printed, before) {
      list.replaceChildren(...lines.slice(0, printed));
      lines.forEach((line, index) => line.classList.toggle("new", index >= before));
      list.scrollTop = list.scrollHeight;
    },
  };
}

/**
 * A row of items. Those that were not there `before` stand out.
 * @type {(title: string, items: Item[], before: Item[]) => HTMLElement}
 */
function lane(title, items, before) {
  const chips = items.map(({ label, scheduler, note }) => {
    const chip = make("li", { class: colourOf(scheduler) }, label);
    chip.classList.toggle("new", !before.some((item) => item.label === label));
    if (note) chip.append(" ", make("small", {}, note));
    return chip;
  });
  const heading = make("span", { class: colourOf(title) }, title);
  return make("div", { class: "stepper-lane" }, heading, make("ol", { "aria-label": title }, ...chips));
}

/** @type {(title: string, lanes: HTMLElement[]) => HTMLElement} */
function layer(title, lanes) {
  const element = make("div", { class: "stepper-layer" }, make("b", {}, title), ...lanes);
  element.hidden = lanes.length === 0;
  return element;
}
