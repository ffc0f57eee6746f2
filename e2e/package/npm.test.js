import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildWasm, root, serve } from '../harness.js';
import { pageTest } from '../pages.js';
import { npmProject, run, writeFiles } from './install.js';

const STRICT = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const OTHER_GO = { GOTOOLCHAIN: 'go1.27.3' };

const page = (script) => `<!doctype html><title>loading</title><script type="module" src="${script}"></script>`;
const counter = (from) => `
  import { init, createSaveProfile, readSave, writeSave } from '${from}';
  let state = { visits: 0 };
  const p = createSaveProfile({ key: 'cave', version: 1, serialize: () => state, deserialize: (data) => { state = data; } });
  await init();
  readSave(p);
  state.visits++;
  const result = writeSave(p);
  document.title = result.ok ? 'visit ' + state.visits : result.reason;
`;

async function countsVisits({ t, open }, folder, path) {
  const server = await serve(folder, STRICT);
  t.after(server.close);
  const tab = await open(server.url + path);
  for (const visit of [1, 2]) {
    await tab.waitForFunction(() => document.title !== 'loading');
    assert.equal(await tab.title(), `visit ${visit}`);
    await tab.reload();
  }
}

pageTest('the tarball works beside a page, with no bundler, under a strict policy', async (context) => {
  const folder = npmProject(context.t, { 'index.html': page('game.js'), 'game.js': counter('./node_modules/savekit/savekit.js') });
  assert.deepEqual(readdirSync(join(folder, 'node_modules/savekit')).sort(), [
    ...['LICENSE', 'README.md', 'package.json', 'savekit.d.ts', 'savekit.js'],
    ...['savekit.wasm', 'savekit.wasm.LICENSE', 'wasm_exec.LICENSE', 'wasm_exec.js'],
  ]);
  await countsVisits(context, folder, '/');
});

pageTest('it type-checks, and works in a Vite build under a sub-path', async (context) => {
  const mistakes = `
    // @ts-expect-error: a result must be checked first
    result.reason;
    // @ts-expect-error: the two callbacks must agree
    () => createSaveProfile({ key: 'k', version: 1, serialize: () => 1, deserialize(data: string) {} });
  `;
  const folder = npmProject(context.t, { 'index.html': page('game.ts'), 'game.ts': counter('savekit') + mistakes });
  const tool = (name, ...args) => run(folder, {}, join(root, 'node_modules/.bin', name), ...args);
  tool('tsc', '--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'game.ts');
  tool('vite', 'build', '--base', '/games/cave/', '--outDir', 'site/games/cave');
  await countsVisits(context, join(folder, 'site'), '/games/cave/');
});

pageTest("it shares a page with another Go version's program, whichever loads first", async (context) => {
  const other = `package main
    import "syscall/js"
    func main() {
      js.Global().Set("double", js.FuncOf(func(_ js.Value, args []js.Value) any { return 2 * args[0].Int() }))
      select {}
    }`;
  const folder = npmProject(context.t, { 'other/main.go': other, 'other/go.mod': 'module other\ngo 1.26\n' });
  buildWasm('.', '../other.wasm', { cwd: join(folder, 'other'), env: OTHER_GO });
  const theirs = join(run(folder, OTHER_GO, 'go', 'env', 'GOROOT').trim(), 'lib/wasm/wasm_exec.js');
  // That version's script happens to be the same as ours. Renaming its imports makes the two as
  // incompatible as others have been, so that any mix-up fails.
  const renamed = (file) => Buffer.from(readFileSync(file, 'latin1').replaceAll('gojs', 'ojsg'), 'latin1');
  writeFiles(folder, { 'their_exec.js': renamed(theirs), 'other.wasm': renamed(join(folder, 'other.wasm')) });

  const steps = {
    load: `await import('./their_exec.js'); const theirs = Go;`,
    start: `const go = new Go(); go.run((await WebAssembly.instantiateStreaming(fetch('other.wasm'), go.importObject)).instance);`,
    savekit: `await init();`,
  };
  for (const order of ['load start savekit', 'load savekit start', 'savekit load start']) {
    const check = `if (Go !== theirs || double(21) !== 42) throw new Error('the other program was disturbed');`;
    const script = counter('./node_modules/savekit/savekit.js').replace(steps.savekit, order.replace(/\w+/g, (step) => steps[step]) + check);
    writeFiles(folder, { 'index.html': page('game.js'), 'game.js': script });
    await countsVisits(context, folder, '/');
  }
});
