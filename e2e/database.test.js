// What IndexedDB adds to one tab, and what happens when it fails.
import assert from 'node:assert/strict';
import { databaseKeys, fillOrigin, loadGoGame, loadKit, pageTest, until } from './pages.js';

async function reload(page, options) {
  await page.reload();
  return loadKit(page, options);
}

/** Runs in a page: breaks IndexedDB, which works again while `globalThis.mended` is true. */
function breakDatabase(how) {
  const { commit } = IDBTransaction.prototype;
  const open = indexedDB.open.bind(indexedDB);
  const faults = {
    'is missing': () => Object.defineProperty(globalThis, 'indexedDB', { value: undefined }),
    'is refused': () => (IDBFactory.prototype.open = () => JSON.parse('{')),
    'never answers': () => (IDBFactory.prototype.open = () => new EventTarget()),
    'is full': () =>
      (IDBTransaction.prototype.commit = function () {
        if (globalThis.mended) return commit.call(this);
        Object.defineProperty(this, 'error', { value: new DOMException('full', 'QuotaExceededError') });
        this.abort();
      }),
    'drops its connection': () =>
      (IDBTransaction.prototype.commit = function () {
        globalThis.commits = (globalThis.commits ?? 0) + 1;
        if (globalThis.commits % 2) this.abort();
        else commit.call(this);
        this.db.close();
      }),
    'answers late': () =>
      (IDBFactory.prototype.open = (name) => {
        IDBFactory.prototype.open = open;
        const request = {};
        globalThis.answer = () => (open(name).onsuccess = (event) => ((request.result = event.target.result), request.onsuccess(event)));
        return request;
      }),
  };
  faults[how]();
}

/** Runs in a page: makes localStorage lose what `changes` does, as a crash would. */
async function crashAfter(changes) {
  const before = { ...localStorage };
  await (0, eval)(changes)();
  localStorage.clear();
  Object.assign(localStorage, before);
}

for (const how of ['is missing', 'is refused', 'never answers', 'is full', 'drops its connection']) {
  pageTest(`a game starts, saves and recovers where IndexedDB ${how}`, async ({ open }) => {
    const page = await open('/blank');
    const play = async (run) => (await page.reload(), await page.evaluate(breakDatabase, how), (await loadGoGame(await loadKit(page))).evaluate(run));
    const first = await play(async () => {
      const g = game();
      const results = [];
      for (const level of [1, 2, 3]) results.push(g.save(level).ok, await new Promise((resolve) => setTimeout(resolve, 50, level)));
      results.push(await kit.whenStored(g.p), g.heard);
      return [...results, await goGame('open', ''), await goGame('write', 'go', 7, 10)];
    });
    assert.deepEqual(first, [true, 1, true, 2, true, 3, { ok: true }, [], 'ok', 'ok']);
    const second = await play(async () => {
      const g = game();
      const level = kit.peekSave(g.p).data.level;
      localStorage.setItem('savekit:cave:cave.default.save', 'damage');
      return [level, kit.readSave(g.p).recovered, g.state.level, await goGame('open', ''), await goGame('read', 'go')];
    });
    assert.deepEqual(second, [3, true, 3, 'ok', [7, 10]]);
  });
}

pageTest('a start waits two seconds for a silent database, and only once', async ({ open }) => {
  const page = await loadKit(await open('/blank'), { init: false });
  await page.evaluate(breakDatabase, 'never answers');
  const waits = await page.evaluate(async () => {
    const waits = [];
    const real = setTimeout;
    globalThis.setTimeout = (run, delay) => (delay > 1000 && waits.push(delay), real(run, delay));
    game();
    await kit.init();
    return [waits, game({ key: 'other' }).save(1).ok];
  });
  assert.deepEqual(waits, [[2000], true]);
});

pageTest('what a crash lost and a slow database brings late is a conflict, or a kept copy', async ({ openKit }) => {
  const page = await openKit();
  await page.evaluate(() => ['a', 'b'].forEach((slot) => (globalThis.g ??= game()).save(1, slot)));
  await page.evaluate(crashAfter, `() => (g.save(2, 'a'), g.save(2, 'b'), kit.whenStored(g.p))`);
  await page.reload();
  await page.evaluate(breakDatabase, 'answers late');
  const early = await (await loadKit(page)).evaluate(() => {
    const g = (globalThis.g = game({ onChange: (slot) => (g.changed = slot) }));
    const early = [kit.readSave(g.p, 'b').ok, g.save(3, 'b').ok, kit.readSave(g.p, 'a').ok, g.state.level];
    globalThis.answer();
    return early;
  });
  assert.deepEqual(early, [true, true, true, 1]);
  await until(page, () => globalThis.g.changed === 'a');
  const late = await page.evaluate(() => {
    const { g } = globalThis;
    const kept = kit.listBackups(g.p, 'b').filter((copy) => copy.kept);
    const level = (slot) => kit.peekSave(g.p, slot).data.level;
    return [g.save(4, 'a').guard, level('a'), level('b'), kept.map((copy) => kit.restoreBackup(g.p, 'b', copy.id).ok && level('b'))];
  });
  assert.deepEqual(late, ['conflict', 2, 3, [2]]);
});

pageTest("an older savekit's save after a crash is kept when the lost one comes back", async ({ openKit }) => {
  const page = await openKit();
  await page.evaluate(() => (globalThis.g = game()).save(1));
  await page.evaluate(crashAfter, `() => (g.save(2), kit.whenStored(g.p))`);
  await (await reload(page, { from: '/.bin/first-release' })).evaluate(() => game().save(3));
  const levels = await (await reload(page)).evaluate(() => {
    const { p } = game();
    const level = () => kit.peekSave(p).data.level;
    return [level(), ...kit.listBackups(p).filter((copy) => copy.kept).map((copy) => kit.restoreBackup(p, 'default', copy.id).ok && level())];
  });
  assert.ok(levels[0] === 2 && levels.includes(3), String(levels));
});

pageTest('a Go game inside a callback neither waits nor freezes', async ({ open }) => {
  const page = await loadGoGame(await open('/blank'));
  const inCallback = (...args) => page.evaluate((...args) => goGameInCallback(...args), ...args);
  assert.deepEqual(await page.evaluate(() => [goGameInCallback('open', ''), goGameInCallback('write', 'a', 1, 10)]), ['ok', 'ok']);
  await until(page, async () => (await indexedDB.databases()).length);
  await page.evaluate(databaseKeys);
  await page.evaluate(fillOrigin);
  await until(page, () => goGameInCallback('write', 'a', 2, 1000) === 'ok');
  await until(page, () => localStorage.getItem('savekit:cave:cave.a.save').includes('IndexedDB'));
  await page.reload();
  await loadGoGame(page);
  assert.match(await page.evaluate(() => (goGameInCallback('open', ''), goGameInCallback('read', 'a'))), /still loading/);
  await until(page, async () => (await goGame('heard', '')).includes('changed: a'));
  assert.deepEqual(await inCallback('read', 'a'), [2, 1000]);
});

pageTest('a 30 MB state that does not compress saves, and loads after a reload', async ({ openKit }) => {
  const page = await openKit();
  const digest = async () => [...new Uint8Array(await crypto.subtle.digest('SHA-1', new TextEncoder().encode(globalThis.g.state.noise)))];
  const stored = await page.evaluate(async () => {
    const g = (globalThis.g = game());
    g.state = { noise: noise(30e6) };
    return [g.save(1), await kit.whenStored(g.p), g.heard, JSON.stringify(localStorage).length < 200];
  });
  assert.deepEqual(stored, [{ ok: true }, { ok: true }, [], true]);
  const saved = await page.evaluate(digest);
  assert.deepEqual(await (await reload(page)).evaluate(() => kit.readSaveLatest((globalThis.g = game()).p)), { ok: true, slot: 'default' });
  assert.deepEqual(await page.evaluate(digest), saved);
});

pageTest('a late failure is told, leaves the save before, and makes writes say quota until one commits', async ({ openKit }) => {
  const page = await openKit();
  await page.evaluate(() => ((globalThis.g = game()).save(1), kit.whenStored(globalThis.g.p)));
  await page.evaluate(fillOrigin);
  await page.evaluate(breakDatabase, 'is full');
  const results = await page.evaluate(async () => {
    const { g } = globalThis;
    g.state = { noise: noise(1000) };
    const save = async (level) => [g.save(level).reason ?? 'ok', (await kit.whenStored(g.p)).reason ?? 'stored', kit.peekSave(g.p).data.level];
    const results = [await save(2), [...g.heard], await save(3)];
    globalThis.mended = true;
    return [...results, await save(4), await save(5)];
  });
  assert.deepEqual(results, [['ok', 'quota', 1], [['default', 'quota']], ['quota', 'quota', 1], ['quota', 'stored', 4], ['ok', 'stored', 5]]);
});

for (const fullSince of ['the last save', 'the save before']) {
  pageTest(`with both stores full since ${fullSince}, a new game keeps the old run or says so, and hides no history`, async ({ openKit }) => {
    const page = await openKit();
    await page.evaluate(() => (globalThis.g = game({ summary: () => ({ level: `${globalThis.g.state.level}` }) })).save(10));
    const steps = [() => page.evaluate(() => (globalThis.g.save(2000), kit.whenStored(globalThis.g.p))), () => page.evaluate(breakDatabase, 'is full')];
    await page.evaluate(databaseKeys);
    for (const step of fullSince === 'the last save' ? steps : steps.toReversed()) await step();
    await page.evaluate(fillOrigin);
    const [heard, copies] = await page.evaluate(async () => {
      const { g } = globalThis;
      g.save(0, undefined, kit.replaceSave);
      await kit.whenStored(g.p);
      return [g.heard.map(([, reason]) => reason), kit.listBackups(g.p).map((copy) => `${copy.summary.level}${copy.kept ? ' kept' : ''}`)];
    });
    // Either way there is no room to mark the old run as kept for good, and the game is told.
    assert.deepEqual([heard, copies], [['quota'], [fullSince === 'the last save' ? '2000' : '2000 kept', '10']]);
  });
}

pageTest("Go's Write waits for a save that localStorage has no room for", async ({ open }) => {
  const page = await loadGoGame(await open('/blank'));
  await page.evaluate(async () => [await goGame('open', ''), await goGame('write', 'a', 1, 10)]);
  await page.evaluate(databaseKeys);
  await page.evaluate(fillOrigin);
  await page.evaluate(breakDatabase, 'is full');
  assert.match(await page.evaluate(() => goGame('write', 'a', 2, 1000)), /storage is full/);
  assert.deepEqual(await page.evaluate(() => goGame('read', 'a')), [1, 10]);
});

for (const how of ['goGame', 'goGameInCallback']) {
  pageTest(`Rename keeps its source until the target is stored, through ${how}`, async ({ open }) => {
    const page = await loadGoGame(await open('/blank'));
    await page.evaluate(async () => [await goGame('open', ''), await goGame('write', 'a', 1, 1000)]);
    await page.evaluate(databaseKeys);
    await page.evaluate(fillOrigin);
    await page.evaluate(breakDatabase, 'is full');
    await page.evaluate((how) => globalThis[how]('rename', 'a', 'b'), how);
    await until(page, async () => (await goGame('heard', '')).length);
    const slots = () => Promise.all(['a', 'b'].map(async (slot) => Array.isArray(await goGame('read', slot))));
    assert.deepEqual(await page.evaluate(slots), [true, false]);

    await page.evaluate(() => ((globalThis.mended = true), goGame('write', 'c', 1, 1000)));
    await page.evaluate(databaseKeys);
    assert.equal(await page.evaluate((how) => globalThis[how]('rename', 'a', 'b'), how), 'ok');
    if (how === 'goGameInCallback') await until(page, () => !localStorage.getItem('savekit:cave:cave.a.save'));
    assert.deepEqual(await page.evaluate(slots), [false, true]);
  });
}

pageTest('case: history takes none of localStorage, and the database holds each save once', async ({ openKit }) => {
  const page = await openKit();
  const keys = await page.evaluate(async () => {
    const g = game();
    for (let level = 0; level < 21; level++) {
      g.state = { noise: noise(50_000) };
      g.save(level, `${level % 3}`, kit.replaceSave);
      await kit.whenStored(g.p);
    }
    return [Object.keys(localStorage).sort(), kit.listBackups(g.p, '0').length];
  });
  assert.deepEqual(keys[0], ['.stamp', 'cave.0.save', 'cave.1.save', 'cave.2.save'].map((key) => `savekit:cave:${key}`));
  assert.ok(keys[1] >= 3);
  assert.equal((await page.evaluate(databaseKeys)).filter((key) => key.includes('~')).length, 3 * (keys[1] + 1));
});

pageTest("case: a zx-kit player's origin is full, and saving goes on", async ({ open }) => {
  const page = await open('/blank');
  await page.evaluate(() => localStorage.setItem('zxkit:cave:default', '{"version":1,"timestamp":1,"data":{"level":8}}'));
  await page.evaluate(fillOrigin);
  const play = async () => {
    const g = game();
    const slots = kit.listSaves(g.p).map((info) => info.name);
    const results = [slots, kit.readSave(g.p).ok, g.state.level, g.save(g.state.level + 1).ok];
    return [...results, slots.length > 1 ? kit.deleteSave(g.p, 'camp') : g.save(1, 'camp').ok, (await kit.whenStored(g.p)).ok, g.heard];
  };
  assert.deepEqual(await (await loadKit(page)).evaluate(play), [['default'], true, 8, true, true, true, []]);
  assert.deepEqual(await (await reload(page)).evaluate(play), [['camp', 'default'], true, 9, true, true, true, []]);
  assert.deepEqual(await (await reload(page)).evaluate(play), [['default'], true, 10, true, true, true, []]);
});

/** Runs in a page. */
const deleteDatabase = () => new Promise((resolve) => (indexedDB.deleteDatabase('savekit').onsuccess = () => resolve()));

pageTest('when IndexedDB alone is cleared, a running game stores its saves again, and a lost one is not taken for empty', async ({ openKit }) => {
  const page = await openKit();
  await page.evaluate(async () => {
    const g = (globalThis.g = game());
    g.save(1, 'small');
    g.state = { noise: noise(14e6) };
    g.save(2, 'large');
    await kit.whenStored(g.p);
  });
  await page.evaluate(deleteDatabase);
  assert.ok(await page.evaluate(() => ((globalThis.g.state = {}), globalThis.g.save(3, 'small').ok && kit.whenStored(globalThis.g.p))));
  await until(page, `async () => (await (${databaseKeys})()).some((key) => key.includes('large'))`);
  const levels = () => ['small', 'large'].map((slot) => kit.peekSave(game().p, slot)).map((result) => result.reason ?? result.data.level);
  assert.deepEqual(await (await reload(page)).evaluate(levels), [3, 2]);

  await page.reload();
  await page.evaluate(deleteDatabase);
  assert.deepEqual(await (await loadKit(page)).evaluate(levels), [3, 'parse_error']);
  assert.deepEqual(await page.evaluate(() => [game().save(4, 'small').ok, game().save(4, 'large').guard]), [true, 'rejected']);
});

const resets = {
  'in a running game': async (page) => (await page.evaluate(() => localStorage.clear()), page),
  'before a game starts': async (page) => (await page.reload(), await page.evaluate(() => localStorage.clear()), loadKit(page)),
  'with sessionStorage, and then a reload': async (page) => (await page.evaluate(() => (localStorage.clear(), sessionStorage.clear())), reload(page)),
  'in a later session': async (page) => {
    await page.evaluate(() => {
      const [born, last] = localStorage.getItem('savekit:cave:.stamp').split(' ');
      localStorage.setItem('savekit:cave:.stamp', `${born - 3 * 60_000} ${last}`);
    });
    await (await reload(page)).evaluate(databaseKeys);
    await page.reload();
    await page.evaluate(() => (localStorage.clear(), sessionStorage.clear()));
    return loadKit(page);
  },
};

for (const [when, reset] of Object.entries(resets)) {
  pageTest(`localStorage.clear() is a reset ${when}`, async ({ openKit }) => {
    const page = await openKit();
    await page.evaluate(() => ((globalThis.g = game()).save(1), globalThis.g.save(2), kit.whenStored(globalThis.g.p)));
    const left = await (await reset(page)).evaluate(() => {
      const { p } = globalThis.g ?? game();
      return [kit.readSave(p).reason, kit.listSaves(p), kit.listBackups(p)];
    });
    assert.deepEqual(left, ['not_found', [], []]);
    assert.deepEqual(await page.evaluate(databaseKeys), []);
  });
}

pageTest("a start reads nothing of another page's large saves, until a profile asks for them", async ({ open, openKit }) => {
  const portal = await loadKit(await open('/blank/other-game'));
  await portal.evaluate(async () => {
    const g = game({ key: 'other' });
    game({ key: 'small' }).save(5);
    g.state = { noise: noise(14e6) };
    g.save(1);
    await kit.whenStored(g.p);
  });
  const results = await (await openKit({ init: false })).evaluate(async () => {
    const read = new Set();
    const { getAll } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.getAll = function (range) {
      return read.add(range.lower.split(':')[1]), getAll.call(this, range);
    };
    await kit.init();
    const [atStart, late] = [[...read], game({ key: 'other' })];
    return [atStart, kit.readSave(late.p).ok, late.save(2).ok, await kit.whenStored(late.p), kit.readSave(late.p).ok];
  });
  assert.deepEqual(results, [['small'], false, false, { ok: true }, true]);

  const early = await (await openKit({ init: false })).evaluate(async () => {
    const { p } = game({ key: 'other' });
    return (await kit.init()).ok && kit.readSave(p).ok;
  });
  assert.ok(early);

  await portal.reload();
  const besideNamed = await (await loadKit(portal, { init: false })).evaluate(async () => (game(), await kit.init(), kit.readSave(game({ key: 'other' }).p).reason));
  assert.equal(besideNamed, 'disabled');
});

pageTest('a late profile does not take a large save with no stub for an empty slot', async ({ open, openKit }) => {
  const before = await loadKit(await open('/blank/last-upload'));
  await before.evaluate(fillOrigin);
  await before.evaluate(async () => {
    const g = game();
    g.state = { noise: noise(6e6) };
    g.save(7);
    await kit.whenStored(g.p);
  });
  await before.reload();
  const results = await (await openKit()).evaluate(async () => {
    const g = game();
    const listed = kit.listSaves(g.p).map(({ name, unknown, damaged }) => [name, unknown, !!damaged]);
    return [listed, kit.saveExists(g.p), kit.readSaveLatest(g.p).reason, kit.readSave(g.p).reason, await kit.whenStored(g.p), kit.readSaveLatest(g.p).ok, g.state.level];
  });
  assert.deepEqual(results, [[['default', true, false]], true, 'disabled', 'disabled', { ok: true }, true, 7]);
});

pageTest('a late profile does not wait for a large save that clear() has ended', async ({ open, openKit }) => {
  const before = await loadKit(await open('/blank/last-upload'));
  await before.evaluate(async () => {
    const g = game();
    g.state = { noise: noise(14e6) };
    g.save(7);
    await kit.whenStored(g.p);
  });
  await before.reload();
  await before.evaluate(() => localStorage.clear());
  const results = await (await openKit()).evaluate(() => {
    const g = game();
    return [kit.listSaves(g.p), kit.readSave(g.p).reason, g.save(1).ok];
  });
  assert.deepEqual(results, [[], 'not_found', true]);
});

pageTest('the status says what the browser has promised, and savekit asks only where that shows no prompt', async ({ open }) => {
  const page = await open('/blank');
  await page.evaluate(() => Object.defineProperty(navigator, 'storage', { value: { persisted: async () => false, persist: async () => true } }));
  const [inFirefox, ...statuses] = await (await loadKit(page)).evaluate(async () => {
    const g = game();
    const before = kit.storageStatus(g.p);
    g.save(1);
    await kit.whenStored(g.p);
    const after = kit.storageStatus(g.p);
    Object.defineProperty(globalThis, 'localStorage', { value: null });
    return [navigator.userAgent.includes('Firefox'), before, after, kit.storageStatus(g.p)];
  });
  assert.deepEqual(statuses, ['evictable', inFirefox ? 'evictable' : 'lasting', 'blocked']);
});
