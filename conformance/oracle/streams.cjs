// Builds RxJS observables from their JSON form. ../src/streams.rs defines it.
const rx = require('rxjs');
const { depart, watchFeedback } = require('./departures.cjs');

/** @typedef {Record<string, any>} Json */
/** @typedef {rx.OperatorFunction<unknown, unknown>} Operator */
/**
 * @typedef {object} World
 * @property {InstanceType<typeof import('./host.cjs').Host>} host
 * @property {Record<string, rx.SchedulerLike>} schedulers
 * @property {(name: string) => rx.Subject<unknown>} subject
 */

/** @type {Record<string, (spec: Json, world: World, on: rx.SchedulerLike) => rx.Observable<unknown>>} */
const SOURCES = {
  of: (s) => rx.of(...s.values),
  scheduled: (s, _, on) => rx.scheduled(s.values, on),
  interval: (s, _, on) => rx.interval(s.ms, on),
  timer: (s, _, on) => ('period' in s ? rx.timer(s.ms, s.period, on) : rx.timer(s.ms, on)),
  animation_frames: (_, { host }) => rx.animationFrames({ now: () => host.now }).pipe(rx.map((it) => it.elapsed)),
  empty: () => rx.EMPTY,
  never: () => rx.NEVER,
  throw: (s) => rx.throwError(() => s.text),
  subject: (s, world) => world.subject(s.name),
  merge: (s, world) => rx.merge(...all(s.sources, world)),
  concat: (s, world) => rx.concat(...all(s.sources, world)),
  combine_latest: (s, world) => rx.combineLatest(all(s.sources, world)),
  zip: (s, world) => rx.zip(all(s.sources, world)),
  fork_join: (s, world) => rx.forkJoin(all(s.sources, world)),
  race: (s, world) => rx.race(all(s.sources, world)),
  cold: (s, { host }) =>
    new rx.Observable((subscriber) => {
      /** @type {[number, 'next' | 'error' | 'complete', unknown][]} */
      const events = s.events;
      const ids = events.map(([ms, kind, value]) => host.setTimeout(() => subscriber[kind](value), ms));
      return () => ids.forEach(host.clearInterval);
    }),
};

/** @type {Record<string, (step: Json, on: rx.SchedulerLike, inner: () => rx.Observable<unknown>, world: World) => Operator>} */
const OPERATORS = {
  subscribe_on: (s, on) => rx.subscribeOn(on, s.ms),
  observe_on: (s, on) => rx.observeOn(on, s.ms),
  delay: (s, on) => rx.delay(s.ms, on),
  debounce_time: (s, on) => rx.debounceTime(s.ms, reportingEarlyRuns(on)),
  throttle_time: (s, on) => watchFeedback(rx.throttleTime(s.ms, on, { leading: s.leading, trailing: s.trailing })),
  audit_time: (s, on) => watchFeedback(rx.auditTime(s.ms, on), ['complete']),
  sample_time: (s, on) => rx.sampleTime(s.ms, on),
  buffer_time: (s, on) => watchFeedback(rx.bufferTime(s.ms, s.every, s.max_size, on)),
  window_time: (s, on) =>
    watchFeedback(
      rx.pipe(
        rx.windowTime(s.ms, s.every, s.max_size, on),
        rx.mergeMap((window) => rx.concat(window.pipe(rx.startWith('open')), rx.of('close'))),
        reportingEndsOnOpening,
      ),
      ['next', 'error', 'complete'],
    ),
  timeout: (s, on, inner) =>
    rx.timeout({ first: s.first, each: s.ms, scheduler: on, with: s.inner ? inner : () => rx.throwError(() => 'timeout') }),
  timestamp: () => rx.pipe(rx.timestamp(), rx.map((it) => [it.value, it.timestamp])),
  time_interval: (_s, _on, _inner, { schedulers }) =>
    rx.pipe(rx.timeInterval(schedulers.async), rx.map((it) => [it.value, it.interval])),
  retry: (s) => rx.retry({ count: s.count, delay: s.ms }),
  repeat: (s) => rx.repeat({ count: s.count, delay: s.ms }),
  replay: (s) => (source) =>
    new rx.Observable((subscriber) => {
      const subject = new rx.ReplaySubject(s.max_size, s.window);
      const feed = new rx.Subscriber(subject);
      subscriber.add(feed);
      source.subscribe(feed);
      return subject.pipe(rx.subscribeOn(rx.asyncScheduler, s.ms)).subscribe(subscriber);
    }),
  share: (s) => (source) =>
    rx.defer(() => {
      const shared = source.pipe(rx.share());
      return rx.merge(shared, shared.pipe(rx.subscribeOn(rx.asyncScheduler, s.ms)));
    }),
  share_replay: (s) =>
    lettingGo((source) => {
      const shared = source.pipe(rx.shareReplay({ bufferSize: s.size, windowTime: s.window, refCount: s.reset }));
      return rx.merge(shared.pipe(rx.take(1)), shared.pipe(rx.subscribeOn(rx.asyncScheduler, s.ms)));
    }),
  group_by: (s, on) => {
    const options = 'ms' in s ? { duration: rx.debounceTime(s.ms, reportingEarlyRuns(on)) } : {};
    const merged = rx.pipe(
      rx.groupBy((value) => whole(value) % s.size, options),
      rx.mergeMap((group) => rx.concat(group, rx.of('close')).pipe(rx.map((value) => [group.key, value]))),
    );
    return watchFeedback(lettingGo(merged), ['next', 'error', 'complete']);
  },
  skip_until: (_s, _on, inner) => rx.skipUntil(inner()),
  buffer: (_s, _on, inner) => rx.buffer(inner()),
  exhaust_map: (_s, _on, inner) => rx.exhaustMap(inner),
  expand: (s, _on, inner) => rx.expand(inner, s.limit),
  buffer_count: (s) => rx.bufferCount(s.size, s.step),
  pairwise: () => rx.pairwise(),
  reduce: () => rx.reduce((count) => count + 1, 0),
  filter_map: () =>
    rx.pipe(
      rx.filter((value) => value === whole(value) && whole(value) % 2 === 0),
      rx.map((value) => whole(value) / 2),
    ),
  tap_all: () => (source) =>
    new rx.Observable((subscriber) => {
      const looks = ['next', 'error', 'complete'].map((kind) => [kind, () => subscriber.next(`saw ${kind}`)]);
      return source.pipe(rx.tap(Object.fromEntries(looks))).subscribe(subscriber);
    }),
  map_async: (s, _on, _inner, { host }) => {
    /** @param {unknown} value */
    const call = (value) => settled(value, s.fails && value === whole(value) && whole(value) % 3 === 0, host);
    if (s.how === 'merge') return rx.mergeMap(call, s.limit);
    return s.how === 'concat' ? rx.concatMap(call) : rx.switchMap(call);
  },
  take: (s) => rx.take(s.count),
  skip: (s) => rx.skip(s.count),
  start_with: (s) => rx.startWith(s.value),
  collect: () => rx.toArray(),
  take_until: (_s, _on, inner) => rx.takeUntil(inner()),
  switch_map: (_s, _on, inner) => rx.switchMap(inner),
  merge_map: (s, _on, inner) => rx.mergeMap(inner, s.limit),
  concat_map: (_s, _on, inner) => rx.concatMap(inner),
  with_latest_from: (_s, _on, inner) => rx.withLatestFrom(inner()),
  catch_error: (_s, _on, inner) => rx.catchError(inner),
};

/**
 * `debounceTime` ignores a run that comes before `schedule` has returned, and never runs again.
 * @param {rx.SchedulerLike} scheduler
 * @returns {rx.SchedulerLike}
 */
function reportingEarlyRuns(scheduler) {
  /** @type {(work: (this: rx.SchedulerAction<any>, state?: any) => void, delay?: number) => rx.Subscription} */
  const schedule = (work, delay) => {
    let returned = false;
    const action = scheduler.schedule(function () {
      if (!returned) depart(11, 'lost the values of a debounce that the queue ran at once');
      work.call(this);
    }, delay);
    returned = true;
    return action;
  };
  return { now: () => scheduler.now(), schedule };
}

/**
 * Unsubscribes from the source when the subscriber has gone. RxJS's `shareReplay` does not, nor does
 * a `groupBy` with a `duration`, and such a program would never end.
 * @param {Operator} operator
 * @returns {Operator}
 */
function lettingGo(operator) {
  return (source) =>
    rx.defer(() => {
      const left = new rx.Subject();
      return operator(source.pipe(rx.takeUntil(left))).pipe(rx.finalize(() => left.next(0)));
    });
}

/**
 * Ours keeps its source until the call that hands a window out has returned. RxJS lets go at once.
 * @type {Operator}
 */
function reportingEndsOnOpening(source) {
  return new rx.Observable((subscriber) => {
    let opening = false;
    subscriber.add(() => opening && depart(14, 'let go of the source of a window that it was opening'));
    const out = new rx.Subscriber({
      next(value) {
        opening = value === 'open';
        subscriber.next(value);
        opening = false;
      },
      error: subscriber.error.bind(subscriber),
      complete: () => subscriber.complete(),
    });
    subscriber.add(out);
    source.subscribe(out);
  });
}

/**
 * A promise that has settled already. A real one would use Node's microtasks, and not the host's.
 * @param {unknown} value
 * @param {boolean} isRejected
 * @param {World['host']} host
 */
function settled(value, isRejected, host) {
  /** @type {(resolve: (value: unknown) => void, reject: (error: string) => void) => Promise<void>} */
  const then = (resolve, reject) => {
    host.setImmediate(() => (isRejected ? reject('refused') : resolve(value)));
    return Promise.resolve();
  };
  return /** @type {PromiseLike<unknown>} */ (/** @type {unknown} */ ({ then }));
}

/** A whole number as it is, and anything else as 0. @param {unknown} value */
function whole(value) {
  return Number.isInteger(value) ? Number(value) : 0;
}

/** @param {Json[]} specs @param {World} world */
function all(specs, world) {
  return specs.map((spec) => observable(spec, world));
}

/** @param {Json} spec @param {World} world @returns {rx.Observable<unknown>} */
function observable(spec, world) {
  let stream = SOURCES[spec.from](spec, world, world.schedulers[spec.on]);
  for (const step of spec.pipe ?? []) {
    const inner = () => observable(step.inner, world);
    stream = OPERATORS[step.op](step, world.schedulers[step.on], inner, world)(stream);
  }
  return stream;
}

module.exports = { observable };
