// A stepper's controls. They move through its overview, or through its source.

/* global make, memory, overviewOf, sourceViewOf */

/**
 * One way to see a run. Steps of two views that have the same mark are at the same place in the program.
 * @typedef {{marks: number[], element: HTMLElement, show(index: number): {title: string, aside: string, says: string}}} View
 * @typedef {(root: HTMLElement, recording: Recording, label: string, language?: string, inside?: Inside) => void} ShowRecording
 */

(() => {
  "use strict";

  const PAUSE_MS = 1600;
  const ICONS = {
    start: "M3 3h2v10H3zM13 3v10L6 8z",
    back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
    next: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
    play: "M4 2.5v11L13 8z",
    pause: "M4 3h3v10H4zM9 3h3v10H9z",
  };

  /** @type {(button: HTMLElement, icon: keyof typeof ICONS, label: string) => HTMLElement} */
  function dress(button, icon, label) {
    button.title = button.ariaLabel = label;
    button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
    return button;
  }

  /** @type {(onClick: () => void, text?: string) => HTMLElement} */
  function button(onClick, text = "") {
    const element = make("button", { type: "button" }, text);
    element.addEventListener("click", onClick);
    return element;
  }

  /**
   * The first step after `index` that is not inside that step's call, `deeper` or more calls down.
   * @type {(inside: Inside, index: number, deeper: number) => number}
   */
  function returnFrom({ steps, stacks }, index, deeper) {
    const calls = stacks[steps[index].stack];
    /** @type {(stack: string[]) => boolean} */
    const isInside = (stack) => stack.length >= calls.length + deeper && calls.every((call, depth) => call === stack[depth]);
    const found = steps.findIndex((step, later) => later > index && !isInside(stacks[step.stack]));
    return found < 0 ? index : found;
  }

  /** @type {ShowRecording} */
  function showRecording(root, recording, label, language = "rust", inside = undefined) {
    const overview = overviewOf(recording, label, language);
    const place = memory(`stepper ${recording.source}`);
    /** @type {View | undefined} */
    let source;
    let [view, index, timer] = [overview, 0, 0];
    /** The overview's step at which the reader went in, and the step that it led to. */
    let door = [0, -1];

    const start = dress(button(() => go(0)), "start", "First step");
    const back = dress(button(() => go(index - 1)), "back", "Previous step");
    const next = dress(button(() => go(index + 1)), "next", "Next step");
    const play = dress(button(() => setPlaying(timer === 0)), "play", "Play");
    const slider = make("input", { type: "range", min: "0", "aria-label": "Step" });
    const [title, count, clock] = [make("span", {}), make("span", {}), make("span", { class: "stepper-clock" })];
    const says = make("p", { class: "stepper-says", "aria-live": "polite" });
    const toggle = button(() => (view === overview ? goIn() : goOut()));
    const over = button(() => inside && go(returnFrom(inside, index, 1)), "Step over");
    const out = button(() => inside && go(returnFrom(inside, index, 0)), "Step out");
    const frame = make(
      "div",
      { class: "stepper-view", role: "group", tabindex: "-1", "aria-label": `Step through ${label}` },
      make("div", { class: "stepper-title" }, title, clock),
      make("div", { class: "stepper-controls" }, start, back, next, play, slider, count),
      inside ? make("div", { class: "stepper-depth" }, toggle, over, out) : "",
      says,
      overview.element,
    );

    /** @type {(isInside: boolean) => void} */
    function choose(isInside) {
      const chosen = isInside && inside ? (source ??= sourceViewOf(inside)) : overview;
      view.element.replaceWith(chosen.element);
      view = chosen;
      toggle.textContent = isInside ? "Overview" : "Step into the source";
      over.hidden = out.hidden = !isInside;
      slider.max = `${view.marks.length - 1}`;
    }

    /** @returns {void} */
    function goIn() {
      const mark = overview.marks[index];
      // File 0 is the program, which the overview has shown already.
      const first = inside?.steps.findIndex((step) => step.mark === mark && step.file > 0) ?? -1;
      choose(true);
      door = [index, first < 0 ? view.marks.findIndex((later) => later >= mark) : first];
      go(door[1]);
    }

    /** @returns {void} */
    function goOut() {
      const mark = view.marks[index];
      const same = overview.marks.indexOf(mark);
      const nearest = same < 0 ? overview.marks.findLastIndex((earlier) => earlier < mark) : same;
      const target = mark === view.marks[door[1]] ? door[0] : nearest;
      choose(false);
      go(target);
    }

    /** @type {(target: number) => void} */
    function show(target) {
      const { length } = view.marks;
      index = Math.max(0, Math.min(length - 1, target));
      slider.value = `${index}`;
      slider.ariaValueText = count.textContent = `${index + 1} of ${length}`;
      // Not `disabled`, which would take the focus away and give the arrow keys back to mdBook.
      start.ariaDisabled = back.ariaDisabled = `${index === 0}`;
      next.ariaDisabled = over.ariaDisabled = out.ariaDisabled = `${index === length - 1}`;
      ({ title: title.textContent, aside: clock.textContent, says: says.textContent } = view.show(index));
    }

    /** @type {(target: number, isPlaying?: boolean) => void} */
    function go(target, isPlaying = false) {
      show(target);
      place([view !== overview, index]);
      if (!isPlaying || index === view.marks.length - 1 || !frame.isConnected) setPlaying(false);
    }

    /** @type {(playing: boolean) => void} */
    function setPlaying(playing) {
      clearInterval(timer);
      timer = playing ? setInterval(() => go(index + 1, true), PAUSE_MS) : 0;
      dress(play, playing ? "pause" : "play", playing ? "Pause" : "Play");
      if (playing) go((index + 1) % view.marks.length, true);
    }

    slider.addEventListener("input", () => go(slider.valueAsNumber));
    frame.addEventListener("keydown", (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: Infinity }[event.key];
      if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      go(target);
    });

    root.classList.add("stepper");
    root.querySelector(".stepper-view")?.remove();
    root.prepend(frame);
    const [wasInside, step] = place() ?? [false, 0];
    choose(wasInside);
    show(step);
  }

  Object.assign(globalThis, { showRecording });
  for (const root of document.querySelectorAll("div")) {
    const { recording, inside, label = "" } = root.dataset;
    if (recording) showRecording(root, JSON.parse(recording), label, "rust", inside ? JSON.parse(inside) : undefined);
  }
})();
