// What only a real browser does: reloads, tabs, sandboxes, quotas, hiding and closing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch } from './harness.js';
import { fillOrigin, loadKit, pageTest, sandboxedFrame, scratchFolder, shared, withoutIndexedDB } from './pages.js';

const KEY = 'savekit:cave:cave.default.save';
const storesLevel = (page, level) =>
  page.waitForFunction((key, level) => JSON.parse(localStorage.getItem(key))?.data.level === level, { polling: 20 }, KEY, level);

test('a compressed save outlasts a reload and a restart of the browser', async (t) => {
  const userDataDir = scratchFolder(t);
  const numbers = Array.from({ length: 40_000 }, (_, i) => (i * i * 7919) % 100_003);
  const load = () => kit.peekSave(game().p).data?.numbers;
  for (const first of [true, false]) {
    const browser = await launch({ userDataDir });
    try {
      const page = await browser.newPage();
      await page.goto(`${shared.server.url}/blank`);
      if (first) {
        await (await loadKit(page)).evaluate((numbers) => kit.writeSave(game({ serialize: () => ({ numbers }) }).p), numbers);
        await page.reload();
      }
      assert.deepEqual(await (await loadKit(page)).evaluate(load), numbers);
      assert.ok((await page.evaluate((key) => localStorage.getItem(key).length, KEY)) < JSON.stringify(numbers).length / 3);
      await page.close();
    } finally {
      await browser.close();
    }
  }
});

pageTest('case: a second tab is refused until it reads or replaces', async ({ openKit }) => {
  const tabs = [await openKit(), await openKit()];
  for (const tab of tabs) await tab.evaluate(() => void kit.readSave((globalThis.g = game()).p));
  const save = (tab, level) => tab.evaluate((level) => globalThis.g.save(level).guard ?? 'saved', level);

  assert.equal(await save(tabs[0], 1), 'saved');
  await storesLevel(tabs[1], 1);
  assert.equal(await save(tabs[1], 2), 'conflict');
  await tabs[1].evaluate(() => kit.readSave(globalThis.g.p));
  assert.equal(await save(tabs[1], 3), 'saved');
  await storesLevel(tabs[0], 3);
  assert.equal(await save(tabs[0], 4), 'conflict');
  await tabs[0].evaluate(() => kit.replaceSave(globalThis.g.p));
  await storesLevel(tabs[1], 4);
});

pageTest('case: in a sandboxed frame the game runs, and every call says disabled', async ({ open }) => {
  const frame = await loadKit(await sandboxedFrame(await open('/blank'), '/blank'));
  const [reasons, answers, heard] = await frame.evaluate(() => {
    const { p, heard } = game();
    const results = [kit.writeSave(p), kit.replaceSave(p), kit.readSave(p), kit.readSaveLatest(p), kit.peekSave(p), kit.exportSave(p)];
    results.push(kit.adoptSave(p, 'a', 1, 1, 1), kit.importSave(p, 'a', '{"version":1,"timestamp":1,"data":1}'), kit.writeSave(p), kit.writeSaveDeferred(p, 'b'));
    return [results.map((result) => result.reason), [kit.saveExists(p), kit.deleteSave(p), kit.listSaves(p)], heard];
  });
  assert.deepEqual(reasons, Array(10).fill('disabled'));
  assert.deepEqual(answers, [false, false, []]);
  assert.deepEqual(heard, ['b', 'default', 'default', ''].map((slot) => [slot, 'disabled']));
});

pageTest('case: other games have filled the origin, and there is no IndexedDB', async ({ open }) => {
  const page = await open('/blank', withoutIndexedDB);
  await loadKit(page);
  await page.evaluate(() => {
    game({ noBackups: true }).save(1);
    localStorage.setItem('zxkit:late:a', '{"version":1,"timestamp":1,"data":{"level":8}}');
  });
  const foreign = await page.evaluate(fillOrigin);
  const results = await page.evaluate(() => {
    const [g, late] = [game(), game({ key: 'late' })];
    const results = [kit.readSave(g.p).ok, kit.exportSave(g.p).ok, g.save(1000).reason, g.save(1, 'new').error.cause.name];
    results.push(g.save(1000, undefined, kit.writeSaveDeferred).ok, kit.flushSaves(g.p).reason, [...g.heard], kit.peekSave(g.p).data);
    results.push(g.save(2, undefined, kit.replaceSave).ok, late.heard, kit.readSave(late.p, 'a').ok, late.state);
    return [...results, localStorage.getItem('other-game').length];
  });
  assert.deepEqual(results, [
    ...[true, true, 'quota', 'QuotaExceededError', true, 'quota', [['default', 'quota']], { level: 1 }],
    ...[true, [['a', 'quota']], true, { level: 8 }, foreign],
  ]);
});

pageTest('case: deferred saves on every frame land along the way, off the frame', async ({ openKit }) => {
  const page = await openKit();
  const { onFrame, frames } = await page.evaluate(async (key) => {
    const g = game();
    const landed = new Set();
    let onFrame = 0;
    let frames = 0;
    while (landed.size < 5) {
      await new Promise(requestAnimationFrame);
      const before = localStorage.getItem(key);
      g.save(++frames, undefined, kit.writeSaveDeferred);
      await Promise.resolve();
      if (localStorage.getItem(key) !== before) onFrame++;
      landed.add(before);
    }
    return { onFrame, frames };
  }, KEY);
  assert.equal(onFrame, 0);
  await storesLevel(page, frames);
});

/** Runs in a page: defers a write whose timer never fires. */
function deferWithNoTimers(level) {
  globalThis.setTimeout = globalThis.requestIdleCallback = () => 0;
  (globalThis.g = game()).save(level, undefined, kit.writeSaveDeferred);
  return localStorage.length;
}

pageTest('case: hiding a page stores what is pending, and a hidden page stores at once', async ({ open, openKit }) => {
  const page = await openKit();
  assert.equal(await page.evaluate(deferWithNoTimers, 1), 0);
  const front = await open('/blank');
  await front.bringToFront();
  await storesLevel(front, 1);
  const hidden = await page.evaluate((key) => {
    globalThis.g.save(2, undefined, kit.writeSaveDeferred);
    return [document.visibilityState, JSON.parse(localStorage.getItem(key)).data.level];
  }, KEY);
  assert.deepEqual(hidden, ['hidden', 2]);
});

for (const [how, leave] of Object.entries({ closing: (page) => page.close({ runBeforeUnload: true }), reloading: (page) => page.reload() })) {
  pageTest(`case: ${how} a page stores what is pending`, async ({ open, openKit }) => {
    const witness = await open('/blank');
    const page = await openKit();
    assert.equal(await page.evaluate(deferWithNoTimers, 1), 0);
    await leave(page);
    await storesLevel(witness, 1);
  });
}

pageTest("a first deferred write from the game's own pagehide listener is stored", async ({ openKit }) => {
  const page = await openKit();
  await page.evaluate(() => addEventListener('pagehide', () => game().save(1, undefined, kit.writeSaveDeferred)));
  await page.reload();
  await storesLevel(page, 1);
});

pageTest('a deferred write is stored where there are no idle callbacks', async ({ openKit }) => {
  const page = await openKit();
  await page.evaluate(() => {
    globalThis.requestIdleCallback = undefined;
    game().save(1, undefined, kit.writeSaveDeferred);
  });
  await storesLevel(page, 1);
});
