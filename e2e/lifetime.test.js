// Starting the module, and making and closing profiles.
import assert from 'node:assert/strict';
import { databaseKeys, gives, pageTest } from './pages.js';

pageTest('before init, the game plays on and its failed reads guard', async ({ openKit }) => {
  await (await openKit()).evaluate(() => [game().save(5, 'a'), game().save(6, 'b')]);
  const page = await openKit({ init: false });
  const results = await page.evaluate(async () => {
    const [one, all] = [game(), game()];
    const early = [kit.readSave(one.p, 'a').reason, kit.readSaveLatest(all.p).reason, one.save(1, 'a').reason, kit.listSaves(one.p)[0].unknown];
    early.push([1, 2].map(() => kit.writeSaveDeferred(one.p, 'c').reason), [...one.heard]);
    const bytes = await (await fetch('/web/savekit.wasm')).arrayBuffer();
    const starts = [(await kit.init(new Uint8Array(4))).ok, (await kit.init('/blank')).ok, ...(await Promise.all([kit.init(bytes), kit.init()])).map(({ ok }) => ok)];
    return [early, starts, one.save(1, 'a').guard, all.save(1, 'b').guard, kit.readSave(one.p, 'a').ok, one.state, one.save(7, 'a').ok, 'Go' in globalThis];
  });
  assert.deepEqual(results, [
    ['disabled', 'disabled', 'disabled', true, ['disabled', 'disabled'], [['', 'disabled'], ['c', 'disabled']]],
    [false, false, true, true],
    ...['read_failed', 'read_failed', true, { level: 5 }, true, false],
  ]);
});

pageTest('before init, nothing looks like no save, and a game that starts afresh all the same loses nothing', async ({ openKit }) => {
  await (await openKit()).evaluate(() => [game().save(5, 'a'), game().save(6, 'b'), kit.whenStored(game().p)].at(-1));
  const results = await (await openKit({ init: false })).evaluate(async () => {
    const changed = [];
    const g = game({ onChange: (slot) => changed.push(slot) });
    const early = [kit.saveExists(g.p, 'a'), kit.listSaves(g.p).length, g.save(0, 'a', kit.replaceSave).reason];
    await kit.init();
    const kept = (slot) => kit.listBackups(g.p, slot).filter((b) => b.kept).map(({ id }) => kit.restoreBackup(g.p, slot, id).ok && kit.peekSave(g.p, slot).data.level);
    for (let level = 0; level < 5; level++) [g.save(level, 'a', level ? kit.writeSave : kit.replaceSave), g.save(level, 'b')];
    return [early, changed.sort(), kept('a'), kept('b'), kit.saveExists(g.p, 'c')];
  });
  assert.deepEqual(results, [[true, 1, 'disabled'], ['a', 'b'], [5], [6], false]);
});

pageTest('loading, a failed download and blocked storage are told apart, and the module compiles as it arrives', async ({ openKit }) => {
  const results = await (await openKit({ init: false })).evaluate(async () => {
    const g = game();
    const look = () => [kit.storageStatus(g.p), kit.readSave(g.p).reason];
    const { compileStreaming } = WebAssembly;
    let streams = 0;
    WebAssembly.compileStreaming = (response) => (streams++, compileStreaming(response));
    const seen = [look()];
    const { error } = await kit.init('/blank');
    seen.push(look(), kit.readSave(g.p).error.cause === error, /is not at \/blank/.test(error.message));
    const again = kit.init();
    seen.push(look(), (await again).ok, streams);
    Object.defineProperty(globalThis, 'localStorage', { value: null });
    return [...seen, look()];
  });
  assert.deepEqual(results, [['loading', 'disabled'], ['download_failed', 'disabled'], true, true, ['loading', 'disabled'], true, 1, ['blocked', 'disabled']]);
});

gives(
  'case: a profile is made again while the old one has a write pending',
  async () => {
    game().save(1, 'a', kit.writeSaveDeferred);
    const g = game();
    const loaded = [kit.readSave(g.p, 'a').ok, g.state.level];
    await new Promise((resolve) => setTimeout(resolve, 400));
    return [loaded, g.save(2, 'a'), g.heard];
  },
  [[true, 1], { ok: true }, []],
);

gives(
  'closing stores what is pending, even in IndexedDB, and ends the profile',
  async () => {
    const g = game();
    g.save(1, 'small', kit.writeSaveDeferred);
    const big = (g.state = { text: noise(8_000_000) });
    kit.writeSaveDeferred(g.p, 'big');
    const results = [kit.closeSaveProfile(g.p), 'savekit:cave:cave.small.save' in localStorage, kit.writeSave(g.p).reason, savekit.save(0).reason, kit.closeSaveProfile(g.p)];
    const next = game();
    return [...results, await kit.whenStored(next.p), kit.peekSave(next.p, 'big').data.text === big.text, g.heard];
  },
  [{ ok: true }, true, 'invalid_call', 'invalid_call', { ok: true }, { ok: true }, true, []],
);

gives(
  'whenStored still answers if the profile is closed next',
  () => {
    const g = game();
    g.save(1, 'a', kit.writeSaveDeferred);
    return Promise.all([kit.whenStored(g.p), kit.closeSaveProfile(g.p)]);
  },
  [{ ok: true }, { ok: true }],
);

gives(
  "the page's other libraries can read process.env, and do not take a profile for plain data",
  () => [globalThis.process.env.NODE_ENV === undefined, game().p.constructor === Object],
  [true, false],
);

pageTest("a game's own store works in a page and in a worker, and the browser's stores stay empty", async ({ openKit }) => {
  const page = await openKit();
  const results = await page.evaluate(async () => {
    async function play(url) {
      const kit = await import(url);
      const storage = new kit.MemoryStorage();
      const profile = (level) => kit.createSaveProfile({ key: 'cave', version: 1, storage, serialize: () => level, deserialize() {} });
      const first = profile(7);
      await kit.init();
      kit.writeSaveDeferred(first, 'a');
      while (!storage.getItem('savekit:cave:cave.a.save')) await new Promise((resolve) => setTimeout(resolve, 10));
      storage.setItem('savekit:cave:cave.a.save', 'garbage');
      const second = profile(0);
      return [kit.readSaveLatest(second).recovered, kit.peekSave(second, 'a').data, await kit.whenStored(second), kit.storageStatus(second)];
    }
    const url = `${location.origin}/web/savekit.js`;
    const worker = new Worker(URL.createObjectURL(new Blob([`(${play})('${url}').catch(String).then(postMessage)`], { type: 'text/javascript' })), { type: 'module' });
    const inWorker = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    return [await play(url), await inWorker, localStorage.length];
  });
  assert.deepEqual(results, [...Array(2).fill([true, 7, { ok: true }, 'temporary']), 0]);
  assert.deepEqual(await page.evaluate(databaseKeys), []);
});

pageTest('a script tag and go.run are enough, and 10,000 saves leak nothing', async ({ open }) => {
  const page = await open('/blank');
  await page.addScriptTag({ url: '/web/wasm_exec.js' });
  const [basics, early, late] = await page.evaluate(async () => {
    const go = new Go();
    const { instance } = await WebAssembly.instantiateStreaming(fetch('/web/savekit.wasm'), go.importObject);
    go.run(instance);
    let json = '{ "level": 1 }';
    let state;
    const { profile } = savekit.open({ key: 'cave', version: 1, serialize: () => json, deserialize: (data) => (state = data), summary: () => ({ a: 'b' }) });
    const basics = [savekit.save(profile, 'a'), savekit.load(profile, 'a'), state, savekit.list(profile).value.length];
    json = 'not JSON';
    basics.push(savekit.save(profile, 'a').reason);

    async function saveOften(times) {
      for (let i = 0; i < times; i++) {
        json = JSON.stringify({ i, text: 'x'.repeat(3000) });
        if (![savekit.save, savekit.saveDeferred][i % 2](profile, 'a').ok || !savekit.load(profile, 'a').ok) throw new Error('it failed');
        if (i % 100 === 0) await new Promise((resolve) => setTimeout(resolve));
      }
      // Both only ever grow, so each is a high-water mark.
      return { bytes: instance.exports.mem.buffer.byteLength, references: go._values.length };
    }
    return [basics, await saveOften(3000), await saveOften(10_000)];
  });
  assert.deepEqual(basics, [{ ok: true }, { ok: true, slot: 'a' }, { level: 1 }, 1, 'serialize_error']);
  // A leak of one reference, or one state, for each save would add 10,000 of them, or 30 MB.
  assert.ok(late.references - early.references < 2500 && late.bytes - early.bytes <= 4 << 20, JSON.stringify([early, late]));
});

pageTest('two copies of savekit can start at once', async ({ open }) => {
  const saved = await (await open('/blank')).evaluate(async () => {
    const copies = await Promise.all(['/web/savekit.js', '/web//savekit.js'].map((url) => import(url)));
    await Promise.all(copies.map((kit) => kit.init()));
    return copies.map((kit, i) => kit.writeSave(kit.createSaveProfile({ key: `game${i}`, version: 1, serialize: () => i, deserialize() {} })).ok);
  });
  assert.deepEqual(saved, [true, true]);
});
