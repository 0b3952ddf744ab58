// Calls book/playground in a worker. A worker that traps or hangs is thrown away, and the next call gets a new one.

/**
 * @typedef {{line: number | null, message: string}} Fault
 * @typedef {{title: string, text: string}} Titled
 * @typedef {{lines: string[], stopped: string | null}} Trace
 * @typedef {{trace: Trace, recording: Recording, hint: Fault | null, mentions: string[]}} Played
 * @typedef {{scheduler: string, text: string, trace: Trace}} Variant
 */

/**
 * @template T
 * @template [E=Fault]
 * @typedef {{Ok: T, Err?: undefined} | {Ok?: undefined, Err: E}} Result
 */

/**
 * @typedef {object} Calls The functions in book/playground/src/wasm.rs.
 * @property {() => {presets: Titled[], groups: {title: string, snippets: Titled[]}[]}} menu
 * @property {(text: string) => Result<Played>} play
 * @property {(text: string, mention?: number) => Result<Variant[]>} compare
 * @property {(text: string, line: number, snippet: string) => Result<{text: string, line: number}>} insert
 * @property {(text: string) => Result<string>} writeLink
 * @property {(fragment: string) => Result<string | null, {message: string, remains: string}>} readLink
 */

const PATIENCE_MS = 5000;

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<unknown>} */
let line = Promise.resolve();

/** @type {(from: Worker, failure: string, patience?: number) => Promise<string>} */
function reply(from, failure, patience) {
  let timer = 0;
  return new Promise((resolve, reject) => {
    from.onmessage = ({ data }) => resolve(data);
    from.onerror = (event) => {
      event.preventDefault();
      reject(new Error(failure));
    };
    if (patience) timer = setTimeout(reject, patience, new Error("Stopped at the limit of five seconds."));
  }).finally(() => clearTimeout(timer));
}

/** @type {(message: unknown[]) => Promise<any>} */
async function send(message) {
  try {
    if (!worker) {
      worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      await reply(worker, "The WebAssembly did not load. Change the program to try again.");
    }
    worker.postMessage(message);
    return JSON.parse(await reply(worker, "The WebAssembly crashed. Change the program to try again.", PATIENCE_MS));
  } catch (error) {
    worker?.terminate();
    worker = undefined;
    throw error;
  }
}

/**
 * Rejects with a sentence for the reader.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Parameters<Calls[Name]>} args
 * @returns {Promise<ReturnType<Calls[Name]>>}
 */
export function call(name, ...args) {
  const answer = line.then(() => send([name, ...args]));
  line = answer.catch(() => {});
  return answer;
}
