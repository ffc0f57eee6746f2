// Times a game's start, from init() to a usable profile, by what IndexedDB holds.
import { launch, root, serve } from '../e2e/harness.js';

const STARTS = 7;

/** @typedef {{ key: string, size: number, slots: number, saves: number }} Saves */
/** @type {Record<string, { own: Saves, other?: Saves, otherPage?: string, noDatabase?: boolean, early?: boolean }>} */
const cases = {
  'A 1 KB save, and no IndexedDB': { own: { key: 'own', size: 1e3, slots: 1, saves: 1 }, noDatabase: true },
  'A 1 KB save': { own: { key: 'own', size: 1e3, slots: 1, saves: 1 } },
  'Three 100 KB saves, with ten kept backups each': { own: { key: 'own', size: 1e5, slots: 3, saves: 11 } },
  'A 1 MB save': { own: { key: 'own', size: 1e6, slots: 1, saves: 1 } },
  'A 30 MB save': { own: { key: 'own', size: 3e7, slots: 1, saves: 1 } },
  "A 1 KB save, and another page's 50 MB": {
    own: { key: 'own', size: 1e3, slots: 1, saves: 1 },
    other: { key: 'other', size: 1e7, slots: 5, saves: 1 },
    otherPage: '/blank/other',
  },
  'The same at one path, with the profile made before `init()`': {
    own: { key: 'own', size: 1e3, slots: 1, saves: 1 },
    other: { key: 'other', size: 1e7, slots: 5, saves: 1 },
    otherPage: '/blank',
    early: true,
  },
  'The same at one path, with the profile made after': {
    own: { key: 'own', size: 1e3, slots: 1, saves: 1 },
    other: { key: 'other', size: 1e7, slots: 5, saves: 1 },
    otherPage: '/blank',
  },
};

/** @type {(url: string, saves: Saves) => Promise<number>} Runs in a page, and times the last commit. The states do not compress. */
async function store(url, { key, size, slots, saves }) {
  const kit = await import(url);
  const piece = () => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(750))));
  const p = kit.createSaveProfile({ key, version: 1, serialize: () => Array.from({ length: size / 1000 }, piece), deserialize() {} });
  await kit.init();
  let returned = 0;
  for (let i = 0; i < slots * saves; i++) {
    const { ok } = kit.replaceSave(p, `${i % slots}`);
    returned = performance.now();
    if (!ok || !(await kit.whenStored(p)).ok) throw new Error('a save failed');
  }
  return performance.now() - returned;
}

/** @type {(url: string, noDatabase?: boolean, early?: boolean) => Promise<number>} Runs in a page. */
async function start(url, noDatabase, early) {
  const kit = await import(url);
  const module = await (await fetch(url.replace(/js$/, 'wasm'))).arrayBuffer();
  if (noDatabase) Object.defineProperty(globalThis, 'indexedDB', { value: undefined });
  const began = performance.now();
  const make = () => kit.createSaveProfile({ key: 'own', version: 1, serialize: () => 0, deserialize() {} });
  let p = early ? make() : undefined;
  await kit.init(module);
  p ??= make();
  if (!kit.saveExists(p, '0')) throw new Error('the save is missing');
  return performance.now() - began;
}

/** Returns a Markdown table. */
export async function timeStarts() {
  const [server, browser] = [await serve(root), await launch()];
  const url = `${server.url}/web/savekit.js`;
  const lines = ['| The origin holds | From `init()` to a usable profile | From the last save to its commit |', '|---|---|---|'];
  try {
    for (const [name, { own, other, otherPage, noDatabase, early }] of Object.entries(cases)) {
      // The default context is the one that is on disk.
      const page = await browser.newPage();
      await (await page.createCDPSession()).send('Storage.clearDataForOrigin', { origin: server.url, storageTypes: 'local_storage,indexeddb' });
      if (other) await page.goto(server.url + otherPage).then(() => page.evaluate(store, url, other));
      const commit = await page.goto(`${server.url}/blank`).then(() => page.evaluate(store, url, own));
      const times = [];
      while (times.length < STARTS) times.push(await page.reload().then(() => page.evaluate(start, url, noDatabase, early)));
      lines.push(`| ${name} | ${times.sort((a, b) => a - b)[STARTS >> 1].toFixed()} ms | ${commit.toFixed()} ms |`);
      await page.close();
    }
  } finally {
    await browser.close().finally(server.close);
  }
  return lines.join('\n');
}
