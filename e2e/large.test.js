// Saves that localStorage has no room for, among other calls and other windows.
import assert from 'node:assert/strict';
import { databaseKeys, fillOrigin, loadKit, pageTest, until } from './pages.js';

/** Starts a game, `g`, in a page. IndexedDB takes nothing new while `isFull` is true. */
async function start(page) {
  await (await loadKit(page)).evaluate(() => {
    const g = (globalThis.g = game({ summary: () => ({ level: `${g.state.level}` }), onChange: () => g.changes++ }));
    g.changes = 0;
    g.large = (level, slot, write) => ((g.state = { noise: noise(40_000) }), g.save(level, slot, write).ok);
    g.stored = async () => (await kit.whenStored(g.p)).reason ?? 'stored';
    g.slots = () => kit.listSaves(g.p).map(({ name, summary }) => `${name} ${summary?.level}`).sort();

    const [{ put }, { commit }] = [IDBObjectStore.prototype, IDBTransaction.prototype];
    IDBObjectStore.prototype.put = function (...args) {
      this.transaction.adds = true;
      return put.apply(this, args);
    };
    IDBTransaction.prototype.commit = function () {
      if (!this.adds) globalThis.isFull = false; // It has made room.
      if (!globalThis.isFull) return commit.call(this);
      Object.defineProperty(this, 'error', { value: new DOMException('full', 'QuotaExceededError') });
      this.abort();
    };
  });
  return page;
}

/** Opens a game whose origin has room for small saves only. */
async function cramped(open) {
  const page = await open('/blank');
  await page.evaluate(() => localStorage.setItem('room', 'x'.repeat(8000)));
  await page.evaluate(fillOrigin);
  await page.evaluate(() => localStorage.removeItem('room'));
  return start(page);
}

async function slotsAfterReload(page) {
  await page.evaluate(databaseKeys);
  await page.reload();
  return (await start(page)).evaluate(() => globalThis.g.slots());
}

pageTest('a second tab does not bring back a large save that was just deleted', async ({ open }) => {
  const [page, other] = [await cramped(open), await start(await open('/blank'))];
  await other.evaluate(() => {
    const { setItem } = Storage.prototype;
    globalThis.written = [];
    Storage.prototype.setItem = function (key, value) {
      if (this === localStorage) globalThis.written.push(key);
      setItem.call(this, key, value);
    };
  });
  await page.evaluate(() => (globalThis.g.large(1, 'a'), globalThis.g.stored()));
  await until(other, () => globalThis.g.changes);
  await page.evaluate(() => kit.deleteSave(globalThis.g.p, 'a'));
  // Whatever that tab writes could arrive after the deletion.
  assert.deepEqual([await other.evaluate(() => globalThis.written), await slotsAfterReload(page)], [[], []]);
});

pageTest('with both stores full, deleting a save makes room for another', async ({ open }) => {
  const page = await cramped(open);
  await page.evaluate(() => (globalThis.g.large(1, 'a'), globalThis.g.stored()));
  await page.evaluate(fillOrigin);
  const results = await page.evaluate(async () => {
    const { g } = globalThis;
    globalThis.isFull = true;
    const deleted = kit.deleteSave(g.p, 'a');
    await g.stored();
    g.large(2, 'b');
    return [deleted, await g.stored(), g.slots(), g.heard];
  });
  // There was no room for the note that tells other windows of the deletion.
  assert.deepEqual(results, [true, 'stored', ['b 2'], [['', 'quota']]]);
  assert.deepEqual(await slotsAfterReload(page), ['b 2']);
});

pageTest('a full database drops earlier backups, so that a large save fits again', async ({ open }) => {
  const results = await (await cramped(open)).evaluate(async () => {
    const { g } = globalThis;
    const backups = () => kit.listBackups(g.p).map((copy) => copy.summary.level);
    for (const level of [0, 1, 2, 3]) await (g.large(level, undefined, level === 1 ? kit.replaceSave : kit.writeSave), g.stored());
    const results = [backups()];
    globalThis.isFull = true;
    g.state = { noise: noise(30_000) };
    for (const level of [4, 5]) results.push(await (g.save(level), g.stored()));
    return [...results, g.slots(), backups().includes('1'), backups().at(-1)];
  });
  assert.deepEqual(results, [['2', '1', '0'], 'quota', 'stored', ['default 5'], false, '0']);
});

pageTest("one slot's failure is not held against later saves", async ({ open }) => {
  const results = await (await cramped(open)).evaluate(async () => {
    const { g } = globalThis;
    globalThis.isFull = true;
    g.large(1, 'a');
    const results = [await g.stored(), await g.stored()];
    globalThis.isFull = false;
    g.large(2, 'b');
    return [...results, await g.stored(), g.slots()];
  });
  assert.deepEqual(results, ['quota', 'quota', 'stored', ['b 2']]);
});

const afterRename = {
  nothing: [() => {}, ['b 1']],
  'deleting the target': [({ p }) => kit.deleteSave(p, 'b'), []],
  'renaming it again and deleting that': [({ p }) => [kit.renameSave(p, 'b', 'c'), kit.deleteSave(p, 'c')], []],
  'renaming it back': [({ p }) => kit.renameSave(p, 'b', 'a'), ['a 1']],
  'a new game under the old name': [(g) => g.large(2, 'a', kit.replaceSave), ['a 2', 'b 1']],
};

for (const [what, [next, slots]] of Object.entries(afterRename)) {
  pageTest(`a rename that has yet to commit looks finished, and ends well after ${what}`, async ({ open }) => {
    const page = await cramped(open);
    const results = await page.evaluate(async (next) => {
      const { g } = globalThis;
      await (g.large(1, 'a'), g.stored());
      const atOnce = [kit.renameSave(g.p, 'a', 'b').ok, g.slots(), kit.readSaveLatest(g.p).slot];
      (0, eval)(next)(g);
      return [atOnce, await g.stored(), g.slots(), g.heard];
    }, String(next));
    assert.deepEqual(results, [[true, ['b 1'], 'b'], 'stored', slots, []]);
    assert.deepEqual(await slotsAfterReload(page), slots);
  });
}

pageTest('a tab that hears of a reset only after the next save does not undo it', async ({ open }) => {
  const page = await cramped(open);
  await page.evaluate(() => (globalThis.g.large(1, 'world'), globalThis.g.stored()));
  // A frame shares its page's localStorage, so it never finds that empty.
  await page.evaluate(async () => {
    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: '/blank' }));
    await new Promise((resolve) => (frame.onload = resolve));
    await frame.contentWindow.eval(`import('/web/savekit.js')`).then(async (kit) => {
      await kit.init();
      const p = kit.createSaveProfile({ key: 'cave', version: 1, serialize: () => 0, deserialize() {} });
      globalThis.inFrame = () => kit.listSaves(p).map(({ name }) => name).join();
    });
    localStorage.clear();
    globalThis.g.state = {};
    globalThis.g.save(0, 'auto', kit.replaceSave);
    await globalThis.g.stored();
  });
  await until(page, () => globalThis.inFrame() === 'auto');
  assert.deepEqual(await slotsAfterReload(page), ['auto 0']);
});
