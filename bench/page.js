// The JavaScript benchmark. It runs in the page, and follows the Go one's method.
import * as savekit from '../web/savekit.js';

/** @type {{ compressToUTF16(text: string): string }} */
const lzString = Reflect.get(globalThis, 'LZString');
const SLOTS = 20;

/** @typedef {{ run: () => unknown, after?: () => unknown }} Contender */

/** @param {Contender[]} contenders */
async function medians(...contenders) {
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  const began = performance.now();
  /** @type {(rounds: number, spent: number) => boolean} */
  const enough = (rounds, spent) => rounds >= 400 || (rounds >= 60 && spent > 1000) || (rounds >= 4 && spent > 4000);
  while (!enough(times[0].length, performance.now() - began)) {
    for (const [i, { run, after }] of contenders.entries()) {
      await new Promise((resolve) => setTimeout(resolve, 1));
      const start = performance.now();
      run();
      times[i].push(performance.now() - start);
      after?.();
    }
  }
  return times.map((all) => all.slice(all.length >> 1).sort((a, b) => a - b)[all.length >> 2]);
}

/** @type {<R extends { ok: boolean }>(result: R) => Extract<R, { ok: true }>} */
function must(result) {
  if (!result.ok) throw new Error(`an operation failed: ${Reflect.get(result, 'error')}`);
  return /** @type {any} */ (result);
}

/** @param {number} time */
const ms = (time) => `${Number(time.toPrecision(3))} ms`;
/** @type {(ours: number, bare: number) => string} */
const cost = (ours, bare) => `${(ours / bare).toFixed(1)}× (${ms(ours)})`;

/** @param {{ tick: number }} state */
const open = (state) =>
  savekit.createSaveProfile({
    key: 'bench',
    version: 1,
    serialize: () => (state.tick++, state),
    deserialize() {},
    summary: () => ({ place: 'Old gate', tick: String(state.tick) }),
  });

export async function start() {
  const bytes = await (await fetch('../web/savekit.wasm')).arrayBuffer();
  const began = performance.now();
  must(/** @type {{ ok: true }} */ (await savekit.init(bytes)));
  return `init takes ${ms(performance.now() - began)}, once the module is downloaded.`;
}

/** @param {{ name: string, state: { tick: number } }} shape */
export async function compare({ name, state }) {
  localStorage.clear();
  const p = open(state);
  const text = () => (state.tick++, JSON.stringify(state));
  const bareRead = () => JSON.parse(String(localStorage.getItem('bare')));
  const write = { run: () => must(savekit.writeSave(p, 'a')) };

  const writes = await medians({ run: () => localStorage.setItem('bare', text()) }, write, {
    run: () => must(savekit.writeSaveDeferred(p, 'a')),
    after: () => must(savekit.flushSaves(p)),
  });
  const lz = await medians({ run: () => localStorage.setItem('lz', lzString.compressToUTF16(text())) }, write);
  const reads = await medians({ run: bareRead }, { run: () => must(savekit.readSave(p, 'a')) });
  const units = text().length / String(localStorage.getItem('savekit:bench:bench.a.save')).length;

  localStorage.removeItem('lz');
  savekit.deleteSave(p, 'a');
  const names = Array.from({ length: SLOTS }, (_, i) => String(i)).filter((slot) => savekit.writeSave(p, slot).ok);
  const lists = await medians({ run: () => names.forEach(bareRead) }, { run: () => savekit.listSaves(p) });

  const cells = [name, cost(writes[1], writes[0]), cost(writes[2], writes[0]), cost(reads[1], reads[0])];
  cells.push(`${(lz[0] / lz[1]).toFixed(1)}×`, `${(lists[0] / lists[1]).toFixed(1)}× (${ms(lists[1])})`, `${units.toFixed(1)}×`);
  return `| ${cells.join(' | ')} |`;
}

/**
 * Times every other operation, among 5 slots.
 * @param {{ state: { tick: number } }} shape
 */
export async function timeTheRest({ state }) {
  localStorage.clear();
  const p = open(state);
  for (const slot of 'aabcde') must(savekit.writeSave(p, slot));
  const { code } = must(savekit.exportSave(p, 'a'));
  /** @type {Record<string, string>} */
  const times = {};
  for (const [name, run] of Object.entries({
    createSaveProfile: () => open(state),
    readSaveLatest: () => must(savekit.readSaveLatest(p)),
    peekSave: () => must(savekit.peekSave(p, 'a')),
    saveExists: () => savekit.saveExists(p, 'a'),
    listBackups: () => savekit.listBackups(p, 'a'),
    'writeSaveThrottled, skipped': () => savekit.writeSaveThrottled(p, 'a', 3_600_000),
    exportSave: () => must(savekit.exportSave(p, 'a')),
    importSave: () => must(savekit.importSave(p, 'b', code)),
    replaceSave: () => must(savekit.replaceSave(p, 'b')),
  })) {
    times[name] = ms((await medians({ run }))[0]);
  }
  return times;
}
