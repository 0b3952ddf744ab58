// Usage: node chromium.js CHROMIUM CONTENDER SCHEDULER N SECONDS. Prints the nanoseconds for each action.
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

const [executablePath, contender, scheduler, n, seconds] = process.argv.slice(2);
const root = new URL('../../../', import.meta.url);
const here = '/benches/peers/rxjs';
// An isolated page gets a finer clock.
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.route('**', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname !== '/') return route.fulfill({ path: fileURLToPath(new URL(`.${pathname}`, root)) });
    const body = `<script src="${here}/node_modules/rxjs/dist/bundles/rxjs.umd.js"></script>`;
    return route.fulfill({ contentType: 'text/html', headers, body });
  });
  await page.goto('http://localhost/');
  const wasm = contender === 'RxJS' ? null : '/target/bench-page/page.js';
  const job = { script: `${here}/page.js`, args: [wasm, scheduler, Number(n), Number(seconds)] };
  console.log(await page.evaluate(async ({ script, args }) => (await import(script)).time(...args), job));
} finally {
  await browser.close();
}
