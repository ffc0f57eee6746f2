// Turns the figures into the tables of docs/performance.md. A figure that was not measured is NaN, and shows as a dash.

/**
 * @typedef {Record<string, number>} Figures
 * @typedef {object} Row One state, with what has been measured on it.
 * @property {string} name
 * @property {string} shape
 * @property {number} size
 * @property {boolean} hasTargets
 * @property {Figures} [native]
 * @property {Figures} [chrome]
 * @property {Figures} [js]
 * @property {Record<string, import('./frames.js').Loop>} loops
 *
 * @typedef {object} Results
 * @property {Row[]} rows
 * @property {{ name: string, state: number, bare: number, write: number, deferred: number }[]} memory
 * @property {Record<'native' | 'chrome' | 'js', Figures>[]} others One entry for each size.
 * @property {Record<string, Figures>} growth
 * @property {Record<string, { with: number, without: number }>} games
 * @property {number} [module]
 */

/** @type {(unit: string, digits: number) => (n?: number) => string} */
const inUnit = (unit, digits) => (n = NaN) => (Number.isNaN(n) ? '–' : `${Number(n.toPrecision(n < 100 ? digits : 3))}${unit}`);
export const ms = inUnit(' ms', 2);
const times = inUnit('×', 2);
const exactTimes = inUnit('×', 3);
/** @param {number} [n] */
const mb = (n) => (n === undefined ? '–' : `${n.toFixed(3)} MB`);

/** @type {(title: string, header: string[], rows: string[][]) => string} */
function table(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return rows.length > 0 ? `## ${title}\n\n${lines.join('\n')}\n\n` : '';
}

/** @type {(figures: Figures | undefined, a: string, b: string) => number} */
const ratio = (figures, a, b) => (figures ? figures[a] / figures[b] : NaN);
/** @type {Record<string, string>} */
const BASELINES = { WriteDeferred: 'bareWrite', Write: 'bareWrite', Read: 'bareRead', List: 'bareList' };
/** @type {(where: 'native' | 'chrome', call: string) => (row: Row) => number} */
const faster = (where, call) => (row) => ratio(row[where], BASELINES[call], call);
/** @type {(row: Row) => number} */
const goTaskShorter = ({ loops }) => loops.goBare?.median / loops.go?.median;
/** @type {(row: Row) => number} */
const jsTaskCost = ({ loops }) => loops.js?.median / loops.jsBare?.median;
/** @type {(row: Row) => number} */
const deferredCost = ({ js }) => ratio(js, 'writeSaveDeferred', 'bareWrite');
/** @type {(row: Row) => number} */
const fasterThanLz = ({ js }) => ratio(js, 'lzString', 'writeSaveBesideLz');

/** @param {Results} results */
function targets({ rows, memory, games, module = NaN }) {
  /** @typedef {[string, number][]} Named */
  /** @type {(figure: (row: Row) => number, fromSize?: number) => Named} */
  const each = (figure, fromSize = 0) => rows.filter((row) => row.hasTargets && row.size >= fromSize).map((row) => [row.name, figure(row)]);
  /** @type {(sign: 1 | -1, words: string) => (what: string, floor: number, all: Named, show?: (n: number) => string) => string[][]} */
  const target = (sign, words) => (what, floor, all, show = exactTimes) => {
    const [worst] = all.filter(([, n]) => !Number.isNaN(n)).sort((a, b) => sign * (a[1] - b[1]));
    if (!worst) return [];
    const holds = sign * (worst[1] - floor) >= 0;
    return [[what, `${words} ${show(floor)}`, show(worst[1]) + (worst[0] && ` (${worst[0]})`), holds ? 'yes' : '**no**']];
  };
  const [atLeast, atMost] = [target(1, 'at least'), target(-1, 'at most')];
  return [
    atLeast('Go, longest task at 1 MB: shorter', 4, each(goTaskShorter, 1e6)),
    atLeast('Go `WriteDeferred`, native: faster', 3, each(faster('native', 'WriteDeferred'))),
    atLeast('Go `WriteDeferred`, browser: faster', 3, each(faster('chrome', 'WriteDeferred'))),
    atLeast('Go `Write`, native: faster', 0.6, each(faster('native', 'Write'))),
    atLeast('Go `Write`, browser: faster', 0.7, each(faster('chrome', 'Write'))),
    atLeast('Go `Read`, native: faster', 1.5, each(faster('native', 'Read'))),
    atLeast('Go `Read`, browser: faster', 2, each(faster('chrome', 'Read'))),
    atLeast('Go `List`, native: faster', 10, each(faster('native', 'List'))),
    atLeast('Go `List`, browser: faster', 10, each(faster('chrome', 'List'))),
    atMost('JavaScript, longest task at 1 MB: cost', 1, each(jsTaskCost, 1e6)),
    atMost('`writeSaveDeferred`: cost', 1.3, each(deferredCost)),
    atLeast('`writeSave`: faster than lz-string', 4, each(fasterThanLz)),
    atMost('A deferred save lands in', 1000, each(({ loops }) => Math.max(loops.go?.landed, loops.js?.landed)), ms),
    atMost('`Write`: memory added', 4, memory.map((m) => [m.name, m.write])),
    atMost('`WriteDeferred`: memory added', 4, memory.map((m) => [m.name, m.deferred])),
    ...Object.entries(games).map(([name, size]) => atMost(`${name}: savekit adds`, 0.8, [['', size.with - size.without]], mb)),
    atMost('`savekit.wasm`', 1.25, [['', module]], mb),
  ].flat();
}

/** @param {Row} row */
function goRow(row) {
  const { go, goBare } = row.loops;
  const calls = Object.keys(BASELINES).map((call) => `${times(faster('native', call)(row))} / ${times(faster('chrome', call)(row))}`);
  return [row.name, ...calls, beside(go?.median, goBare?.median), beside(go?.first, goBare?.first), ms(go?.p99)];
}

/** @param {Row} row */
function jsRow(row) {
  const { js, jsBare, idbKeyval } = row.loops;
  const calls = [deferredCost(row), ratio(row.js, 'writeSave', 'bareWrite'), ratio(row.js, 'readSave', 'bareRead'), fasterThanLz(row)];
  const tasks = [beside(js?.median, jsBare?.median, idbKeyval?.median), beside(js?.first, jsBare?.first, idbKeyval?.first), ms(js?.p99)];
  return [row.name, ...calls.map((n) => times(n)), ...tasks];
}

/** @type {(ours: number | undefined, ...baselines: number[]) => string} */
const beside = (ours, ...baselines) => (ours === undefined ? '–' : `${ms(ours)} (${baselines.map((n) => inUnit('', 2)(n)).join(', ')})`);

/** @param {Results} results */
export function report(results) {
  const { rows, memory, others, growth, games, module } = results;
  const tasks = ['Longest task', 'First save', '99th percentile'];
  /** @type {(...places: ('native' | 'chrome' | 'js')[]) => string[][]} */
  const operations = (...places) =>
    Object.keys(others[0]?.[places[0]] ?? {}).map((name) => [name, ...places.flatMap((place) => others.map((size) => ms(size[place][name])))]);
  return [
    table('Go', ['State', ...Object.keys(BASELINES), ...tasks], rows.filter((row) => row.native || row.chrome || row.loops.go).map(goRow)),
    table(
      'JavaScript',
      ['State', 'writeSaveDeferred', 'writeSave', 'readSave', 'Faster than lz-string', ...tasks],
      rows.filter((row) => row.js || row.loops.js).map(jsRow),
    ),
    table(
      'Memory',
      ['State', 'The state itself', 'encoding/json adds', 'Write adds', 'WriteDeferred adds'],
      memory.map((m) => [m.name, ...[m.state, m.bare, m.write, m.deferred].map((n) => times(n))]),
    ),
    table('Download', ['Module', 'With savekit', 'Without', 'Added'], [
      ...(module ? [['`savekit.wasm`', mb(module), '–', '–']] : []),
      ...Object.entries(games).map(([name, size]) => [name, mb(size.with), mb(size.without), mb(size.with - size.without)]),
    ]),
    table(
      'Many slots and copies',
      ['A 1 KB Write', 'Among 10 slots', 'Among 1,000', 'With few copies (count)', 'With many (count)'],
      Object.entries(growth).map(([place, g]) => [
        place,
        ...[ms(g.fewSlots), ms(g.manySlots)],
        ...['fewCopies', 'manyCopies'].map((name) => `${ms(g[name])} (${g[`${name}Backups`]})`),
      ]),
    ),
    table('Other operations in Go', ['Go', 'Native, 100 KB', 'Native, 1 MB', 'Chromium, 100 KB', 'Chromium, 1 MB'], operations('native', 'chrome')),
    table('Other operations in JavaScript', ['JavaScript', '100 KB', '1 MB'], operations('js')),
    table('Targets', ['Measure', 'Target', 'Worst', 'Holds'], targets(results)),
  ].join('');
}
