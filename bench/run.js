// Prints every benchmark as Markdown: node bench/run.js [native] [chrome] [js]
// SEED chooses other states of the same shapes, and ONLY picks some by a pattern.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { gzipSync } from 'node:zlib';
import { buildWasm, launch, root, serve } from '../e2e/harness.js';

const parts = process.argv.length > 2 ? process.argv.slice(2) : ['native', 'chrome', 'js'];
const flags = [`-seed=${process.env.SEED ?? 1}`, `-only=${process.env.ONLY ?? ''}`];
const go = (/** @type {string[]} */ ...args) => execFileSync('go', args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 26 });

// Isolation gives the page a clock that ticks every 5 µs.
const server = await serve(root, { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' });
const browser = await launch();

async function openPage() {
  const page = await browser.newPage();
  page.on('console', (message) => console.log(message.text()));
  await page.goto(`${server.url}/blank`);
  return page;
}

try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}; ${go('env', 'GOVERSION').trim()}; ${await browser.version()}`);
  console.log(`savekit.wasm is ${(gzipSync(readFileSync(`${root}/web/savekit.wasm`)).length / 1e6).toFixed(3)} MB gzipped.`);
  if (parts.includes('native')) console.log(`\n## Go, native: times faster than the baseline\n\n${go('run', './bench', ...flags)}`);
  if (parts.includes('chrome')) await goInChrome();
  if (parts.includes('js')) await javaScript();
} finally {
  await browser.close();
  server.close();
}

async function goInChrome() {
  console.log('\n## Go in Chrome: times faster than the baseline\n');
  buildWasm('./bench', `${root}/.bin/bench.wasm`);
  const page = await openPage();
  await page.addScriptTag({ url: '/web/wasm_exec.js' });
  await page.evaluate(async (flags) => {
    const go = new (Reflect.get(globalThis, 'Go'))();
    go.argv.push(...flags);
    const { instance } = await WebAssembly.instantiateStreaming(fetch('/.bin/bench.wasm'), go.importObject);
    let status;
    go.exit = (/** @type {number} */ code) => (status = code);
    await go.run(instance);
    if (status !== 0) throw new Error('the benchmark failed');
  }, flags);
  await page.close();
}

async function javaScript() {
  const shapes = go('run', './bench', '-shapes', ...flags).trim().split('\n');
  const page = await openPage();
  await page.addScriptTag({ url: '/node_modules/lz-string/libs/lz-string.js' });
  /** @type {(name: string, shape?: string) => Promise<any>} */
  const call = (name, shape = 'null') =>
    page.evaluate(async (url, name, shape) => (await import(url))[name](JSON.parse(shape)), '/bench/page.js', name, shape);

  console.log(`\n## JavaScript\n\n${await call('start')}\n`);
  console.log('| State | writeSave, cost | writeSaveDeferred, cost | readSave, cost | writeSave, faster than lz-string | listSaves, faster | Fewer units |');
  console.log('|---|---|---|---|---|---|---|');
  for (const shape of shapes) console.log(await call('compare', shape));
  if (process.env.ONLY) return;

  const columns = [];
  for (const shape of shapes.filter((shape) => shape.startsWith('{"name":"world'))) columns.push(await call('timeTheRest', shape));
  console.log('\n| Operation | 1 KB | 100 KB | 1 MB |\n|---|---|---|---|');
  for (const name in columns[0]) console.log(`| ${name} | ${columns.map((times) => times[name]).join(' | ')} |`);
}
