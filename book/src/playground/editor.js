// The editor: a plain field over a coloured copy of its text, with indentation, Undo and a note at a line.

/* global make, memory */

import { sentence } from "./view.js";

/** Past this the editor is a plain field, since drawing a huge paste would freeze the page. */
const LONGEST_DRAWN = 20_000;
const COLOURED = /("(?:[^"\\]|\\.)*"|\/\/.*|\b(?:async|asap|frame|queue)\b)/;
const MOST_UNDONE = 100;

/** The tab keeps what can be undone, so that a link or a reload loses no program. */
const keptPast = memory("undo");

/** @typedef {{text: string, start: number, end: number}} Snapshot */

export class Editor {
  /**
   * A field's own Undo forgets everything when a script sets its text.
   * @type {{past: Snapshot[], future: Snapshot[]}}
   */
  #history = { past: keptPast() ?? [], future: [] };
  /** The kind of the last edit and where it ended. More of the same there is undone along with it. */
  #run = "";
  #mayLeave = false;

  /**
   * @param {HTMLTextAreaElement} field
   * @param {HTMLElement} mirror
   * @param {() => void} onEdit Called when the reader has changed the text.
   */
  constructor(field, mirror, onEdit) {
    this.field = field;
    this.mirror = mirror;
    this.onEdit = onEdit;
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    field.addEventListener("input", (event) => {
      this.#run = `${/** @type {InputEvent} */ (event).inputType} ${field.selectionEnd}`;
      this.#draw();
      onEdit();
    });
    field.addEventListener("blur", () => (this.#mayLeave = false));
    for (const type of ["selectionchange", "focus", "blur"]) field.addEventListener(type, () => this.#dodge());
  }

  /** @returns {string} */
  get text() {
    return this.field.value;
  }

  /** @returns {number} The caret's line, counted from 1. */
  get line() {
    return this.text.slice(0, this.field.selectionStart).split("\n").length;
  }

  /**
   * Sets the text, as one edit to undo.
   * @param {string} text
   * @param {number} [start]
   * @param {number} [end]
   */
  set(text, start = text.length, end = start) {
    if (text !== this.text) this.#remember();
    this.#restore({ text, start, end });
  }

  /** @param {number} line */
  moveTo(line) {
    const end = this.text.split("\n", line).join("\n").length;
    this.field.setSelectionRange(end, end);
  }

  /** @param {"past" | "future"} from */
  travel(from) {
    const snapshot = this.#history[from].pop();
    if (!snapshot) return;
    this.#history[from === "past" ? "future" : "past"].push(this.#snapshot());
    keptPast(this.#history.past);
    this.#restore(snapshot);
    this.onEdit();
  }

  /**
   * For keys from the controls too, so that Undo works straight after Add.
   * @param {KeyboardEvent} event
   */
  onUndoKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    this.travel(key === "y" || event.shiftKey ? "future" : "past");
  }

  /**
   * Shows a message at a line, until the next edit.
   * @param {number} line
   * @param {string} message
   * @param {"fault" | "hint"} kind
   */
  note(line, message, kind) {
    this.#draw();
    const row = this.mirror.children[line - 1];
    row?.classList.add(kind);
    row?.append(make("p", { class: `playground-note ${kind}` }, ...sentence(message)));
    this.#dodge();
  }

  /** A note gives way while the reader works on the lines that it covers. */
  #dodge() {
    const note = this.mirror.querySelector("p");
    const row = this.mirror.children[this.line - 1];
    if (!note || !row) return;
    note.hidden = false;
    const [covered, current] = [note.getBoundingClientRect(), row.getBoundingClientRect()];
    note.hidden = document.activeElement === this.field && current.bottom > covered.top && current.top < covered.bottom;
  }

  /** @returns {Snapshot} */
  #snapshot() {
    return { text: this.text, start: this.field.selectionStart, end: this.field.selectionEnd };
  }

  #remember() {
    this.#history = { past: [...this.#history.past.slice(-MOST_UNDONE), this.#snapshot()], future: [] };
    keptPast(this.#history.past);
  }

  /** @param {Snapshot} snapshot */
  #restore({ text, start, end }) {
    this.field.value = text;
    this.field.setSelectionRange(start, end);
    this.#run = "";
    this.#draw();
  }

  #draw() {
    /** @type {(part: string, index: number) => Node | string} */
    const colour = (part, index) =>
      index % 2 === 0 || part[0] === '"' ? part : make("span", { class: part[0] === "/" ? "comment" : part }, part);
    const lines = this.text.length > LONGEST_DRAWN ? [] : this.text.split("\n");
    this.mirror.replaceChildren(...lines.map((line) => make("div", {}, ...line.split(COLOURED).map(colour))));
  }

  /**
   * Tab indents, except straight after Escape, which is the keyboard's way out.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    if (event.key === "Tab" && !this.#mayLeave && !event.ctrlKey) {
      event.preventDefault();
      this.#indent(event.shiftKey);
    }
    if (event.key !== "Shift") this.#mayLeave = event.key === "Escape";
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    const { inputType } = event;
    if (inputType.startsWith("history")) {
      event.preventDefault();
      this.travel(inputType === "historyUndo" ? "past" : "future");
    } else if (inputType === "insertLineBreak") {
      event.preventDefault();
      this.#breakLine();
    } else if (this.#run !== `${inputType} ${this.field.selectionStart}`) {
      this.#remember();
    }
  }

  /** Keeps the indentation, and deepens it after a colon. */
  #breakLine() {
    const { text, start, end } = this.#snapshot();
    const line = text.slice(0, start).split("\n").at(-1) ?? "";
    const head = `${text.slice(0, start)}\n${line.match(/^\s*/)}${/^[^"/]*:\s*(\/\/.*)?$/.test(line) ? "  " : ""}`;
    this.set(head + text.slice(end), head.length);
    this.onEdit();
    this.mirror.children[this.line - 1]?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Moves each line that the selection touches.
   * @param {boolean} isOutward
   */
  #indent(isOutward) {
    const { text, start, end } = this.#snapshot();
    const from = text.slice(0, start).lastIndexOf("\n") + 1;
    const last = end > start && text[end - 1] === "\n" ? end - 1 : end;
    const to = `${text}\n`.indexOf("\n", last);
    const lines = text.slice(from, to).split("\n");
    const moved = lines.map((line) => (isOutward ? line.replace(/^( {1,2}|\t)/, "") : `  ${line}`));
    const changed = text.slice(0, from) + moved.join("\n") + text.slice(to);
    const [first, all] = [moved[0].length - lines[0].length, changed.length - text.length];
    this.set(changed, Math.max(from, start + first), Math.max(from, end + all));
    this.onEdit();
  }
}
