// Usage: node bench.js WORKLOAD N CALLBACKS SECONDS. Prints RxJS's median nanoseconds for one run.
// With no arguments it lists its workloads. Each gets a process of its own, so that the JIT sees only its shapes.
import * as rx from 'rxjs';

const SUBSCRIBERS = 100;
let hits = 0;
/** @type {unknown} */
export let last;

/** @param {unknown} value */
function hit(value) {
  hits++;
  last = value;
}

/** @type {(i: number) => number} */
const scattered = (i) => 1 + ((i * 7919) % 10_000);

/** @param {number} left */
function chain(left) {
  hit(left);
  if (left > 1) rx.queueScheduler.schedule(/** @type {never} */ (chain), 0, left - 1);
}

/**
 * Feeds a subject once a virtual millisecond. A new action for each value is faster than `interval`.
 * @param {number} n
 * @param {(i: number) => boolean} wanted
 * @param {(scheduler: rx.SchedulerLike) => rx.MonoTypeOperatorFunction<unknown>} operator
 */
function feed(n, wanted, operator) {
  const scheduler = new rx.VirtualTimeScheduler();
  const subject = new rx.Subject();
  subject.pipe(operator(scheduler)).subscribe(hit);
  const tick = (i = 0) => {
    if (i === n) return subject.complete();
    if (wanted(i)) subject.next(i);
    scheduler.schedule(tick, 1, i + 1);
  };
  scheduler.schedule(tick, 1, 0);
  scheduler.flush();
}

/**
 * @this {rx.SchedulerAction<number>}
 * @param {number} left
 */
function countdown(left = 0) {
  hit(left);
  if (left > 1) this.schedule(left - 1);
}

/** @type {Record<string, (n: number) => unknown>} */
const workloads = {
  queue_reschedule: (n) => rx.queueScheduler.schedule(countdown, 0, n),
  queue_chain: (n) => rx.queueScheduler.schedule(/** @type {never} */ (chain), 0, n),
  asap(n) {
    for (let i = 0; i < n; i++) rx.asapScheduler.schedule(hit, 0, i);
    return Promise.resolve();
  },
  timers_arm_cancel(n) {
    const timers = [];
    for (let i = 0; i < n; i++) timers.push(rx.asyncScheduler.schedule(hit, scattered(i), i));
    for (const timer of timers) timer.unsubscribe();
  },
  virtual_time(n) {
    const scheduler = new rx.VirtualTimeScheduler();
    for (let i = 0; i < n; i++) scheduler.schedule(hit, scattered(i), i);
    scheduler.flush();
  },
  observe_on: (n) => rx.range(0, n).pipe(rx.observeOn(rx.queueScheduler)).subscribe(hit),
  delay: (n) => feed(n, () => true, (scheduler) => rx.delay(10, scheduler)),
  debounce_time: (n) => feed(n, (i) => i % 10 < 5, (scheduler) => rx.debounceTime(3, scheduler)),
  map_filter_scan: (n) =>
    rx
      .range(0, n)
      .pipe(rx.map((i) => i * 3), rx.filter((i) => i % 2 === 0), rx.scan((sum, i) => sum + i, 0))
      .subscribe(hit),
  subject(n) {
    const subject = new rx.Subject();
    for (let i = 0; i < SUBSCRIBERS; i++) subject.subscribe(hit);
    for (let i = 0; i < n / SUBSCRIBERS; i++) subject.next(i);
  },
};

const [name, ...numbers] = process.argv.slice(2);
const [n, callbacks, seconds] = numbers.map(Number);

/** Times runs for a while, at least three of them. */
async function sample() {
  const times = [];
  const end = performance.now() + seconds * 1000;
  while (times.length < 3 || performance.now() < end) {
    hits = 0;
    const start = process.hrtime.bigint();
    await workloads[name](n);
    times.push(Number(process.hrtime.bigint() - start));
    if (hits !== callbacks) throw new Error(`${name}: ${hits} callbacks ran, not ${callbacks}`);
  }
  return times.sort((a, b) => a - b);
}

if (name) {
  await sample(); // warms the JIT
  const times = await sample();
  console.log(times[times.length >> 1]);
} else {
  console.log(JSON.stringify(Object.keys(workloads)));
}
