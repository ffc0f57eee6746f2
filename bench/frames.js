// Measures a frame loop from the browser's own trace. That records every task of the main thread, whatever
// scheduled it: frames, timers, idle callbacks, messages, IndexedDB's events and garbage collection.

/**
 * @typedef {object} Frame The tasks from one animation frame to the next, in milliseconds.
 * @property {boolean} saves The game called for a save in this frame.
 * @property {number} longest
 * @property {number} total
 */
/** @typedef {{ name: string, cat: string, pid: number, tid: number, ts: number, dur?: number }} TraceEvent */
/** @typedef {Awaited<ReturnType<typeof traceFrames>>} Loop */

/** @type {(values: number[], share: number) => number} */
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/**
 * @param {import('puppeteer-core').Page} page
 * @param {() => Promise<number>} run Runs the loop, and gives the longest that a save took to land.
 */
export async function traceFrames(page, run) {
  await page.tracing.start({ categories: ['-*', 'disabled-by-default-devtools.timeline', 'blink.user_timing'] });
  const landed = await run();
  const frames = toFrames(JSON.parse(new TextDecoder().decode(await page.tracing.stop())).traceEvents);

  // A save is charged with every task until the next save.
  /** @type {number[]} */
  const bySave = [];
  for (const { saves, longest } of frames) bySave.push(Math.max(longest, saves ? 0 : Number(bySave.pop())));
  const [first, ...later] = bySave;
  const byFrame = frames.map((frame) => frame.longest);
  return { frames, landed, first, median: percentile(later, 0.5), p99: percentile(byFrame, 0.99) };
}

/**
 * Returns the frames from the first save on.
 * @param {TraceEvent[]} events
 * @returns {Frame[]}
 */
function toFrames(events) {
  const marks = events.filter(({ name, cat }) => cat === 'blink.user_timing' && (name === 'frame' || name === 'save'));
  marks.sort((a, b) => a.ts - b.ts);
  const frames = marks.map(({ name }) => ({ saves: name === 'save', longest: 0, total: 0 }));
  for (const { name, pid, tid, ts, dur = 0 } of events) {
    if (name !== 'RunTask' || pid !== marks[0].pid || tid !== marks[0].tid) continue;
    // A frame's own task starts before its mark, so a task belongs to the frame in which it ends.
    const frame = frames[marks.findLastIndex((mark) => mark.ts <= ts + dur)];
    if (!frame) continue;
    frame.longest = Math.max(frame.longest, dur / 1000);
    frame.total += dur / 1000;
  }
  if (frames.some((frame) => frame.saves && frame.total === 0)) throw new Error("the browser's trace lacks the task of a save");
  return frames.slice(frames.findIndex((frame) => frame.saves));
}
