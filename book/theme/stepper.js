// Shows a recording from book/recorder one step at a time.
// Other scripts can show any recording with `window.showRecording(element, recording, label)`.

/**
 * @typedef {{label: string, scheduler?: string, note?: string}} Item
 * @typedef {{scheduler: string, closed: Item[], waiting: Item[]}} Line
 *
 * @typedef {object} Step
 * @property {string} says
 * @property {[number, number] | null} at
 * @property {number} now_ms
 * @property {Item[]} stack
 * @property {Line[]} lines
 * @property {Item[]} microtasks
 * @property {Item[]} timers
 * @property {Item[]} frames
 * @property {number} printed
 *
 * @typedef {{source: string, steps: Step[], output: string[], cut_short: boolean}} Recording
 * @typedef {(root: HTMLElement, recording: Recording, label: string, language?: string) => void} ShowRecording
 */

(() => {
  "use strict";

  const PAUSE_MS = 1600;
  const COLOURS = new Map([
    ["Async", "async"],
    ["Asap", "asap"],
    ["AnimationFrame", "frame"],
    ["Queue", "queue"],
  ]);
  const ICONS = {
    start: "M3 3h2v10H3zM13 3v10L6 8z",
    back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
    next: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
    play: "M4 2.5v11L13 8z",
    pause: "M4 3h3v10H4zM9 3h3v10H9z",
  };
  const scope = /** @type {{showRecording?: ShowRecording, hljs?: {highlight(language: string, code: string): {value: string}}}} */ (
    globalThis
  );

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Record<string, string>} attributes
   * @param {...(Node | string)} children
   * @returns {HTMLElementTagNameMap[Tag]}
   */
  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  /** @type {(button: HTMLElement, icon: keyof ICONS, label: string) => HTMLElement} */
  function dress(button, icon, label) {
    button.title = button.ariaLabel = label;
    button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
    return button;
  }

  /** @type {(icon: keyof ICONS, label: string, onClick: () => void) => HTMLElement} */
  function button(icon, label, onClick) {
    const element = make("button", { type: "button" });
    element.addEventListener("click", onClick);
    return dress(element, icon, label);
  }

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

  /**
   * Each part of the view is an element and a function that brings it up to date.
   * @typedef {{element: HTMLElement, show: (step: Step, before: Step) => void}} Part
   */

  /** @type {(source: string, language: string) => Part} */
  function codePane(source, language) {
    const lines = source.split("\n").map((text) => {
      const line = make("span", { style: `--indent: ${text.search(/\S|$/)}` }, text.trim());
      if (scope.hljs) line.innerHTML = scope.hljs.highlight(language, text.trim()).value;
      return make("li", {}, line);
    });
    const element = make("ol", { class: "stepper-code hljs", tabindex: "0", "aria-label": "Program" }, ...lines);
    element.hidden = source === "";
    return {
      element,
      show({ at, stack }) {
        const [first, last] = at ?? [0, 0];
        lines.forEach((line, index) => {
          line.ariaCurrent = index + 1 >= first && index + 1 <= last ? "step" : null;
        });
        const colour = COLOURS.get(stack.at(-1)?.scheduler ?? "") ?? "";
        element.className = `stepper-code hljs ${colour}`;
        reveal(element, lines[first - 1]);
      },
    };
  }

  /** @type {(output: string[]) => Part} */
  function outputPane(output) {
    const lines = output.map((text) => make("li", {}, text || " "));
    const list = make("ol", { tabindex: "0", "aria-label": "Output" });
    return {
      element: make("div", { class: "stepper-output" }, make("b", {}, "Output"), list),
      show({ printed }, before) {
        list.replaceChildren(...lines.slice(0, printed));
        lines.forEach((line, index) => line.classList.toggle("new", index >= before.printed));
        list.scrollTop = list.scrollHeight;
      },
    };
  }

  /**
   * A row of actions or callbacks, the next to run first.
   * @type {(title: string, itemsOf: (step: Step) => Item[]) => Part}
   */
  function lane(title, itemsOf) {
    const list = make("ol", { "aria-label": title });
    const heading = make("span", { class: COLOURS.get(title) ?? "" }, title);
    return {
      element: make("div", { class: "stepper-lane" }, heading, list),
      show(step, before) {
        const known = itemsOf(before).map((item) => item.label);
        const chips = itemsOf(step).map(({ label, scheduler, note }) => {
          const chip = make("li", { class: COLOURS.get(scheduler ?? "") ?? "" }, label);
          chip.classList.toggle("new", !known.includes(label));
          if (note) chip.append(" ", make("small", {}, note));
          return chip;
        });
        list.replaceChildren(...chips);
      },
    };
  }

  /** @type {(scheduler: string) => Part} */
  function schedulerLane(scheduler) {
    return lane(scheduler, ({ lines }) => {
      const { closed = [], waiting = [] } = lines.find((line) => line.scheduler === scheduler) ?? {};
      const note = closed.length > 0 ? "next batch" : undefined;
      return [...closed, ...waiting.map((item) => ({ ...item, note }))];
    });
  }

  /** @type {(title: string, lanes: Part[]) => HTMLElement} */
  function layer(title, lanes) {
    const element = make("div", { class: "stepper-layer" }, make("b", {}, title), ...lanes.map((part) => part.element));
    element.hidden = lanes.length === 0;
    return element;
  }

  /** @type {(recording: Recording, language: string) => Part} */
  function panes({ source, steps, output }, language) {
    const [code, printed] = [codePane(source, language), outputPane(output)];
    const stack = [lane("Stack", (step) => step.stack)];
    const lines = steps[steps.length - 1].lines.map((line) => schedulerLane(line.scheduler));
    const host = [
      lane("Microtasks", (step) => step.microtasks),
      lane("Timers", (step) => step.timers),
      lane("Frames", (step) => step.frames),
    ];
    const layers = [layer("Running", stack), layer("Waiting in a scheduler", lines), layer("Waiting in the host", host)];
    return {
      element: make("div", { class: "stepper-panes" }, code.element, make("div", {}, ...layers), printed.element),
      show: (step, before) => [code, printed, ...stack, ...lines, ...host].forEach((part) => part.show(step, before)),
    };
  }

  /** @type {ShowRecording} */
  function showRecording(root, recording, label, language = "rust") {
    const { steps } = recording;
    const end = steps.length - 1;
    let [index, timer] = [0, 0];

    const start = button("start", "First step", () => go(0));
    const back = button("back", "Previous step", () => go(index - 1));
    const next = button("next", "Next step", () => go(index + 1));
    const play = button("play", "Play", () => setPlaying(timer === 0));
    const slider = make("input", { type: "range", min: "0", max: `${end}`, "aria-label": "Step" });
    const [count, clock] = [make("span", {}), make("span", { class: "stepper-clock" })];
    const says = make("p", { class: "stepper-says", "aria-live": "polite" });
    const body = panes(recording, language);
    const view = make(
      "div",
      { class: "stepper-view", role: "group", tabindex: "-1", "aria-label": `Step through ${label}` },
      make("div", { class: "stepper-title" }, make("span", {}, label), clock),
      make("div", { class: "stepper-controls" }, start, back, next, play, slider, count),
      says,
      body.element,
    );

    /** @type {(target: number) => void} */
    function show(target) {
      index = Math.max(0, Math.min(end, target));
      const step = steps[index];
      slider.value = `${index}`;
      slider.ariaValueText = count.textContent = `${index + 1} of ${steps.length}`;
      clock.textContent = `Clock: ${step.now_ms} ms`;
      says.textContent = step.says;
      // Not `disabled`, which would take the focus away and give the arrow keys back to mdBook.
      start.ariaDisabled = back.ariaDisabled = `${index === 0}`;
      next.ariaDisabled = `${index === end}`;
      body.show(step, steps[Math.max(0, index - 1)]);
    }

    /** @type {(target: number) => void} */
    function go(target) {
      setPlaying(false);
      show(target);
    }

    /** @type {(playing: boolean) => void} */
    function setPlaying(playing) {
      clearInterval(timer);
      timer = playing ? setInterval(advance, PAUSE_MS) : 0;
      dress(play, playing ? "pause" : "play", playing ? "Pause" : "Play");
      if (playing && index === end) show(0);
      else if (playing) advance();
    }

    /** @returns {void} */
    function advance() {
      show(index + 1);
      if (index === end || !view.isConnected) setPlaying(false);
    }

    slider.addEventListener("input", () => go(slider.valueAsNumber));
    view.addEventListener("keydown", (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: end }[event.key];
      if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      go(target);
    });

    root.classList.add("stepper");
    root.querySelector(".stepper-view")?.remove();
    root.prepend(view);
    show(0);
  }

  scope.showRecording = showRecording;
  for (const root of document.querySelectorAll("div")) {
    const { recording, label = "" } = root.dataset;
    if (recording) showRecording(root, JSON.parse(recording), label);
  }
})();
