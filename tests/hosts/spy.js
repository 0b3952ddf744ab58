let count = 0;
let callback;
let delay;

export function spy(name, work) {
  const real = globalThis[name];
  count = 0;
  globalThis[name] = (...args) => {
    count += 1;
    if (typeof args[0] === "function") [callback, delay] = args;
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
    callback();
    return true;
  } catch {
    return false;
  }
}
