// The part of the benchmark that runs in the page. browser.js calls its exports.
import * as savekit from '../web/savekit.js';

/** @type {{ compressToUTF16(text: string): string }} */
const lzString = Reflect.get(globalThis, 'LZString');
/** @type {typeof import('idb-keyval')} */
const idbKeyval = Reflect.get(globalThis, 'idbKeyval');

/** @typedef {{ tick: number }} State */
/** @typedef {{ run: () => unknown, after?: () => unknown }} Contender */

/** @type {<R extends { ok: boolean }>(result: R) => Extract<R, { ok: true }>} */
function must(result) {
  if (!result.ok) throw new Error(`an operation failed: ${Reflect.get(result, 'error')}`);
  return /** @type {any} */ (result);
}

/**
 * Works as medians in calls.go does. A promise is timed until it settles.
 * @param {number} atLeast
 * @param {Record<string, Contender>} contenders
 */
async function medians(atLeast, contenders) {
  const timed = Object.entries(contenders).map(([name, contender]) => ({ name, ...contender, times: /** @type {number[]} */ ([]) }));
  for (let round = 0, began = performance.now(); round < 10 || performance.now() - began < atLeast; round++) {
    for (const waiting = [...timed]; waiting.length > 0; ) {
      const [{ run, after, times }] = waiting.splice(Math.random() * waiting.length, 1);
      await new Promise((resolve) => setTimeout(resolve, 1));
      const start = performance.now();
      const result = run();
      if (result instanceof Promise) await result;
      times.push(performance.now() - start);
      after?.();
    }
  }
  /** @param {number[]} warm */
  const median = (warm) => warm.sort((a, b) => a - b)[warm.length >> 1];
  return Object.fromEntries(timed.map(({ name, times }) => [name, median(times.slice(times.length / 3))]));
}

/** Returns how long init takes, once the module is downloaded. */
async function start() {
  const bytes = await (await fetch('/web/savekit.wasm')).arrayBuffer();
  const began = performance.now();
  must(await savekit.init(bytes));
  return performance.now() - began;
}

/** @param {State} state */
const advanced = (state) => (state.tick++, state);
/** @param {State} state */
const bareWrite = (state) => localStorage.setItem('bare', JSON.stringify(advanced(state)));
/** @param {State} state */
const open = (state) =>
  savekit.createSaveProfile({
    key: 'bench',
    version: 1,
    serialize: () => advanced(state),
    deserialize() {},
    summary: () => ({ place: 'Old gate', tick: String(state.tick) }),
    onError: (_, error) => reportError(error),
  });

/**
 * Times the calls that have a baseline.
 * @param {string} json
 */
export async function timeCalls(json) {
  await start();
  const state = JSON.parse(json);
  const p = open(state);
  const write = { run: () => must(savekit.writeSave(p, 'a')) };
  return {
    ...(await medians(1000, {
      bareWrite: { run: () => bareWrite(state) },
      writeSaveDeferred: { run: () => must(savekit.writeSaveDeferred(p, 'a')), after: () => must(savekit.flushSaves(p)) },
      writeSave: write,
    })),
    ...(await medians(500, {
      lzString: { run: () => localStorage.setItem('lz', lzString.compressToUTF16(JSON.stringify(advanced(state)))) },
      writeSaveBesideLz: write,
    })),
    ...(await medians(500, {
      bareRead: { run: () => JSON.parse(String(localStorage.getItem('bare'))) },
      readSave: { run: () => must(savekit.readSave(p, 'a')) },
    })),
  };
}

/**
 * Times every other operation, among 5 slots.
 * @param {string} json
 */
export async function timeOthers(json) {
  const times = { init: await start() };
  const state = JSON.parse(json);
  const p = open(state);
  for (const slot of 'aabcde') must(savekit.writeSave(p, slot));
  const [{ code }, { code: all }, names] = [must(savekit.exportSave(p, 'a')), must(savekit.exportAllSaves(p)), ['d', 'f']];
  const picture = String.fromCharCode(...crypto.getRandomValues(new Uint8Array((64 << 10) - 4)));
  const album = savekit.createSaveProfile({ key: 'album', version: 1, serialize: () => 0, deserialize() {}, thumbnail: () => `data:image/png;base64,${btoa(`\x89PNG${picture}`)}` });
  for (let slot = 0; slot < 20; slot++) must(savekit.writeSave(album, String(slot)));
  for (const [name, run] of Object.entries({
    readSaveLatest: () => must(savekit.readSaveLatest(p)),
    peekSave: () => must(savekit.peekSave(p, 'a')),
    saveExists: () => savekit.saveExists(p, 'a'),
    listSaves: () => savekit.listSaves(p),
    listBackups: () => savekit.listBackups(p, 'a'),
    'writeSaveThrottled, skipped': () => savekit.writeSaveThrottled(p, 'a', 3_600_000),
    exportSave: () => must(savekit.exportSave(p, 'a')),
    importSave: () => must(savekit.importSave(p, 'b', code)),
    replaceSave: () => must(savekit.replaceSave(p, 'b')),
    copySave: () => must(savekit.copySave(p, 'a', 'c')),
    renameSave: () => must(savekit.renameSave(p, names.reverse()[1], names[0])),
    exportAllSaves: () => must(savekit.exportAllSaves(p)),
    importAllSaves: () => must(savekit.importAllSaves(p, all)),
    exportState: () => must(savekit.exportState(p)),
    peekCode: () => must(savekit.peekCode(p, code)),
    'listSaves, 20 thumbnails of 64 KiB': () => savekit.listSaves(album),
    createSaveProfile: () => open(state),
    "idb-keyval's set, awaited": () => idbKeyval.set('bare', advanced(state)),
    "idb-keyval's get, awaited": () => idbKeyval.get('bare'),
  })) {
    Object.assign(times, await medians(150, { [name]: { run } }));
  }
  return times;
}

/**
 * Runs the Go benchmark, and returns what it printed.
 * @param {string[]} flags
 */
export async function runGo(flags) {
  const go = new (Reflect.get(globalThis, 'Go'))();
  let [printed, status] = ['', 0];
  console.log = (line) => (printed += `${line}\n`);
  go.argv.push(...flags);
  go.exit = (/** @type {number} */ code) => (status = code);
  const bytes = await (await fetch('/.bin/bench.wasm')).arrayBuffer();
  await go.run((await WebAssembly.instantiate(bytes, go.importObject)).instance);
  if (status !== 0) throw new Error(printed);
  return printed;
}

// What follows is the frame loop. frames.js reads its marks from the browser's trace.

/** @type {() => unknown} */
let save;
let stored = false;

/** Notices when a save reaches localStorage. Shorter values are bookkeeping. */
function watchStorage() {
  const { setItem } = Storage.prototype;
  Storage.prototype.setItem = function (key, value) {
    setItem.call(this, key, value);
    stored ||= value.length > 500;
  };
}

/** @param {string[]} flags */
export async function prepareGo(flags) {
  watchStorage();
  save = await new Promise((offer, fail) => {
    Object.assign(globalThis, { offer });
    runGo(flags).catch((error) => (fail(error), reportError(error)));
  });
}

/** @type {(way: string, json: string) => Promise<void>} */
export async function prepareJavaScript(way, json) {
  watchStorage();
  const state = JSON.parse(json);
  if (way === 'bare') {
    save = () => bareWrite(state);
  } else if (way === 'idb-keyval') {
    await idbKeyval.get('bare'); // This opens the database, as a game's first load would.
    save = () => idbKeyval.set('bare', advanced(state)).then(() => (stored = true));
  } else {
    await start();
    const p = open(state);
    save = () => must(savekit.writeSaveDeferred(p, 'a'));
  }
}

/**
 * Saves again and again from an otherwise empty frame loop, at least `gap` frames apart. Each save is left to
 * land by itself. Returns the longest that one took to do so, in milliseconds.
 * @type {(saves: number, gap: number) => Promise<number>}
 */
export async function runFrames(saves, gap) {
  const AFTERMATH = 5; // Frames for what follows a save, such as IndexedDB's events.
  const frame = (mark = 'frame') => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.mark(mark))));
  let slowest = 0;
  for (let i = 0; i < 10; i++) await frame();
  for (let i = 0; i < saves; i++) {
    await frame('save'); // What follows an await is still in the frame's task.
    const began = performance.now();
    stored = false;
    save();
    let frames = 1;
    for (; !stored; frames++) {
      if (performance.now() - began > 10_000) throw new Error('a save was not stored in ten seconds');
      await frame();
    }
    slowest = Math.max(slowest, performance.now() - began);
    for (let left = Math.max(AFTERMATH, gap - frames); left > 0; left--) await frame();
  }
  return slowest;
}
