// A stepper inside the source: the running line, the fields and the call stack. The types are book/recorder's.

/* global make, codePane, outputPane, lane, layer */
/* exported sourceViewOf */
"use strict";

/**
 * @typedef {object} Inside
 * @property {[string, string][]} files
 * @property {{file: number, at: [number, number], stack: number, state: number, printed: number, mark: number}[]} steps
 * @property {string[][]} stacks
 * @property {{title: string, fields: [string, string][]}[][]} states
 * @property {string[]} output
 */

/** @type {(stack: string[], before: string[]) => string} */
function whereNow(stack, before) {
  const place = stack.at(-1);
  if (!place) return "The program has ended.";
  if (stack.join() === before.join()) return `In ${place}.`;
  return stack.every((call, depth) => call === before[depth]) ? `Back in ${place}.` : `Into ${place}.`;
}

/** @type {(inside: Inside) => View} */
function sourceViewOf({ files, steps, stacks, states, output }) {
  const panes = files.map(([name, text]) => codePane(name, text, "rust"));
  const [printed, layers] = [outputPane(output), make("div", {})];

  /** @type {(state: number, title: string) => Item[]} */
  const fieldsOf = (state, title) =>
    (states[state].find((object) => object.title === title)?.fields ?? []).map((field) => ({ label: field.join(": ") }));

  /** @type {(state: number, before: number) => string[]} */
  const news = (state, before) =>
    states[state].flatMap(({ title, fields }) => {
      const old = states[before].find((object) => object.title === title)?.fields;
      if (!old) return [`${title} has been made.`];
      return fields.flatMap(([name, value], index) => (value === old[index][1] ? [] : `${title}: ${name} has changed.`));
    });

  return {
    marks: steps.map((step) => step.mark),
    element: make("div", { class: "stepper-panes stepper-source" }, ...panes.map((pane) => pane.element), layers, printed.element),
    show(index) {
      const [step, before] = [steps[index], steps[Math.max(0, index - 1)]];
      const [stack, stackBefore] = [stacks[step.stack], stacks[before.stack]];
      panes.forEach((pane, file) => (pane.element.hidden = file !== step.file));
      panes[step.file].show(step.at);
      const objects = states[step.state].map(({ title }) => lane(title, fieldsOf(step.state, title), fieldsOf(before.state, title)));
      const calls = stack.map((name) => ({ label: name.replace(/^the closure .*/, "closure") }));
      layers.replaceChildren(layer("Fields", objects), layer("Running", [lane("Call stack", calls, calls)]));
      printed.show(step.printed, before.printed);
      const says = [whereNow(stack, stackBefore), ...news(step.state, before.state)].join(" ");
      return { title: files[step.file][0], aside: stack.length > 0 ? "About to run" : "", says };
    },
  };
}
