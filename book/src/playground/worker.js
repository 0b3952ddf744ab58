// Holds the WebAssembly. It posts `true` once it has loaded, then JSON for each call.
// A trap, or a failure to load, reaches the page as the worker's `error` event.

/** @returns {Promise<void>} */
async function start() {
  const wasm = await import(new URL("wasm/playground.js", import.meta.url).href);
  await wasm.default();
  addEventListener("message", ({ data: [name, ...args] }) => postMessage(wasm[name](...args)));
  postMessage(true);
}

start().catch(reportError);
