// Runs the benchmark, prints its tables as Markdown and draws its chart. docs/performance.md gives the method
// and the settings: PARTS, ONLY, SEED and SAVES.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { buildWasm, root } from '../e2e/harness.js';
import { openBrowser } from './browser.js';
import { chart } from './chart.js';
import { gzipped, measureGames } from './download.js';
import { traceFrames } from './frames.js';
import { report } from './report.js';
import { timeStarts } from './start.js';

const { PARTS, ONLY = '', SEED = '1', SAVES = '10' } = process.env;
const SIZES = { '1 KB': 1e3, '100 KB': 1e5, '1 MB': 1e6, '60 MB': 6e7 };
const SHAPES = ['world', 'idle', 'dialogue', 'colony', 'dungeon'];
const CHARTED = 'world, 1 MB';

/** @type {(shape: string, size: keyof typeof SIZES, hasTargets?: boolean) => import('./report.js').Row} */
const row = (shape, size, hasTargets = true) => ({ name: `${shape}, ${size}`, shape, size: SIZES[size], hasTargets, loops: {} });
/** @param {import('./report.js').Row[]} rows */
const chosen = (rows) => rows.filter(({ name }) => name.match(ONLY));

/** @type {import('./report.js').Results} */
const results = {
  rows: chosen([
    ...SHAPES.map((shape) => row(shape, '100 KB')),
    ...SHAPES.map((shape) => row(shape, '1 MB')),
    ...[row('world', '1 KB', false), row('tree', '100 KB', false), row('blob', '100 KB', false)],
  ]),
  memory: [],
  others: [],
  growth: {},
  games: {},
};

let starts = '';

/** @typedef {{ shape: string, size: number }} Subject */
/** @type {(job: string, subject: Subject, way?: string) => string[]} */
const flags = (job, { shape, size }, way = '') => [`-job=${job}`, `-shape=${shape}`, `-size=${size}`, `-seed=${SEED}`, `-with=${way}`];
/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 26 });
/** @param {Subject} subject */
const jsonOf = (subject) => run('.bin/bench', ...flags('state', subject));
/** @type {(job: string, subject: Subject, way?: string) => any} */
const natively = (...args) => JSON.parse(run('.bin/bench', ...flags(...args)));
/** @type {(job: string, subject: Subject) => Promise<any>} */
const inChrome = async (...args) => JSON.parse(await browser.inPage((call) => call('runGo', flags(...args))));

const WAYS = [
  { id: 'goBare', name: 'Go: JSON and setItem', go: true, way: 'bare', ours: false },
  { id: 'go', name: 'Go: savekit', go: true, way: 'WriteDeferred', ours: true },
  { id: 'jsBare', name: 'JavaScript: JSON and setItem', go: false, way: 'bare', ours: false },
  { id: 'idbKeyval', name: 'JavaScript: idb-keyval', go: false, way: 'idb-keyval', ours: false },
  { id: 'js', name: 'JavaScript: savekit', go: false, way: 'savekit', ours: true },
];

/** @type {Record<string, () => unknown>} */
const parts = {
  native() {
    for (const row of results.rows) row.native = natively('calls', row);
  },
  async chrome() {
    for (const row of results.rows) row.chrome = await inChrome('calls', row);
  },
  async js() {
    for (const row of results.rows) row.js = await browser.inPage((call) => call('timeCalls', jsonOf(row)));
  },
  async frames() {
    for (const row of results.rows.filter(({ size }) => size > SIZES['1 KB'])) {
      for (const { id, go, way, ours } of WAYS) {
        // A baseline leaves no work behind, so it needs the wait only to be drawn beside savekit.
        const gap = row.name === CHARTED ? 30 : ours ? 20 : 0;
        row.loops[id] = await browser.inPage(async (call, page) => {
          await (go ? call('prepareGo', flags('frames', row, way)) : call('prepareJavaScript', way, jsonOf(row)));
          return traceFrames(page, () => call('runFrames', Number(SAVES), gap));
        });
      }
      if (row.name !== CHARTED) continue;
      const lanes = WAYS.map((way) => ({ ...way, loop: row.loops[way.id] }));
      writeFileSync(`${root}/docs/frames.svg`, chart('Autosaving a 1 MB world in Chromium', lanes));
    }
  },
  memory() {
    for (const subject of chosen(SHAPES.map((shape) => row(shape, '60 MB')))) {
      const [bare, write, deferred] = ['bare', 'Write', 'WriteDeferred'].map((way) => natively('memory', subject, way));
      results.memory.push({ name: subject.name, state: bare.state, bare: bare.peak, write: write.peak, deferred: deferred.peak });
    }
  },
  async others() {
    for (const subject of [row('world', '100 KB'), row('world', '1 MB')]) {
      results.others.push({
        native: Object.assign({}, ...natively('others', subject)),
        chrome: Object.assign({}, ...(await inChrome('others', subject))),
        js: await browser.inPage((call) => call('timeOthers', jsonOf(subject))),
      });
    }
    results.growth = { Native: natively('growth', row('world', '1 KB')), Chromium: await inChrome('growth', row('world', '1 KB')) };
  },
  async start() {
    starts = `\n\n## Start-up\n\n${await timeStarts()}`;
  },
  download() {
    results.module = gzipped('web/savekit.wasm');
    results.games = measureGames();
  },
};

const names = PARTS?.split(' ') ?? Object.keys(parts);
if (!names.every((name) => name in parts)) throw new Error(`PARTS takes any of: ${Object.keys(parts).join(' ')}`);
if (!(Number(SAVES) >= 2)) throw new Error('SAVES must be 2 or more');
run('go', 'build', '-o', '.bin/bench', './bench');
buildWasm('./bench', `${root}/.bin/bench.wasm`);
const browser = await openBrowser();
try {
  for (const name of names) {
    console.error(`${process.uptime().toFixed()} s: measuring ${name}`);
    await parts[name]();
  }
} finally {
  await browser.close();
  // If a part failed, the earlier ones are still worth seeing.
  console.log(`\n${cpus().length} cores of ${cpus()[0].model}; ${run('go', 'env', 'GOVERSION').trim()}; ${browser.version}; seed ${SEED}\n`);
  console.log(report(results) + starts);
}
