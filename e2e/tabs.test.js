// Several tabs of one game.
import assert from 'node:assert/strict';
import { databaseKeys, fillOrigin, loadGoGame, loadKit, pageTest, until } from './pages.js';

/** Gives a tab `g`, a game that notes what onChange hears, and `saved(slot)`: the levels in a slot and in its kept copies. */
async function start(page) {
  await page.evaluate(() => {
    const g = (globalThis.g = game({ summary: () => ({ level: `${g.state.level}` }), onChange: (slot) => g.changes.push(slot) }));
    g.changes = [];
    globalThis.saved = (slot) => [kit.peekSave(g.p, slot).data?.level, ...kit.listBackups(g.p, slot).filter((copy) => copy.kept).map((copy) => Number(copy.summary.level))];
  });
  return page;
}

const hasLevel = (page, level) => until(page, (level) => kit.peekSave(globalThis.g.p).data?.level === level, level);
const save = (page, level) => page.evaluate((level) => globalThis.g.save(level).guard ?? 'saved', level);
const readAndSave = (page, level) => page.evaluate((level) => (kit.readSave(globalThis.g.p), globalThis.g.save(level).ok), level);

for (const [where, prepare] of Object.entries({ localStorage: () => {}, 'a full origin': fillOrigin })) {
  pageTest(`case: two tabs that save to ${where} in the same instant lose neither save`, async ({ open, openKit }) => {
    const first = await open('/blank');
    await first.evaluate(prepare);
    const tabs = [await start(await loadKit(first)), await start(await openKit())];
    for (const [level, tab] of tabs.entries()) {
      await tab.evaluate((level) => {
        globalThis.accepted = {};
        (globalThis.starter = new BroadcastChannel('race')).onmessage = ({ data: [slot, at] }) => {
          if (slot in globalThis.accepted) return;
          // A tab does not see another's write within one task.
          const isFirst = kit.readSave(globalThis.g.p, slot).reason === 'not_found';
          while (Date.now() < at);
          globalThis.accepted[slot] = isFirst && globalThis.g.save(level, slot).ok;
        };
      }, level);
    }
    const raced = [];
    for (let round = 0; raced.length < 5; round++) {
      assert.ok(round < 100, 'the tabs never raced');
      const slot = `round-${round}`;
      // A channel that has only just opened may miss the signal, so it is repeated.
      const signal = (slot) => slot in globalThis.accepted || void new BroadcastChannel('race').postMessage([slot, Date.now() + 150]);
      for (const tab of tabs) await until(tab, signal, slot);
      if ((await Promise.all(tabs.map((tab) => tab.evaluate((slot) => globalThis.accepted[slot], slot)))).every(Boolean)) raced.push(slot);
    }
    const hasBoth = (slots) => slots.every((slot) => [0, 1].every((level) => globalThis.saved(slot).includes(level)));
    for (const tab of tabs) await until(tab, hasBoth, raced);
    await tabs[0].evaluate(databaseKeys);
    assert.ok(await (await start(await openKit())).evaluate(hasBoth, raced));
  });
}

pageTest('tabs that take turns hear of each other, and keep no copy for that', async ({ openKit }) => {
  const tabs = [await start(await openKit()), await start(await openKit())];
  for (let level = 1; level <= 6; level++) {
    assert.ok(await readAndSave(tabs[level % 2], level));
    await until(tabs[1 - (level % 2)], (count) => globalThis.g.changes.length === count, Math.ceil(level / 2));
  }
  await tabs[0].evaluate(databaseKeys);
  assert.deepEqual(await (await start(await openKit())).evaluate(() => globalThis.saved()), [6]);

  await tabs[0].evaluate(() => kit.deleteSave(globalThis.g.p));
  await until(tabs[1], () => globalThis.g.changes.length === 4);
  assert.deepEqual(await tabs[1].evaluate(() => [globalThis.g.changes, kit.saveExists(globalThis.g.p)]), [Array(4).fill('default'), false]);
  assert.equal(await tabs[0].evaluate(() => globalThis.g.changes.length), 3);
});

pageTest('a Go game hears of another tab', async ({ open, openKit }) => {
  const go = await loadGoGame(await open('/blank'));
  await go.evaluate(() => goGame('open', ''));
  await (await openKit()).evaluate(() => game().save(1, 'camp fire'));
  await until(go, async () => (await goGame('heard', '')).length);
  assert.deepEqual(await go.evaluate(() => goGame('heard', '')), ['changed: camp fire']);
});

pageTest('no tab, old or new, overwrites a save that outgrew localStorage', async ({ open, openKit }) => {
  const [writer, other] = [await start(await openKit()), await start(await openKit())];
  const old = await start(await loadKit(await open('/blank'), { from: '/.bin/first-release' }));
  await writer.evaluate(async () => ((globalThis.g.state = { noise: noise(14e6) }), globalThis.g.save(1), kit.whenStored(globalThis.g.p)));

  await until(old, () => kit.saveExists(globalThis.g.p));
  assert.deepEqual(await old.evaluate(() => [globalThis.g.save(2).reason, kit.readSave(globalThis.g.p).reason, globalThis.g.save(2).reason]), ['guarded', 'version_unsupported', 'guarded']);
  await until(other, () => globalThis.g.changes.length);
  assert.equal(await save(other, 2), 'conflict');
  assert.deepEqual(await other.evaluate(() => [kit.readSave(globalThis.g.p).ok, globalThis.g.state.noise.length]), [true, 14e6]);
});

pageTest("a tab on the first release and one on this lose none of each other's saves", async ({ open, openKit }) => {
  const [fresh, old] = [await start(await openKit()), await start(await loadKit(await open('/blank'), { from: '/.bin/first-release' }))];
  assert.equal(await save(fresh, 1), 'saved');
  await hasLevel(old, 1);
  assert.equal(await save(old, 2), 'conflict');
  assert.ok(await readAndSave(old, 3));
  await hasLevel(fresh, 3);
  assert.equal(await save(fresh, 4), 'conflict');
  assert.ok(await readAndSave(fresh, 5));
  await hasLevel(old, 5);

  // The journal still holds 5, and must neither put that back nor lose it.
  assert.ok(await old.evaluate(() => globalThis.g.save(6, undefined, kit.replaceSave).ok));
  await hasLevel(fresh, 6);
  await fresh.evaluate(databaseKeys);
  await fresh.reload();
  assert.deepEqual((await (await start(await loadKit(fresh))).evaluate(() => globalThis.saved())).slice(0, 2), [6, 5]);
  await hasLevel(old, 6);
});

pageTest('clearing localStorage in one tab resets the other too', async ({ open, openKit }) => {
  const player = await start(await openKit());
  await save(player, 1);
  const other = await open('/blank');
  await until(other, () => localStorage.length);
  await other.evaluate(() => localStorage.clear());
  await until(player, () => globalThis.g.changes.length);
  assert.equal(await player.evaluate(() => kit.readSave(globalThis.g.p).reason), 'not_found');
  assert.deepEqual(await player.evaluate(databaseKeys), []);
});

/** Runs in a page: holds back savekit's waits for another tab, so that a slow machine cannot outlast them. */
function holdWaits() {
  const real = setTimeout;
  globalThis.waits = [];
  globalThis.setTimeout = (run, delay) => (delay === 500 ? globalThis.waits.push(run) : real(run, delay));
}

pageTest('a page that clears localStorage and puts the items back costs an open game nothing', async ({ open, openKit }) => {
  const player = await start(await openKit());
  await save(player, 1);
  await save(player, 2);
  await player.evaluate(databaseKeys);
  const other = await open('/blank');
  await until(other, () => localStorage.length);
  await player.evaluate(holdWaits);
  await other.evaluate(async () => {
    const items = { ...localStorage };
    localStorage.clear();
    await new Promise((resolve) => setTimeout(resolve, 20)); // Without this, only some runs show the game the empty store.
    Object.assign(localStorage, items);
  });
  await until(player, () => localStorage.length === 2 && globalThis.waits.length);
  await player.evaluate(() => globalThis.waits.forEach((run) => run()));
  await until(player, () => globalThis.g.changes.length);
  assert.deepEqual(await player.evaluate(() => [kit.peekSave(globalThis.g.p).data.level, kit.listBackups(globalThis.g.p).length]), [2, 1]);
});

pageTest('a clear() holds when a new tab starts the game just after it', async ({ openKit }) => {
  const player = await start(await openKit());
  await save(player, 1);
  await player.evaluate(databaseKeys);
  const other = await openKit({ init: false });
  await until(other, () => localStorage.length);
  await player.evaluate(holdWaits);
  await other.evaluate(() => localStorage.clear());
  await until(player, () => globalThis.waits.length);
  await player.evaluate(databaseKeys);
  assert.equal(await other.evaluate(async () => (await kit.init(), kit.readSave(game().p).reason)), 'not_found');
});
