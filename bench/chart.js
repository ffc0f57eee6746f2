// Draws frame loops as an SVG: a lane for each way to save, and a bar for each frame.
import { ms } from './report.js';

const FRAMES = 150;
const BUDGET = 1000 / 60;
const [LEFT, TOP, BAR, LANE, PLOT] = [236, 64, 4, 104, 88]; // Pixels.
const TALLEST = 40; // Milliseconds. A longer bar is cut off, and labelled.
const SCALE = PLOT / TALLEST;

/** @type {(x: number, y: number, words: string, style?: string) => string} */
const text = (x, y, words, style = '') => `<text x="${x}" y="${y.toFixed(1)}" ${style}>${words}</text>`;

/** @type {(title: string, lanes: { name: string, ours: boolean, loop: import('./frames.js').Loop }[]) => string} */
export function chart(title, lanes) {
  const [width, height] = [LEFT + FRAMES * BAR + 64, TOP + lanes.length * LANE];
  const drawn = lanes.flatMap(({ name, ours, loop }, lane) => {
    const floor = TOP + lane * LANE + PLOT;
    const frames = loop.frames.slice(0, FRAMES);
    const colour = ours ? '#0b6bcb' : '#b4531a';
    /** @type {(part: 'total' | 'longest', opacity: number) => string} */
    const bars = (part, opacity) => {
      const path = frames.map((frame, i) => `M${LEFT + i * BAR} ${floor}v-${(Math.min(frame[part], TALLEST) * SCALE).toFixed(1)}`);
      return `<path d="${path.join('')}" stroke="${colour}" stroke-width="${BAR - 1}" opacity="${opacity}"/>`;
    };
    /** @type {(time: number, i: number) => boolean} Of cut bars that stand close together, only the tallest has room. */
    const hasLabel = (time, i) => time > TALLEST && frames.slice(Math.max(0, i - 12), i + 13).every(({ longest }) => longest <= time);
    const budget = floor - BUDGET * SCALE;
    return [
      text(16, floor - 36, name, `font-weight="bold" fill="${colour}"`),
      text(16, floor - 18, `Longest task: ${ms(loop.median)}`),
      text(16, floor, `99th percentile: ${ms(loop.p99)}`),
      `<path d="M${LEFT - 2} ${floor}h${FRAMES * BAR}" stroke="#bbb"/>`,
      `<path d="M${LEFT - 2} ${budget.toFixed(1)}h${FRAMES * BAR}" stroke="#888" stroke-dasharray="3 4"/>`,
      text(LEFT + FRAMES * BAR + 4, budget + 4, '16.7 ms'),
      bars('total', 0.25),
      bars('longest', 1),
      ...frames.flatMap(({ longest }, i) => (hasLabel(longest, i) ? text(LEFT + i * BAR + 5, floor - PLOT + 10, ms(longest)) : [])),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12" fill="#333">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(16, 26, title, 'font-size="15" font-weight="bold"'),
    text(16, 46, `A page's first ${FRAMES} frames of saving. Dark: the frame's longest task. Pale: its other tasks. Dashed: a whole frame at 60 Hz.`),
    ...drawn,
    '</svg>\n',
  ].join('\n');
}
