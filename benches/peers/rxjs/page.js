// Runs in Chromium, for chromium.js. It times either library on one scheduler.

/** @typedef {'asap' | 'async' | 'animationFrame'} Name */
/** @typedef {(scheduler: Name, n: number) => void} Schedule */
/** @typedef {{ rxjs: typeof import('rxjs'), mark: (count: number) => void }} Globals */

const page = /** @type {Globals} */ (/** @type {unknown} */ (globalThis));

/** @type {Schedule} */
function withRxjs(name, n) {
  const scheduler = page.rxjs[`${name}Scheduler`];
  let hits = 0;
  const hit = (i = 0) => {
    hits++;
    if (i === 0 || i === n - 1) page.mark(hits);
  };
  for (let i = 0; i < n; i++) scheduler.schedule(hit, 0, i);
}

/**
 * Milliseconds to schedule the actions and to run them, without the wait for the first.
 * @param {Schedule} schedule
 * @param {Name} name
 * @param {number} n
 * @returns {Promise<number>}
 */
function once(schedule, name, n) {
  return new Promise((resolve, reject) => {
    let first = 0;
    page.mark = (count) => {
      if (count === 1) first = performance.now();
      else if (count === n) resolve(scheduling + performance.now() - first);
      else reject(new Error(`${count} callbacks ran, not ${n}`));
    };
    const start = performance.now();
    schedule(name, n);
    const scheduling = performance.now() - start;
  });
}

/**
 * The median nanoseconds for each action, after as long again to warm the JIT.
 * @param {string | null} wasm Where our module is, or null for RxJS.
 * @param {Name} name
 * @param {number} n
 * @param {number} seconds
 */
export async function time(wasm, name, n, seconds) {
  const ours = wasm && (await import(wasm));
  if (ours) await ours.default();
  const sample = async () => {
    const times = [];
    const end = performance.now() + seconds * 1000;
    while (times.length < 3 || performance.now() < end) {
      await new Promise((resolve) => setTimeout(resolve));
      times.push(await once(ours ? ours.schedule : withRxjs, name, n));
    }
    return times.sort((a, b) => a - b);
  };
  await sample();
  const times = await sample();
  return (times[times.length >> 1] * 1e6) / n;
}
