// A stepper's overview: the program, and every list of waiting work. The types are book/recorder's.

/* global make, codePane, outputPane, lane, layer */
/* exported overviewOf */
"use strict";

/**
 * @typedef {object} Step
 * @property {string} says
 * @property {[number, number] | null} at
 * @property {number} now_ms
 * @property {Item[]} stack
 * @property {{scheduler: string, closed: Item[], waiting: Item[]}[]} lines
 * @property {Item[]} microtasks
 * @property {Item[]} timers
 * @property {Item[]} frames
 * @property {number} printed
 * @property {number} mark
 *
 * @typedef {{source: string, steps: Step[], output: string[]}} Recording
 */

/** @type {(recording: Recording, label: string, language: string) => View} */
function overviewOf({ source, steps, output }, label, language) {
  const [code, printed, layers] = [codePane("Program", source, language), outputPane(output), make("div", {})];
  const schedulers = steps[steps.length - 1].lines.map((line) => line.scheduler);

  /** @type {(step: Step, scheduler: string) => Item[]} */
  function lineOf({ lines }, scheduler) {
    const { closed = [], waiting = [] } = lines.find((line) => line.scheduler === scheduler) ?? {};
    const note = closed.length > 0 ? "next batch" : undefined;
    return [...closed, ...waiting.map((item) => ({ ...item, note }))];
  }

  return {
    marks: steps.map((step) => step.mark),
    element: make("div", { class: "stepper-panes" }, code.element, layers, printed.element),
    show(index) {
      const [step, before] = [steps[index], steps[Math.max(0, index - 1)]];
      code.show(step.at, step.stack.at(-1)?.scheduler);
      layers.replaceChildren(
        layer("Running", [lane("Stack", step.stack, before.stack)]),
        layer("Waiting in a scheduler", schedulers.map((name) => lane(name, lineOf(step, name), lineOf(before, name)))),
        layer("Waiting in the host", [
          lane("Microtasks", step.microtasks, before.microtasks),
          lane("Timers", step.timers, before.timers),
          lane("Frames", step.frames, before.frames),
        ]),
      );
      printed.show(step.printed, before.printed);
      return { title: label, aside: `Clock: ${step.now_ms} ms`, says: step.says };
    },
  };
}
