/* global addEventListener, Event, EventTarget, setTimeout */

let count = 0;
let callback;
let delay;
let rest;

export function spy(name, work) {
  const real = globalThis[name];
  count = 0;
  globalThis[name] = (...args) => {
    count += 1;
    if (typeof args[0] === "function") [callback, delay, ...rest] = args;
    return real(...args);
  };
  try {
    work();
  } finally {
    globalThis[name] = real;
  }
}

export const calls = () => count;
export const last_delay = () => delay;

export function fire() {
  try {
    callback(...rest);
    return true;
  } catch {
    return false;
  }
}

const errors = [];
addEventListener("error", (event) => {
  errors.push(event.error.message);
  event.preventDefault();
});

export const uncaught = () => errors.splice(0);

export function raise(message) {
  throw new Error(message);
}

export function dispatch(times, listener) {
  const target = new EventTarget();
  target.addEventListener("go", () => listener());
  for (let n = 0; n < times; n += 1) target.dispatchEvent(new Event("go"));
}

export const dispatch_later = (listener) => setTimeout(dispatch, 0, 1, listener);
