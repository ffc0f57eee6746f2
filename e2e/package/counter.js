// A game that counts its visits in the page's title.
import assert from 'node:assert/strict';
import { serve } from '../harness.js';

const STRICT = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

export const page = (script, type = 'module') => `<!doctype html><title>loading</title><script type="${type}" src="${script}"></script>`;

export const counter = (from) => `
  import { init, createSaveProfile, readSave, writeSave } from '${from}';
  let state = { visits: 0 };
  const p = createSaveProfile({ key: 'cave', version: 1, serialize: () => state, deserialize: (data) => { state = data; } });
  (async () => {
    const started = await init();
    readSave(p);
    state.visits++;
    const result = writeSave(p);
    document.title = result.ok ? 'visit ' + state.visits : String(started.error ?? result.error);
  })();
`;

export async function titleOf(tab) {
  await tab.waitForFunction(() => document.title !== 'loading');
  return tab.title();
}

export async function countsVisitsAt({ open }, url) {
  const tab = await open(url);
  assert.equal(await titleOf(tab), 'visit 1');
  await tab.reload();
  assert.equal(await titleOf(tab), 'visit 2');
  await tab.close();
}

/** Serves a folder under a strict policy, and checks the game in it. */
export async function countsVisits(context, folder, path) {
  const server = await serve(folder, STRICT);
  context.t.after(server.close);
  await countsVisitsAt(context, server.url + path);
}
