// Bad states, arguments and callbacks: each gets a clear answer, and savekit runs on.
import assert from 'node:assert/strict';
import { gives, pageTest } from './pages.js';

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
  'what JSON would leave off an array is named, and a cycle is found on its first round',
  () => {
    const g = game();
    const write = (bag) => ((g.state = { bag }), kit.writeSave(g.p).error?.message.match(/state\S+/)[0] ?? kit.peekSave(g.p).data.bag);
    const Purse = (0, eval)('(class extends Array{#gold=3;spend(){this.#gold--}})');
    const ring = { before: { toJSON: () => rounds++ } };
    let rounds = 0;
    ring.self = ring;
    const bags = [Object.assign([], { sword: 1 }), Object.assign([], { 1: 'floor', [-1]: 'wall' }), new Purse(), ring];
    return [...bags.map(write), rounds, write(Object.assign([], { 1: 2 })), write(class extends Array {}.of(1))];
  },
  ['state.bag.sword', 'state.bag.-1', 'state.bag.#gold', 'state.bag.self', 1, [null, 2], [1]],
);

gives(
  'an async summary is left out, and told',
  () => {
    const g = game({ summary: async () => ({ level: '1' }) });
    return [g.save(1).ok, g.heard.length];
  },
  [true, 1],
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
  while (errors.length === 0) await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 20)));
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
