// Pages for tests. Each test gets an origin's storage to itself, and fails on any console error.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launch, root, serve } from './harness.js';

export const shared = {};
before(async () => Object.assign(shared, { browser: await launch(), server: await serve(root) }));
after(async () => {
  await shared.browser?.close();
  shared.server?.close();
});

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'savekit-'));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs a test that is given `open(path)` for a tab, and the list of console errors. */
export function pageTest(name, run) {
  test(name, { timeout: 180_000 }, async (t) => {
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

/** Gives a page or frame `kit`, which is savekit.js, and `game()`, which starts a game. */
export async function loadKit(page, { init = true } = {}) {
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
      if (init && !(await kit.init()).ok) throw new Error('init failed');
    },
    `${shared.server.url}/web/savekit.js`,
    init,
  );
  return page;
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
