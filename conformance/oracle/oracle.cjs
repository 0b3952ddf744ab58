#!/usr/bin/env node
// Reads cases (JSON Lines) on stdin and prints the trace that RxJS gives for each. With
// --departures it prints { trace, departures }, which says where our rules first differ.
const { createInterface } = require('node:readline');
const { parseArgs } = require('node:util');
const rx = require('rxjs');
const { onDeparture } = require('./departures.cjs');
const { Host } = require('./host.cjs');
const { observable } = require('./streams.cjs');

/** @typedef {import('./streams.cjs').Json} Json */

const PROVIDERS = ['intervalProvider', 'timeoutProvider', 'immediateProvider', 'animationFrameProvider'];
const KINDS = { async: 'Async', asap: 'Asap', frame: 'AnimationFrame', queue: 'Queue' };

/** @param {string} name */
const internal = (name) => require(`rxjs/internal/scheduler/${name}`)[name];
const providers = PROVIDERS.map(internal);
const clock = internal('dateTimestampProvider');
const classes = Object.entries(KINDS).map(([name, kind]) => [name, internal(`${kind}Scheduler`), internal(`${kind}Action`)]);

/**
 * Fresh RxJS schedulers whose providers delegate to `host`.
 * @param {InstanceType<typeof Host>} host
 * @returns {Record<string, rx.SchedulerLike>}
 */
function schedulersOn(host) {
  for (const provider of providers) provider.delegate = host;
  clock.delegate = { now: () => host.now };
  return Object.fromEntries(classes.map(([name, Scheduler, Action]) => [name, new Scheduler(Action)]));
}

/** @param {InstanceType<typeof Host>} host @returns {(body: Json[]) => void} */
function interpreter(host) {
  const schedulers = schedulersOn(host);
  /** @type {Map<string, rx.Subscription & Partial<rx.SchedulerAction<unknown>>>} */
  const handles = new Map();
  /** @type {Record<string, rx.Subject<unknown>>} */
  const subjects = Object.create(null);
  /** @param {string} name */
  const subject = (name) => (subjects[name] ??= new rx.Subject());
  /** @type {Record<string, (step: Json) => void>} */
  const steps = {
    log: ({ text }) => host.log(text),
    fail: ({ text }) => {
      throw new Error(text);
    },
    microtask: ({ body }) => host.setImmediate(() => perform(body)),
    timeout: ({ ms, body }) => host.setTimeout(() => perform(body), ms),
    cancel: ({ id }) => handles.get(id)?.unsubscribe(),
    reschedule: ({ id, ms }) => handles.get(id)?.schedule?.(undefined, ms),
    schedule: ({ id, on, ms, runs = [] }) => {
      let count = 0;
      const action = schedulers[on].schedule(function () {
        handles.set(id, this);
        host.log(id);
        perform(runs[count++] ?? []);
      }, ms);
      handles.set(id, action);
    },
    next: ({ name, value }) => subject(name).next(value),
    subscribe: ({ id, to, runs = [] }) => {
      let count = 0;
      const subscription = observable(to, { host, schedulers, subject }).subscribe({
        next: (value) => {
          host.log(`${id} next ${JSON.stringify(value)}`);
          perform(runs[count++] ?? []);
        },
        error: (reason) => host.log(`${id} error ${reason}`),
        complete: () => host.log(`${id} complete`),
      });
      handles.set(id, subscription);
    },
  };
  /** @param {Json[]} body */
  const perform = (body) => body.forEach((step) => steps[step.do](step));
  return perform;
}

/** @param {Json} spec A program, and whether it asks for RxJS's own rule on failures. */
function runCase({ program, cancel_batch }) {
  const host = new Host();
  /** @type {{ rule: number, what: string, line: number }[]} */
  const departures = [];
  onDeparture((rule, what) => {
    const isNew = departures.every((earlier) => earlier.what !== what);
    if (isNew && !(rule === 6 && cancel_batch)) departures.push({ rule, what, line: host.trace.length });
  });
  const perform = interpreter(host);
  return { trace: host.run(() => perform(program)), departures };
}

const { values: options } = parseArgs({ options: { departures: { type: 'boolean' } } });
createInterface({ input: process.stdin }).on('line', (line) => {
  if (line.trim() === '') return;
  const answer = runCase(JSON.parse(line));
  console.log(JSON.stringify(options.departures ? answer : answer.trace));
});
