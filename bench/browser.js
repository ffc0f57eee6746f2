// Gives each measurement a new page with empty storage, in a real browser.
import { launch, root, serve } from '../e2e/harness.js';

/** @typedef {(name: keyof typeof import('./page.js'), ...args: unknown[]) => Promise<any>} Call Calls an export of page.js. */
/** @typedef {<R>(use: (call: Call, page: import('puppeteer-core').Page) => Promise<R>) => Promise<R>} InPage */

const scripts = ['/web/wasm_exec.js', '/node_modules/lz-string/libs/lz-string.js', '/node_modules/idb-keyval/dist/umd.js'];

export async function openBrowser() {
  // Isolation gives the page a clock that ticks every 5 µs.
  const server = await serve(root, { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' });
  const browser = await launch();

  /** @type {InPage} */
  async function inPage(use) {
    const page = await browser.newPage();
    const failed = new Promise((_, reject) => page.on('pageerror', reject));
    const session = await page.createCDPSession();
    await session.send('Storage.clearDataForOrigin', { origin: server.url, storageTypes: 'local_storage,indexeddb' });
    await page.goto(`${server.url}/blank`);
    for (const url of scripts) await page.addScriptTag({ url });
    /** @type {Call} */
    const call = (name, ...args) =>
      Promise.race([failed, page.evaluate(async (url, name, args) => (await import(url))[name](...args), '/bench/page.js', name, args)]);
    return use(call, page).finally(() => page.close());
  }
  return { inPage, version: await browser.version(), close: () => browser.close().finally(server.close) };
}
