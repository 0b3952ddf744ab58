// Watches RxJS, without changing what it does, for the moments at which a rule of ../README.md
// says something else.
const rx = require('rxjs');
const { AsyncAction } = require('rxjs/internal/scheduler/AsyncAction');
const { QueueAction } = require('rxjs/internal/scheduler/QueueAction');

/** @type {(rule: number, what: string) => void} */
let listener = () => {};

/** @param {typeof listener} next */
function onDeparture(next) {
  listener = next;
}

/** @type {typeof listener} */
function depart(rule, what) {
  listener(rule, what);
}

/**
 * Replaces a method with `around`, which gets the object, the original call and its arguments.
 * @param {any} prototype
 * @param {string} name
 * @param {(self: any, call: () => unknown, ...args: any[]) => unknown} around
 */
function wrap(prototype, name, around) {
  const original = prototype[name];
  /** @param {unknown[]} args */
  prototype[name] = function (...args) {
    return around(this, () => original.apply(this, args), ...args);
  };
}

/**
 * Reports any notification that reaches an object while it is handling a value.
 * @param {object} prototype @param {number} rule @param {string} what
 */
function watchReentry(prototype, rule, what) {
  const depth = Symbol('depth');
  for (const name of ['next', 'error', 'complete']) {
    wrap(prototype, name, (self, call) => {
      if (self[depth] && !self.isStopped) depart(rule, what);
      self[depth] = (self[depth] ?? 0) + 1;
      try {
        return call();
      } finally {
        self[depth]--;
      }
    });
  }
}

watchReentry(rx.Subscriber.prototype, 8, 're-entered a handler');
watchReentry(rx.Subject.prototype, 7, 'let a value overtake the one that a subject was delivering');

for (const { prototype } of [AsyncAction, QueueAction]) {
  wrap(prototype, 'schedule', (action, call, _state, delay = 0) => {
    const isQueue = prototype === QueueAction.prototype;
    // A delayed queue action comes through both.
    if (isQueue && delay > 0) return call();
    if (action.closed) {
      if (isQueue) depart(2, 'threw on rescheduling a cancelled queue action');
      return call();
    }
    const isAsync = action.constructor === AsyncAction;
    if (action.isWaiting) depart(1, 'rescheduled a pending action');
    else if (!isAsync && action.id !== undefined && action.id !== null && action.delay > 0 !== delay > 0) {
      depart(3, 'moved an action between a delay and none');
    }
    action.isWaiting = true;
    return call();
  });
}

wrap(AsyncAction.prototype, '_execute', (action, call) => {
  action.isWaiting = false;
  const { scheduler } = action;
  const failure = call();
  if (failure && scheduler.actions.length > 0) depart(6, 'cancelled other actions after a failure');
  return failure;
});

/**
 * Reports a notification of one of these `kinds` that reaches `operator` while it is emitting.
 * @param {rx.OperatorFunction<unknown, unknown>} operator
 * @param {('next' | 'error' | 'complete')[]} kinds
 * @returns {rx.OperatorFunction<unknown, unknown>}
 */
function watchFeedback(operator, kinds = ['next']) {
  return (source) =>
    new rx.Observable((subscriber) => {
      let emitting = 0;
      const check = () => emitting > 0 && depart(8, 'fed an operator while it was emitting');
      const out = new rx.Subscriber({
        next(value) {
          emitting++;
          subscriber.next(value);
          emitting--;
        },
        error: subscriber.error.bind(subscriber),
        complete: () => subscriber.complete(),
      });
      subscriber.add(out);
      operator(source.pipe(rx.tap(Object.fromEntries(kinds.map((kind) => [kind, check]))))).subscribe(out);
    });
}

module.exports = { depart, onDeparture, watchFeedback };
