// The tarball with no browser: in Node, in vitest and under the type checker.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { root } from '../harness.js';
import { npmProject, recipe, writeFiles } from './install.js';

const folder = npmProject({ after });
symlinkSync(join(root, 'node_modules/vitest'), join(folder, 'node_modules/vitest'));

/** Runs Node, which must exit by itself and warn of nothing. */
function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8', timeout: 120_000 });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' }, stdout + stderr);
  return stdout.trim();
}

/** Runs a script that has `kit`, and `game()` on a store in a file. It returns what the script logged. */
function play(script, file = 'unused.json') {
  writeFiles(folder, {
    'play.js': `
      import assert from 'node:assert/strict';
      import { existsSync, readFileSync, writeFileSync } from 'node:fs';
      import * as kit from 'savekit';
      const items = existsSync('${file}') ? JSON.parse(readFileSync('${file}')) : {};
      const keep = () => '${file}' === 'unused.json' || writeFileSync('${file}', JSON.stringify(items));
      const storage = {
        get length() { return Object.keys(items).length; },
        key: (i) => Object.keys(items)[i],
        getItem: (key) => items[key] ?? null,
        setItem(key, value) { items[key] = value; keep(); },
        removeItem(key) { delete items[key]; keep(); },
      };
      let level = 0;
      const heard = [];
      const game = (config) => kit.createSaveProfile({
        key: 'cave', version: 1, storage, serialize: () => level, deserialize: (data) => (level = data), onError: (_, error) => heard.push(error.reason), ...config,
      });
      assert.deepEqual(await kit.init(), { ok: true });
      ${script}`,
  });
  return node('--expose-gc', 'play.js');
}

test('case: Node saves and loads, and however it exits, a deferred save is stored', () => {
  const start = 'const p = game(); kit.readSaveLatest(p); console.log(level); const save = () => (level++, kit.writeSaveDeferred(p));';
  const endings = ['save();', 'save(); process.exit();', `process.on('exit', save);`, `save(); process.on('uncaughtException', () => process.exit()); throw 1;`, ''];
  assert.deepEqual(endings.map((ending) => play(start + ending, 'saves.json')), ['0', '1', '2', '3', '4']);
});

test('a save that keeps failing is reported, and does not keep Node running', () => {
  const script = `
    const p = game();
    storage.setItem = () => { throw new DOMException('', 'QuotaExceededError'); };
    kit.writeSaveDeferred(p);
    process.on('exit', () => console.log(heard.join()));`;
  assert.equal(play(script), 'quota');
});

test('case: a mock localStorage with length and key(i) works, and one that cannot list says so', () => {
  play(`
    const p = game({ storage: undefined });
    assert.equal(kit.storageStatus(p), 'blocked');
    globalThis.localStorage = storage;
    assert.deepEqual([kit.writeSave(p, 'a'), kit.readSaveLatest(game({ storage: undefined }))], [{ ok: true }, { ok: true, slot: 'a' }]);
    delete storage.key;
    assert.equal(kit.readSaveLatest(p).reason, 'disabled');`);
});

test('a store that misbehaves gets an error, and savekit runs on', () => {
  play(`
    assert.throws(() => game({ storage: new Map() }), /config.storage must be shaped like localStorage/);
    const p = game();
    const { setItem } = storage;
    storage.setItem = async () => {};
    assert.match(kit.writeSave(p).error.message, /not give a promise/);
    const inner = new Set();
    storage.setItem = (...args) => (inner.add(kit.readSave(p).reason).add(kit.closeSaveProfile(p).reason), setItem(...args));
    assert.deepEqual([kit.writeSave(p), [...inner]], [{ ok: true }, ['invalid_call']]);

    storage.setItem = () => { throw new DOMException('', 'QuotaExceededError'); };
    kit.writeSaveDeferred(p);
    assert.equal(kit.closeSaveProfile(p).reason, 'quota');`);
});

test('closed profiles are freed', () => {
  play(`
    globalThis.localStorage = new kit.MemoryStorage();
    for (const own of [true, false]) {
      const configs = [];
      for (let i = 0; i < 200; i++) {
        level = String(i).repeat(50_000);
        const p = game({ storage: own ? new kit.MemoryStorage() : undefined });
        configs.push(new WeakRef(p.config));
        assert.ok(kit.writeSaveDeferred(p).ok && kit.closeSaveProfile(p).ok);
        await new Promise(setImmediate);
      }
      gc();
      // Go lets go of the last few only at its next collection.
      assert.ok(configs.filter((config) => config.deref()).length < 100);
    }`);
});

test('case: the recipe for unit tests passes in vitest, with jsdom and without', () => {
  writeFiles(folder, {
    'saves.test.js': recipe('saves.test.js'),
    'jsdom.test.js': `// @vitest-environment jsdom
      ${recipe('saves.test.js')}
      import { vi } from 'vitest';
      import { importSave, exportSave, flushSaves, peekSave, writeSaveDeferred, writeSaveThrottled } from 'savekit';
      const profile = (state) => createSaveProfile({ key: 'big', version: 1, noBackups: true, serialize: () => state, deserialize() {} });

      test("jsdom's localStorage takes states and codes of any size", () => {
        const text = Array.from({ length: 450_000 }, () => Math.random().toString(36).slice(2, 8)).join('');
        const p = profile(text);
        expect([writeSave(p), localStorage.length > 0]).toEqual([{ ok: true }, true]);
        expect(importSave(p, 'default', exportSave(p).code)).toEqual({ ok: true });
        expect(peekSave(p).data === text).toBe(true);
      }, 60_000);

      test('the throttle follows fake timers, and ignores a faked Date', () => {
        localStorage.clear();
        vi.useFakeTimers();
        const p = profile(1);
        const write = () => writeSaveThrottled(p, 'a', 5000).ok;
        const results = [write(), (vi.setSystemTime(Date.now() + 9000), write()), (vi.advanceTimersByTime(5001), write())];
        vi.useRealTimers();
        expect(results).toEqual([true, false, true]);
      });

      test('deferred writes go on after a switch to fake timers, and back', async () => {
        localStorage.clear();
        const p = profile(1);
        const isStored = (slot) => \`savekit:big:big.\${slot}.save\` in localStorage;
        writeSaveDeferred(p, 'a');
        await vi.waitUntil(() => isStored('a'), 20_000);
        vi.useFakeTimers();
        writeSaveDeferred(p, 'b');
        vi.advanceTimersByTime(250);
        expect(isStored('b')).toBe(true);
        writeSaveDeferred(p, 'c');
        flushSaves(p);
        vi.useRealTimers();
        writeSaveDeferred(p, 'd');
        await vi.waitUntil(() => isStored('d'), 20_000);
      }, 60_000);`,
  });
  assert.match(node('node_modules/vitest/vitest.mjs', 'run', '--no-color'), /Tests +5 passed/);
});

test("case: strict TypeScript accepts the reference's example, and rejects what the module would refuse", () => {
  writeFiles(folder, {
    'example.ts': readFileSync(join(folder, 'node_modules/savekit/README.md'), 'utf8').match(/^```js\n(.*?)^```/ms)[1],
    'types.ts': `
      import { createSaveProfile, writeSave, peekSave, MemoryStorage, type SaveProfileConfig } from 'savekit';
      const game = { key: 'k', version: 1, serialize: () => ({ level: 1 }), deserialize() {} };
      const saving = { key: 'k', version: 1, deserialize() {} };

      type Json = null | number | string | Json[] | { [key: string]: Json };
      interface Room { id: number & { brand: 'id' }; exits: Room[]; parent?: Room; at: readonly [number, number]; seen: Date; notes: Record<string, unknown> }
      class Hero { private hp = 1; heal() { this.hp++; } }
      class Bag extends Set<string> { toJSON() { return [...this]; } }
      declare const fine: { json: Json; room: Room; hero: Hero; bag: Bag; any: any; mode: 'a' | 'b' };
      const peeked = peekSave(createSaveProfile({ ...saving, serialize: () => fine, storage: new MemoryStorage() }));
      if (peeked.ok) peeked.data satisfies typeof fine;
      createSaveProfile<Json>({ ...saving, serialize: () => fine.json, storage: localStorage });
      createSaveProfile<Hero>({ ...saving, serialize: () => new Hero() });
      createSaveProfile<unknown>({ ...game, migrate: (data: unknown) => data, onError: async (slot: string, error: unknown) => {} });
      createSaveProfile({ ...saving, serialize: () => JSON.parse('1'), deserialize: (data) => (fine.any = data) });
      createSaveProfile({ ...game, deserialize: (data) => Object.assign(fine, { level: data.level + 1 }) });
      const wrapper = <T,>(config: SaveProfileConfig<T>) => writeSave(createSaveProfile(config));

      ${[
        'writeSave(createSaveProfile(game)).reason',
        'createSaveProfile({ ...game, deserialize(data: string) {} })',
        'createSaveProfile({ ...game, async deserialize() {} })',
        'createSaveProfile({ ...game, migrate: async () => ({ level: 1 }) })',
        'createSaveProfile({ ...game, summary: async () => ({}) })',
        'createSaveProfile({ ...game, storage: { length: 0, key: () => null, getItem: () => null, async setItem() {}, removeItem() {} } })',
        ...['async () => 1', '() => new Set([1])', '() => ({ rooms: [{ loot: new Map<string, number>() }] })', '() => [1n]', '() => ({ tiles: new Uint8Array(1) })'].map(
          (serialize) => `createSaveProfile({ ...saving, serialize: ${serialize} })`,
        ),
        'createSaveProfile<{ seen?: Set<string> }>({ ...saving, serialize: () => ({ seen: new Set<string>() }) })',
      ].map((mistake) => `// @ts-expect-error\n${mistake};`).join('\n')}`,
  });
  node(join(root, 'node_modules/typescript/bin/tsc'), '--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'example.ts', 'types.ts');
});

test("checking a state leaves the game's arrays of numbers in V8's quick form", () => {
  const forms = play(`
    (await import('node:v8')).setFlagsFromString('--allow-natives-syntax');
    const numbers = (divisor) => JSON.parse(JSON.stringify(Array.from({ length: 100_000 }, (_, i) => i / divisor)));
    level = { things: Array.from({ length: 5000 }, () => [{}]), tiles: numbers(1), heights: numbers(8) };
    const p = game();
    for (let i = 0; i < 30; i++) assert.ok(kit.writeSaveDeferred(p).ok);
    console.log(eval('[%HasSmiElements(level.tiles), %HasDoubleElements(level.heights)]').join());`);
  assert.equal(forms, 'true,true');
});
