// Asks for a prediction before each answer. book/tools/question.rs says what may be asked.

/* global make, memory */

/**
 * A way to answer. `judge` marks the mistake and says what it is, or returns "" if there is none.
 * @typedef {{element: HTMLElement, help: string, answer: unknown[], judge(): string}} Way
 */

(() => {
  "use strict";

  /**
   * The reader moves lines from the choices to the output, and back. `answer` has their numbers.
   * @type {(lines: string[], choices: string[], answer: number[]) => Way}
   */
  function ordering(lines, choices, answer) {
    const output = make("ol", { "aria-label": "Your output" });
    const pool = make("ul", { "aria-label": "Lines to choose from" });
    const buttons = choices.map((text) => make("button", { type: "button" }, text));
    const items = buttons.map((button) => make("li", {}, button));
    const element = make("div", { class: "question-lines" }, pool, output);

    /** @returns {void} */
    function draw() {
      output.replaceChildren(...answer.map((choice) => items[choice]));
      pool.replaceChildren(...items.filter((_, choice) => !answer.includes(choice)));
      items.forEach((item) => item.classList.remove("wrong"));
    }

    items.forEach((item, choice) =>
      buttons[choice].addEventListener("click", () => {
        const neighbour = item.nextElementSibling ?? item.previousElementSibling ?? item;
        if (answer.includes(choice)) answer.splice(answer.indexOf(choice), 1);
        else answer.push(choice);
        draw();
        neighbour.querySelector("button")?.focus({ preventScroll: true });
        element.dispatchEvent(new Event("input", { bubbles: true }));
      }),
    );
    draw();

    const spare = choices.length > lines.length ? " Some are never printed." : "";
    return {
      element,
      answer,
      help: `Choose the lines in the order in which they are printed.${spare} Choose one again to take it back.`,
      judge() {
        const wrong = answer.findIndex((choice, line) => choices[choice] !== lines[line]);
        if (answer.length === 0) return "Choose the first line.";
        if (wrong < 0) return answer.length < lines.length ? "Right so far, but there is more." : "";
        items[answer[wrong]].classList.add("wrong");
        return wrong === lines.length ? `The program stops after line ${wrong}.` : `Line ${wrong + 1} is the first that is wrong.`;
      },
    };
  }

  /**
   * Reads a whole number as people write one: "30", "30 ms", "500,500", "1.000" or "30.".
   * @type {(text: string) => number}
   */
  function numberIn(text) {
    const bare = text.normalize("NFKC").trim().replace(/\s*(ms)?[.,;]?$/i, "");
    const digits = bare.replace(/[\s,._'’](?=\d{3}(\D|$))/g, "");
    return digits === "" ? NaN : Number(digits);
  }

  /**
   * The reader fills in the numbers that are in braces. `answer` has what was typed.
   * @type {(lines: string[], answer: string[]) => Way}
   */
  function blanks(lines, answer) {
    /** @type {{field: HTMLInputElement, right: number, line: number}[]} */
    const all = [];
    const rows = lines.map((text, index) => {
      const parts = text.split(/\{(\d+)\}/).map((part, place) => {
        if (place % 2 === 0) return part;
        const [line, blank] = [index + 1, all.length];
        const label = `Line ${line}: ${text.replace(/\{\d+\}/g, "blank")}`;
        const field = make("input", { inputmode: "numeric", autocomplete: "off", "aria-label": label, value: answer[blank] ?? "" });
        field.addEventListener("input", () => {
          answer[blank] = field.value;
          field.ariaInvalid = null;
        });
        all.push({ field, right: Number(part), line });
        return field;
      });
      return make("li", {}, ...parts);
    });
    return {
      element: make("ol", { class: "question-blanks" }, ...rows),
      answer,
      help: "Fill in the numbers.",
      judge() {
        const unread = all.find(({ field }) => Number.isNaN(numberIn(field.value)));
        const wrong = unread ?? all.find(({ field, right }) => numberIn(field.value) !== right);
        for (const blank of all) blank.field.ariaInvalid = blank === wrong ? "true" : null;
        if (!wrong) return "";
        return unread ? `Line ${wrong.line} needs a number.` : `Line ${wrong.line} is the first that is wrong.`;
      },
    };
  }

  /** @type {(details: HTMLDetailsElement, json: string) => void} */
  function ask(details, json) {
    const { lines, choices } = JSON.parse(json);
    const kept = memory(`question ${json}`);
    const { answer = [], isChecked = false, isOpen = false } = kept() ?? {};
    const way = choices.length > 0 ? ordering(lines, choices, answer) : blanks(lines, answer);
    const status = make("div", { role: "status" });
    const heading = make("p", {}, make("b", {}, "Predict the output."), " ", way.help);
    const form = make("form", {}, heading, way.element, make("button", {}, "Check"), status);
    const question = make("div", { class: "question" }, form);
    details.before(question);
    question.append(details);

    const keep = () => kept({ answer: way.answer, isChecked: status.hasChildNodes(), isOpen: details.open });
    /** @returns {boolean} */
    function check() {
      const mistake = way.judge();
      status.dataset.verdict = mistake ? "wrong" : "right";
      status.textContent = mistake || "Right. That is what it prints.";
      return !mistake;
    }
    if (isChecked) check();
    details.open ||= isOpen;

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (check()) details.open = true;
      keep();
    });
    form.addEventListener("input", () => {
      delete status.dataset.verdict;
      status.replaceChildren();
      keep();
    });
    details.addEventListener("toggle", keep);
    // mdBook would turn the page.
    question.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  }

  for (const marker of document.querySelectorAll("div")) {
    const [json, details] = [marker.dataset.question, marker.closest("details")];
    if (json && details) ask(details, json);
  }
})();
