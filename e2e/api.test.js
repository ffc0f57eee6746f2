// The JavaScript API, in one page. Go's tests cover the rules behind it.
import assert from 'node:assert/strict';
import { databaseKeys, pageTest } from './pages.js';

/** Runs a function in a page that has started savekit, and compares what it returns. */
const gives = (name, run, expected, options) =>
  pageTest(name, async ({ openKit }) => assert.deepEqual(await (await openKit(options)).evaluate(run), expected));

gives(
  'results have no field with nothing to say',
  () => {
    const g = game();
    const results = [kit.readSave(g.p), kit.readSaveLatest(g.p), kit.exportSave(g.p), g.save(1), kit.writeSaveThrottled(g.p, 'default', 1e6)];
    results.push(g.save(2, 7), kit.readSaveLatest(g.p), kit.peekSave(g.p), kit.flushSaves(g.p), Object.keys(kit.listSaves(g.p)[0]).sort());
    return [...results, kit.saveExists(g.p), kit.deleteSave(g.p), kit.deleteSave(g.p), kit.saveExists(g.p), g.state, g.heard];
  },
  [
    ...Array(3).fill({ ok: false, reason: 'not_found' }),
    { ok: true },
    { ok: false, reason: 'throttled' },
    { ok: true },
    { ok: true, slot: '7' },
    { ok: true, data: { level: 1 } },
    { ok: true },
    ['name', 'sizeBytes', 'timestamp', 'version'],
    ...[true, true, false, false, { level: 2 }, []],
  ],
);

gives(
  'text stays text in names, summaries and states of any size',
  () =>
    [1, 300_000].map((repeats) => {
      const name = '\uFEFF<b>勇者🐉\0';
      const g = game({ summary: () => ({ ['__proto__']: name, gems: 5 }) });
      const state = (g.state = { text: `${name}\ud800\uFFFD`.repeat(repeats) });
      (repeats > 1 ? kit.writeSaveDeferred : kit.writeSave)(g.p, name);
      const [info] = kit.listSaves(g.p);
      const imported = kit.importSave(g.p, 'copy', kit.exportSave(g.p, name).code).ok && kit.readSave(g.p, 'copy').ok;
      return [info.name === name, info.summary['__proto__'] === name, info.summary.gems, imported, g.state !== state && g.state.text === state.text];
    }),
  Array(2).fill([true, true, '5', true, true]),
);

gives(
  'each bad save has its reason, and is guarded',
  () =>
    ['{', '[]', '{"version":2,"timestamp":1,"data":1}', '{"version":1,"timestamp":1,"data":1}'].map((text, i) => {
      const key = `savekit:game${i}:game${i}.default.save`;
      localStorage.setItem(key, text);
      const g = game({ key: `game${i}`, secret: 's' });
      const { reason, error } = kit.readSave(g.p);
      const refused = g.save(1);
      const intact = localStorage.getItem(key) === text;
      return [reason, error instanceof Error, refused.reason, refused.guard, intact, g.heard, kit.replaceSave(g.p).ok];
    }),
  ['parse_error', 'corrupt', 'version_unsupported', 'tampered'].map((reason) => [reason, true, 'guarded', 'rejected', true, [['default', 'guarded']], true]),
);

gives(
  'migrates, recovers, skips and restores',
  () => {
    const old = game();
    [old.save(0, 'lost'), old.save(1), old.save(2)];
    for (const slot of ['lost', 'default']) localStorage.setItem(`savekit:cave:cave.${slot}.save`, 'garbage\ud800');
    const g = game({ version: 2, migrate: (data, from) => ({ level: data.level + 100 * from }) });
    const results = [kit.listSaves(g.p).map((info) => info.damaged), kit.readSaveLatest(g.p), g.state, g.save(3)];
    const backups = kit.listBackups(g.p);
    results.push(backups.map((b) => [b.version, b.kept, b.damaged].join()), kit.restoreBackup(g.p, 'default', backups[0].id), g.save(4).guard);
    return [...results, kit.peekSave(g.p).data, kit.restoreBackup(g.p, 'default', 5).reason];
  },
  [
    [true, true],
    { ok: true, slot: 'default', recovered: true, skipped: ['lost'] },
    { level: 102 },
    { ok: true },
    ['1,true,', '1,,', '0,true,true'],
    { ok: true },
    'conflict',
    { level: 102 },
    'not_found',
  ],
);

gives(
  'case: a save vanishes, is rolled back, or is edited by hand',
  () => {
    const key = 'savekit:cave:cave.default.save';
    const g = game();
    g.save(1);
    const first = localStorage.getItem(key);
    [g.save(2), g.save(3), localStorage.removeItem(key)];
    const results = [kit.readSave(g.p), g.state];

    localStorage.setItem(key, first);
    const { ahead } = kit.readSave(g.p);
    results.push(g.state);
    [4, 5, 6, 7].forEach((level) => g.save(level));
    results.push(kit.restoreBackup(g.p, 'default', ahead).ok, kit.readSave(g.p), g.state);

    const { checksum, ...edited } = { ...JSON.parse(localStorage.getItem(key)), data: { level: 99 } };
    localStorage.setItem(key, JSON.stringify({ ...edited, checksum }));
    results.push(kit.readSave(g.p).recovered, g.heard);
    localStorage.setItem(key, JSON.stringify(edited, null, 2));
    return [...results, kit.readSave(g.p), g.state];
  },
  [
    ...[{ ok: true, slot: 'default', recovered: true }, { level: 3 }, { level: 1 }],
    ...[true, { ok: true, slot: 'default' }, { level: 3 }],
    ...[true, [['default', 'corrupt']], { ok: true, slot: 'default' }, { level: 99 }],
  ],
);

gives(
  "a programmer's mistake is not blamed on storage, and the module publishes nothing private",
  () => {
    console.error = () => {};
    return [kit.writeSave({}).reason, savekit.save(99).reason, savekit.open({}).reason, Object.keys(savekit).filter((name) => /doubt/.test(name))];
  },
  ['invalid_call', 'invalid_call', 'invalid_call', []],
);

gives(
  'case: a value that JSON would ruin is named, and nothing is stored',
  () => {
    const g = game();
    const ring = {};
    ring.self = ring;
    const bad = [NaN, -Infinity, new Set([1]), new Map(), new Uint8Array(1), 1n, () => {}, Symbol(), new Date(NaN), /x/, { toJSON: () => NaN }, ring];
    const named = bad.map((value) => {
      g.state = { rooms: [0, { loot: value }] };
      const { reason, error } = kit.writeSave(g.p);
      return reason === 'serialize_error' && error.message.includes('state.rooms[1].loot');
    });
    const whole = [undefined, Promise.resolve()].map((state) => ((g.state = state), kit.writeSave(g.p).reason));
    const stored = localStorage.length;
    g.state = { when: new Date(0), gone: undefined, hero: new (class Hero { hp = 1 })(), bare: Object.create(null) };
    return [named, whole, stored, kit.writeSave(g.p).ok, kit.peekSave(g.p).data];
  },
  [Array(12).fill(true), ['serialize_error', 'serialize_error'], 0, true, { when: '1970-01-01T00:00:00.000Z', hero: { hp: 1 }, bare: {} }],
);

gives(
  'input past a limit is refused',
  () => {
    const g = game();
    const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
    const write = (state) => ((g.state = state), kit.writeSave(g.p).reason ?? 'ok');
    const deepest = [write(JSON.parse(nested(512))), kit.importSave(g.p, 'a', kit.exportSave(g.p).code).ok, write(JSON.parse(nested(513)))];
    return [
      deepest,
      write('x'.repeat(64 << 20)),
      write('x'.repeat(101 << 20)),
      kit.importSave(g.p, 'a', `{"version":1,"timestamp":1,"data":${nested(100_000)}}`).reason,
      kit.importSave(g.p, 'a', 'x'.repeat(200 << 20)).reason,
      ['x'.repeat(201), '\ud800', {}].map((slot) => kit.writeSave(g.p, slot).reason),
    ];
  },
  [['ok', true, 'serialize_error'], 'too_large', 'too_large', 'too_large', 'too_large', Array(3).fill('invalid_slot')],
);

pageTest('whatever a callback throws comes back, and savekit runs on', async ({ openKit, errors }) => {
  const page = await openKit();
  const failures = await page.evaluate(() => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    game().save(1);
    const values = ['text', 0, 1n, null, undefined, Symbol(), Object.create(null), proxy, new DOMException('', 'QuotaExceededError')];
    return values.flatMap((value, i) => {
      const fail = () => {
        throw value;
      };
      return Object.entries({
        serialize: [kit.writeSave(game({ serialize: fail }).p), 'serialize_error'],
        deserialize: [kit.readSave(game({ deserialize: fail }).p), 'corrupt'],
        migrate: [kit.readSave(game({ version: 2, migrate: fail }).p), 'corrupt'],
      })
        .filter(([, [result, reason]]) => result.reason !== reason || result.error !== value)
        .map(([name]) => `${name} ${i}`);
    });
  });
  assert.deepEqual(failures, []);

  const last = await page.evaluate(() => {
    const loop = game({ serialize: () => (kit.writeSave(loop.p, 'loop'), 1) });
    const rude = game({ onError: () => JSON.parse('{') });
    return [kit.writeSave(loop.p, 'loop').ok, game().save(2).ok, rude.save(3).reason, kit.readSave(rude.p).ok];
  });
  assert.deepEqual(last, [true, true, 'guarded', true]);
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
  assert.match(errors.pop(), /onError threw/);
});

gives(
  'a load that goes on in a promise is refused, and guards',
  () => {
    game().save(50);
    return [{ async deserialize() {} }, { version: 2, migrate: async (data) => data }].map((config) => {
      const g = game(config);
      return [kit.readSave(g.p).error.message.includes('promise'), g.save(0).reason];
    });
  },
  Array(2).fill([true, 'guarded']),
);

gives(
  "the game's own stack overflow does not end the module",
  () => {
    const g = game();
    const dive = () => (g.save(1), dive());
    try {
      dive();
    } catch {
      return [g.save(2), kit.peekSave(g.p).data];
    }
  },
  [{ ok: true }, { level: 2 }],
);

gives(
  'no argument stops the program or makes a function throw',
  () => {
    const { proxy, revoke } = Proxy.revocable(() => {}, {});
    revoke();
    const g = game();
    const odd = [undefined, null, NaN, -1, 1e300, 1n, Symbol(), '', 'x', {}, [], proxy, new Proxy({}, { get: () => JSON.parse('{') })];
    const { init, createSaveProfile, closeSaveProfile, MemoryStorage, ...functions } = kit;
    const { close, ...primitives } = savekit;
    console.error = () => {};
    for (const [fn, profile] of [...Object.values(functions).map((fn) => [fn, g.p]), ...Object.values(primitives).map((fn) => [fn, 0])]) {
      fn();
      for (const value of odd) [fn(value), fn(profile, value), fn(profile, 'a', value, value, value), fn(profile, 'b', '1', 1, value)];
    }
    for (const value of odd) [closeSaveProfile(value), close(value)];
    const good = { key: 'k', version: 1, serialize() {}, deserialize() {} };
    const configs = [undefined, ...[{ key: 'a b' }, { key: '.a' }, { version: 1.5 }, { version: -1 }, { serialize: 1 }, { secret: 1 }, { storage: 1 }].map((bad) => ({ ...good, ...bad }))];
    const refused = configs.filter((config) => {
      try {
        return !createSaveProfile(config);
      } catch (error) {
        return error instanceof TypeError && !savekit.open(config).ok;
      }
    });
    return [typeof init, typeof MemoryStorage, refused.length, g.save(1, 'last').ok];
  },
  ['function', 'function', 8, true],
);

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

gives(
  'case: private fields are refused, and toJSON is given its key',
  () => {
    const g = game();
    const write = (hero) => ((g.state = { hero }), kit.writeSave(g.p).error?.message.match(/state\.\S+/)[0] ?? kit.peekSave(g.p).data.hero);
    const Hero = (0, eval)('(class{#hp=3;get hp(){return this.#hp}})');
    class Bare {
      #gold
      earn() {
        return this.#gold++;
      }
    }
    class Open {
      static #count = 0;
      colour = '#fff;';
      /* #old = 1;
      #old = 2; this.#old */
      #paint() {}
      draw() {
        return this.#paint(Open.#count);
      }
    }
    const heroes = [new Hero(), new (class extends Hero {})(), new Bare(), new Open(), new (class extends Hero { toJSON() { return this.hp; } })()];
    const named = { toJSON: (key) => key.toUpperCase() + typeof key };
    return [...heroes.map(write), write(named), write([named])];
  },
  ['state.hero.#hp', 'state.hero.#hp', 'state.hero.#gold', { colour: '#fff;' }, 3, 'HEROstring', ['0string']],
);

gives(
  `case: zx-kit's slots "" and "default" are both adopted`,
  () => {
    for (const [slot, data] of [['', 1], ['default', 2]]) localStorage.setItem(`zxkit:cave:${slot}`, JSON.stringify({ version: 1, timestamp: data, data }));
    game();
    const { p } = game();
    return kit.listSaves(p).map(({ name }) => [name, kit.peekSave(p, name).data]);
  },
  [['default', 2], ['default (unnamed)', 1]],
);

gives(
  'case: the clock goes back an hour',
  async () => {
    const g = game();
    g.save(1, 'a');
    g.save(2, 'b');
    const Real = Date;
    globalThis.Date = class extends Real {
      constructor() {
        super(Real.now() - 3_600_000);
      }
    };
    await new Promise((resolve) => setTimeout(resolve, 20));
    const written = kit.writeSaveThrottled(g.p, 'a', 5).ok;
    const [latest, earlier] = kit.listSaves(g.p);
    return [written, latest.timestamp < earlier.timestamp, kit.readSaveLatest(game().p).slot];
  },
  [true, true, 'a'],
);

gives(
  'adoptSave fills an empty slot once',
  () => {
    const g = game({ migrate: (gold) => ({ gold }) });
    const adopt = (data) => kit.adoptSave(g.p, 'old', data, 0, 1234);
    return [adopt(NaN).reason, adopt(5), adopt(6), kit.peekSave(g.p, 'old').data, kit.listSaves(g.p)[0].timestamp, kit.deleteSave(g.p, 'old'), adopt(5)];
  },
  ['serialize_error', { ok: true, adopted: true }, { ok: true, adopted: false }, { gold: 5 }, 1234, true, { ok: true, adopted: false }],
);

gives(
  "zx-kit's saves are adopted, signed ones too, and one that is not guards its slot",
  () => {
    const entry = (timestamp, data, secret) => {
      const signed = `1|${timestamp}|${JSON.stringify(data)}|${secret}`;
      const hash = signed.split('').reduce((sum, unit) => Math.imul(sum ^ unit.charCodeAt(0), 16777619) >>> 0, 2166136261);
      return JSON.stringify({ version: 1, timestamp, data, sig: hash.toString(16).padStart(8, '0') });
    };
    const state = { level: 2, note: '勇者🐉\ud800\u2028' };
    const entries = { old: entry(1, {}, 'sé'), 'new: 2': entry(2, state, 'sé'), cheat: entry(0, {}, 'guess'), torn: '{"vers', hiscore: '[]' };
    for (const [slot, text] of Object.entries(entries)) localStorage.setItem(`zxkit:cave:${slot}`, text);
    localStorage.setItem('zxkit:cave2:other', entry(3, {}, 'sé'));

    let g = game({ secret: 'sé' });
    const results = [g.heard.toSorted(), kit.listSaves(g.p).map((info) => info.name), kit.readSaveLatest(g.p), g.state.note === state.note];
    results.push(['cheat', 'torn'].map((slot) => [kit.readSave(g.p, slot).reason, g.save(1, slot).reason, kit.exportSave(g.p, slot).ok]));
    results.push(kit.replaceSave(g.p, 'cheat').ok, kit.deleteSave(g.p, 'torn'), kit.deleteSave(g.p, 'old'));
    g = game({ secret: 'sé' });
    const untouched = Object.entries(entries).every(([slot, text]) => localStorage.getItem(`zxkit:cave:${slot}`) === text);
    return [...results, kit.listSaves(g.p).map((info) => info.name), g.heard, untouched];
  },
  [
    [['cheat', 'tampered'], ['torn', 'parse_error']],
    ['new: 2', 'old', 'cheat', 'torn'],
    { ok: true, slot: 'new: 2', skipped: ['torn'] },
    true,
    [['tampered', 'guarded', true], ['parse_error', 'guarded', true]],
    ...[true, true, true, ['cheat', 'new: 2'], [], true],
  ],
);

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
