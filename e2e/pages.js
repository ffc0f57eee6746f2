// Pages for tests. Each test gets an origin's storage to itself, and fails on any console error.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { inWebKit, launch, root, serve } from './harness.js';
import { launchWebKit } from './webkit.js';

export const shared = {};
before(async () => Object.assign(shared, { browser: await (inWebKit ? launchWebKit : launch)(), server: await serve(root) }));
after(async () => {
  await shared.browser?.close();
  shared.server?.close();
});

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'savekit-'));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

/** Runs a test that is given `open(path)` for a tab, and the list of console errors. */
export function pageTest(name, run) {
  test(name, { timeout: 600_000 }, async (t) => {
    const context = await shared.browser.createBrowserContext();
    t.after(() => context.close());
    const errors = [];
    async function open(path, prepare) {
      const page = await context.newPage();
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      page.on('pageerror', (error) => errors.push(String(error)));
      await prepare?.(page);
      await page.goto(new URL(path, shared.server.url).href);
      return page;
    }
    await run({ t, open, errors, openKit: async (options) => loadKit(await open('/blank'), options) });
    assert.deepEqual(errors, []);
  });
}

/** Runs a function in a page that has started savekit, and compares what it returns. */
export const gives = (name, run, expected) => pageTest(name, async ({ openKit }) => assert.deepEqual(await (await openKit()).evaluate(run), expected));

/** Runs in a page. On a busy machine, a browser's first answer about IndexedDB may take longer than savekit waits. */
async function wakeDatabase() {
  try {
    if (origin !== 'null') await indexedDB.databases(); // In a sandboxed frame, Chromium would log an error.
  } catch {
    // The test has taken IndexedDB away.
  }
}

/** Gives a page or frame `kit`, which is savekit.js, and `game()`, which starts a game. */
export async function loadKit(page, { init = true, from = '/web' } = {}) {
  await page.evaluate(wakeDatabase);
  await page.evaluate(
    async (url, init) => {
      globalThis.kit = await import(url);
      globalThis.game = (config) => {
        const g = { state: { level: 0 }, heard: [] };
        g.p = kit.createSaveProfile({
          key: 'cave',
          version: 1,
          serialize: () => g.state,
          deserialize: (data) => (g.state = data),
          onError: (slot, error) => g.heard.push([slot, error?.reason]),
          ...config,
        });
        g.save = (level, slot, write = kit.writeSave) => ((g.state = { ...g.state, level }), write(g.p, slot));
        return g;
      };
      // Text that hardly compresses.
      globalThis.noise = (size) => {
        const pieces = Array.from({ length: Math.ceil(size / 40_000) }, () => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(30_000)))));
        return pieces.join('').slice(0, size);
      };
      if (init && !(await kit.init()).ok) throw new Error('init failed');
    },
    `${shared.server.url}${from}/savekit.js`,
    init,
  );
  return page;
}

/** Gives a page `goGame()`, which is e2e/game. */
export async function loadGoGame(page) {
  await page.evaluate(wakeDatabase);
  await page.evaluate(async () => {
    await import('/web/wasm_exec.js?for-the-game');
    const go = new Go();
    go.run((await WebAssembly.instantiateStreaming(fetch('/.bin/game.wasm'), go.importObject)).instance);
  });
  return page;
}

/** Runs in a page: waits for the transactions so far, and returns the keys in savekit's database. */
export function databaseKeys() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('savekit');
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const listing = opening.result.transaction('records', 'readwrite').objectStore('records').getAllKeys();
      listing.onsuccess = () => resolve(listing.result);
      opening.result.close();
    };
  });
}

/** Runs in a page: leaves no room in the origin. */
export function fillOrigin() {
  let filler = '';
  for (let size = 1 << 23; size >= 1; size >>= 1) {
    try {
      localStorage.setItem('other-game', filler + 'x'.repeat(size));
      filler += 'x'.repeat(size);
    } catch {
      // A smaller piece may fit.
    }
  }
  return filler.length;
}

/** Returns a frame in which the localStorage getter throws. */
export async function sandboxedFrame(page, path) {
  await page.evaluate(async (src) => {
    const frame = Object.assign(document.createElement('iframe'), { src, width: 1100, height: 900 });
    frame.sandbox = 'allow-scripts allow-forms';
    document.body.append(frame);
    await new Promise((resolve) => (frame.onload = resolve));
  }, path);
  return (await page.waitForSelector('iframe')).contentFrame();
}

/** Waits until a function that runs in a page returns something truthy. It polls from outside, since a hidden page's timers are slow. */
export async function until(page, test, ...args) {
  const run = `(${test})(...${JSON.stringify(args)})`;
  for (const deadline = Date.now() + 60_000; !(await page.evaluate((run) => (0, eval)(run), run)); await delay(20)) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${run}`);
  }
}

/** Prepares a tab in which a full localStorage is the end of it. */
export const withoutIndexedDB = (page) => page.evaluateOnNewDocument(() => Object.defineProperty(globalThis, 'indexedDB', { value: undefined }));
