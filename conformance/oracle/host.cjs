// A deterministic event loop. ../README.md states its rules.
const FRAME_MS = 16;
const MAX_CALLBACKS = 20000;

/** @typedef {{ id: number, run: () => void, period: number, repeats: boolean, due: number, armed: number }} Timer */

class Host {
  now = 0;
  /** @type {string[]} */
  trace = [];
  #ticket = 0;
  /** @type {Map<number, () => void>} */
  #microtasks = new Map();
  /** @type {Map<number, Timer>} */
  #timers = new Map();
  /** @type {Map<number, (now: number) => void>} */
  #frameCallbacks = new Map();
  /** @type {number | null} */
  #frameDue = null;
  #callbacks = 0;

  /** @param {string} text */
  log(text) {
    this.trace.push(`${this.now} ${text}`);
  }

  /** @param {() => void} run */
  setImmediate = (run) => {
    this.#microtasks.set(++this.#ticket, run);
    return this.#ticket;
  };
  /** @param {number} id */
  clearImmediate = (id) => void this.#microtasks.delete(id);

  /** @type {(run: () => void, period: number) => number} */
  setInterval = (run, period) => this.#arm(run, period, true);
  /** @type {(run: () => void, delay?: number) => number} */
  setTimeout = (run, delay = 0) => this.#arm(run, delay, false);
  /** @param {number} id */
  clearInterval = (id) => void this.#timers.delete(id);

  /** @param {(now: number) => void} run */
  requestAnimationFrame = (run) => {
    this.#frameDue ??= (Math.floor(this.now / FRAME_MS) + 1) * FRAME_MS;
    this.#frameCallbacks.set(++this.#ticket, run);
    return this.#ticket;
  };
  /** @param {number} id */
  cancelAnimationFrame = (id) => {
    this.#frameCallbacks.delete(id);
    if (this.#frameCallbacks.size === 0) this.#frameDue = null;
  };

  /**
   * Runs `script`, then the loop until nothing is pending. An endless trace has no `idle` line.
   * @param {() => void} script
   */
  run(script) {
    this.#call(script);
    this.#drainMicrotasks();
    while (this.#microtasks.size > 0 || this.#timers.size > 0 || this.#frameDue !== null) {
      if (this.#callbacks > MAX_CALLBACKS) return this.trace;
      const timer = this.#earliestTimer();
      if (timer && (this.#frameDue === null || timer.due <= this.#frameDue)) this.#fire(timer);
      else this.#frame();
    }
    this.log('idle');
    return this.trace;
  }

  /** @param {() => void} run @param {number} period @param {boolean} repeats */
  #arm(run, period, repeats) {
    const id = ++this.#ticket;
    this.#timers.set(id, { id, run, period, repeats, due: this.now + period, armed: id });
    return id;
  }

  #earliestTimer() {
    let first;
    for (const timer of this.#timers.values()) {
      if (!first || (timer.due - first.due || timer.armed - first.armed) < 0) first = timer;
    }
    return first;
  }

  /** @param {Timer} timer */
  #fire(timer) {
    this.now = timer.due;
    if (!timer.repeats) this.#timers.delete(timer.id);
    this.#call(timer.run);
    timer.due += timer.period;
    timer.armed = ++this.#ticket;
    this.#drainMicrotasks();
  }

  #frame() {
    this.now = this.#frameDue ?? this.now;
    this.#frameDue = null;
    for (const id of [...this.#frameCallbacks.keys()]) {
      const run = this.#frameCallbacks.get(id);
      if (!run) continue;
      this.#frameCallbacks.delete(id);
      this.#call(() => run(this.now));
      this.#drainMicrotasks();
    }
  }

  #drainMicrotasks() {
    for (const [id, run] of this.#microtasks) {
      this.#microtasks.delete(id);
      this.#call(run);
      if (this.#callbacks > MAX_CALLBACKS) return;
    }
  }

  /** @param {() => void} run */
  #call(run) {
    this.#callbacks++;
    try {
      run();
    } catch (error) {
      this.log(`uncaught ${error instanceof Error ? error.message : error}`);
    }
  }
}

module.exports = { Host };
