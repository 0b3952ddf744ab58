// Asks for a prediction before each <details> that holds a `text,output,predict` block.

(() => {
  "use strict";

  const FORM = `
    <label><b>Predict the output</b><textarea spellcheck="false" autocapitalize="off" autocomplete="off"
      placeholder="One line for each line printed"></textarea></label>
    <button>Check</button>
    <div role="status"></div>`;

  /**
   * Case, spacing, line ends and separators are not what a question is about.
   * @type {(text: string) => string[]}
   */
  const words = (text) =>
    text
      .toLowerCase()
      .replace(/(\d)(\p{L})/gu, "$1 $2")
      .split(/[\s,;:"'“”‘’→]+|->/u)
      .filter(Boolean);

  /**
   * The index of the first line of `lines` that `prediction` does not match. It is `lines.length`
   * if the prediction goes on too long, and -1 if it is right.
   * @type {(lines: string[], prediction: string) => {line: number, endsEarly: boolean}}
   */
  function firstDifference(lines, prediction) {
    const predicted = words(prediction);
    for (const [line, text] of lines.entries()) {
      const endsEarly = predicted.length === 0;
      if (words(text).some((word) => word !== predicted.shift())) return { line, endsEarly };
    }
    return { line: predicted.length > 0 ? lines.length : -1, endsEarly: false };
  }

  /** @type {(lines: string[], line: number, endsEarly: boolean) => (string | Node)[]} */
  function verdict(lines, line, endsEarly) {
    if (line < 0) return ["Right. That is what it prints."];
    if (line === lines.length) return [`Right so far, but the program stops after line ${line}.`];
    const actual = document.createElement("samp");
    actual.textContent = lines[line].trim();
    const opening = endsEarly ? "Right so far, but there is more" : "Not quite. The first difference is";
    return [`${opening} on line ${line + 1}, where the program prints `, actual, "."];
  }

  /** @type {(details: HTMLDetailsElement, output: string) => void} */
  function ask(details, output) {
    const lines = output.trimEnd().split("\n");
    const form = document.createElement("form");
    form.innerHTML = FORM;
    const field = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
    const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
    field.rows = Math.min(lines.length + 1, 8);

    const question = document.createElement("div");
    question.className = "question";
    details.before(question);
    question.append(form, details);

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (field.value.trim() === "") {
        delete status.dataset.verdict;
        return status.replaceChildren("Write your prediction first.");
      }
      const { line, endsEarly } = firstDifference(lines, field.value);
      status.dataset.verdict = line < 0 ? "right" : "wrong";
      status.replaceChildren(...verdict(lines, line, endsEarly));
      details.open = true;
    });
    question.addEventListener("keydown", (event) => {
      // mdBook turns the page on an arrow key, which would lose the prediction.
      if (event.key.startsWith("Arrow")) event.stopPropagation();
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
  }

  for (const output of document.querySelectorAll("code.predict")) {
    const details = output.closest("details");
    if (details) ask(details, output.textContent ?? "");
  }
})();
