import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildWasm } from '../harness.js';
import { pageTest } from '../pages.js';
import { counter, countsVisits, page } from './counter.js';
import { npmProject, run, writeFiles } from './install.js';

const OTHER_GO = { GOTOOLCHAIN: 'go1.27.3' };

pageTest('the tarball works beside a page, with no bundler, under a strict policy', async (context) => {
  const folder = npmProject(context.t, { 'index.html': page('game.js'), 'game.js': counter('./node_modules/savekit/savekit.js') });
  assert.deepEqual(readdirSync(join(folder, 'node_modules/savekit')).sort(), [
    ...['LICENSE', 'README.md', 'package.json', 'savekit-loader.js', 'savekit-state.js', 'savekit-storage.js', 'savekit.d.ts', 'savekit.js'],
    ...['savekit.wasm', 'savekit.wasm.LICENSE', 'wasm_exec.LICENSE', 'wasm_exec.js'],
  ]);
  await countsVisits(context, folder, '/');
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
    savekit: `const started = await init();`,
  };
  for (const order of ['load start savekit', 'load savekit start', 'savekit load start']) {
    const check = `if (Go !== theirs || double(21) !== 42) throw new Error('the other program was disturbed');`;
    const script = counter('./node_modules/savekit/savekit.js').replace(steps.savekit, order.replace(/\w+/g, (step) => steps[step]) + check);
    writeFiles(folder, { 'index.html': page('game.js'), 'game.js': script });
    await countsVisits(context, folder, '/');
  }
});
