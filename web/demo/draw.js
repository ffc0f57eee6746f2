// Paints the cave.
import { FULL_OIL, HEIGHT, WIDTH, caveOf } from './game.js';

/** @import { State, Tile } from './game.js' */

const still = matchMedia('(prefers-reduced-motion: reduce)');

/**
 * Keeps a canvas showing the state.
 * @type {(canvas: HTMLCanvasElement, current: () => State) => void}
 */
export function animate(canvas, current) {
  const paint = painter(canvas, 1);
  const hero = centre(current().place);
  let last = 0;
  let shown = '';
  requestAnimationFrame(function frame(now) {
    const goal = centre(current().place);
    const ease = still.matches ? 1 : 1 - Math.exp((last - now) / 45);
    hero.x += (goal.x - hero.x) * ease;
    hero.y += (goal.y - hero.y) * ease;
    last = now;
    // Where nothing flickers, only a new state needs painting.
    if (!still.matches || shown !== (shown = JSON.stringify(current()))) paint(current(), hero, still.matches ? 0 : now);
    requestAnimationFrame(frame);
  });
}

/**
 * Returns a close-up of the hero as a data URL, of about 3 KB.
 * @param {State} state
 */
export function thumbnail(state) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 130, height: 110 });
  painter(canvas, 2.2)(state, centre(state.place), 0);
  return canvas.toDataURL('image/jpeg', 0.7);
}

/** @type {(canvas: HTMLCanvasElement, zoom: number) => (state: State, hero: { x: number, y: number }, time: number) => void} */
function painter(canvas, zoom) {
  const c = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

  /** @type {(colour: string, ...points: number[][]) => void} */
  const shape = (colour, ...points) => {
    c.fillStyle = colour;
    c.beginPath();
    points.forEach(([x, y]) => c.lineTo(x, y));
    c.fill();
  };
  /** @type {(colour: string, x: number, y: number, width: number, height: number, radius?: number) => void} */
  const box = (colour, x, y, width, height, radius = 0) => {
    c.fillStyle = colour;
    c.beginPath();
    c.roundRect(x - width / 2, y - height / 2, width, height, radius);
    c.fill();
  };
  /** @type {(x: number, y: number, radius: number, inner: string, outer: string) => void} */
  const glow = (x, y, radius, inner, outer) => {
    const gradient = c.createRadialGradient(x, y, 0, x, y, radius);
    gradient.addColorStop(0.15, inner);
    gradient.addColorStop(1, outer);
    c.fillStyle = gradient;
    c.fillRect(0, 0, WIDTH, HEIGHT);
  };

  /** @type {(tiles: Tile[], hue: number) => void} */
  function drawGround(tiles, hue) {
    box(`hsl(${hue} 30% 11%)`, WIDTH / 2, HEIGHT / 2, WIDTH, HEIGHT);
    tiles.forEach((tile, at) => {
      const { x, y } = centre(at);
      const grain = (at * 37) % 5;
      if (tile !== 'rock') box(`hsl(${hue} 20% ${40 + grain}%)`, x, y, 0.96, 0.96, 0.1);
      else if ((tiles[at + WIDTH] ?? 'rock') !== 'rock') box(`hsl(${hue} 26% 22%)`, x, y + 0.3, 1, 0.4, 0.08);
      else box(`hsl(${hue} 26% 16%)`, x + grain / 12 - 0.2, y + (at % 3) / 6 - 0.2, 0.3, 0.16, 0.08);
      if (tile !== 'stairs') return;
      box('#08070e', x, y, 0.84, 0.84, 0.08);
      for (const i of [0, 1, 2]) box(`hsl(40 45% ${82 - i * 20}%)`, x, y - 0.26 + i * 0.24, 0.72 - i * 0.16, 0.15, 0.03);
    });
  }

  /** @type {(tiles: Tile[], time: number) => void} */
  function drawThingsThatShine(tiles, time) {
    tiles.forEach((tile, at) => {
      const { x, y } = centre(at);
      const sway = Math.sin(time / (tile === 'fire' ? 110 : 400) + at) * 0.04;
      if (tile === 'gem') {
        shape('#3fd4e0', [x, y - 0.27 + sway], [x + 0.22, y - 0.04 + sway], [x, y + 0.27 + sway], [x - 0.22, y - 0.04 + sway]);
        shape('#c9fbff', [x, y - 0.27 + sway], [x, y + 0.02 + sway], [x - 0.22, y - 0.04 + sway]);
      } else if (tile === 'fire') {
        glow(x, y, 1.5 + sway, '#ff8c2850', '#ff8c2800');
        box('#5d3a22', x, y + 0.26, 0.6, 0.13, 0.06);
        shape('#ff7b2e', [x + sway, y - 0.36], [x + 0.25, y + 0.08], [x + 0.14, y + 0.22], [x - 0.14, y + 0.22], [x - 0.25, y + 0.08]);
        shape('#ffe08a', [x - sway, y - 0.1], [x + 0.11, y + 0.2], [x - 0.11, y + 0.2]);
      }
    });
  }

  /** @param {{ x: number, y: number }} at */
  function drawHero({ x, y }) {
    box('#00000050', x, y + 0.36, 0.56, 0.14, 0.07);
    shape('#d94f5c', [x, y - 0.3], [x + 0.27, y + 0.36], [x - 0.27, y + 0.36]);
    box('#d94f5c', x, y - 0.17, 0.44, 0.44, 0.22);
    box('#ffe3c2', x, y - 0.14, 0.29, 0.26, 0.12);
    for (const side of [-0.06, 0.06]) box('#2a1c26', x + side, y - 0.15, 0.045, 0.07, 0.02);
    box('#fff1b0', x + 0.31, y + 0.12, 0.15, 0.21, 0.05);
  }

  return (state, hero, time) => {
    const tiles = caveOf(state);
    const scale = (zoom * canvas.width) / WIDTH;
    /** @type {(at: number, size: number) => number} Centres the view on the hero, as far as the cave's edges allow. */
    const shift = (at, size) => -scale * Math.min(Math.max(at - size / zoom / 2, 0), size - size / zoom);
    c.setTransform(scale, 0, 0, scale, shift(hero.x, WIDTH), shift(hero.y, HEIGHT));
    drawGround(tiles, (215 + state.depth * 40) % 360);
    glow(hero.x, hero.y, 2 + (4 * Math.max(state.oil, 0)) / FULL_OIL, '#ffc46b38', '#0a0812a8');
    drawThingsThatShine(tiles, time);
    drawHero(hero);
  };
}

/** @param {number} at */
function centre(at) {
  return { x: (at % WIDTH) + 0.5, y: Math.floor(at / WIDTH) + 0.5 };
}
