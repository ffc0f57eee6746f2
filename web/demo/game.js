// The rules of the game. They know nothing of saves, or of the page.

/**
 * @typedef {object} State All that is saved. examples/twin has the same shape.
 * @property {string} hero
 * @property {number} seed With depth, it decides the cave.
 * @property {number} depth
 * @property {number} place The hero's tile.
 * @property {number} oil
 * @property {number} gems
 * @property {number[]} taken The tiles of this floor whose gems are gone.
 *
 * @typedef {'rock' | 'floor' | 'gem' | 'fire' | 'stairs'} Tile
 * @typedef {'gem' | 'fire' | 'stairs' | 'dark'} Happening
 */

export const WIDTH = 13;
export const HEIGHT = 11;
export const FULL_OIL = 30;
export const DIRECTIONS = [-WIDTH, 1, WIDTH, -1];
const ENTRANCE = (WIDTH * HEIGHT - 1) / 2;

/** @type {(hero: string, seed: number) => State} */
export const newGame = (hero, seed) => ({ hero, seed, depth: 1, place: ENTRANCE, oil: FULL_OIL, gems: 0, taken: [] });

/**
 * Says whether a value from a save or a code is a state that the game can play.
 * @param {any} state
 */
export function isPlayable(state) {
  const numbers = ['seed', 'depth', 'place', 'oil', 'gems'].every((field) => Number.isSafeInteger(state?.[field]));
  return numbers && typeof state.hero === 'string' && Array.isArray(state.taken) && (caveOf(state)[state.place] ?? 'rock') !== 'rock';
}

/**
 * Digs a floor by a random walk, so that all of it can be reached.
 * @param {State} state
 * @returns {Tile[]}
 */
export function caveOf({ seed, depth, taken }) {
  let bits = (seed + depth * 7919) | 0;
  const random = (/** @type {number} */ below) => ((bits = (Math.imul(bits, 1664525) + 1013904223) | 0) >>> 16) % below;

  const dug = new Set([ENTRANCE]);
  for (let at = ENTRANCE; dug.size < 62; ) {
    const direction = DIRECTIONS[random(4)];
    for (let stride = 1 + random(3); stride > 0 && isInside(at + direction); stride--) dug.add((at += direction));
  }
  /** @type {Tile[]} */
  const tiles = Array.from({ length: WIDTH * HEIGHT }, (_, i) => (dug.has(i) ? 'floor' : 'rock'));
  const free = [...dug].slice(1);
  tiles[free.splice(-1)[0]] = 'stairs';
  for (const tile of /** @type {Tile[]} */ (['fire', 'fire', ...Array(7).fill('gem')])) {
    const [at] = free.splice(random(free.length), 1);
    if (!taken.includes(at)) tiles[at] = tile;
  }
  return tiles;
}

/** @param {number} at */
function isInside(at) {
  return at > WIDTH && at < WIDTH * (HEIGHT - 1) && at % WIDTH > 0 && at % WIDTH < WIDTH - 1;
}

/**
 * Steps onto a neighbouring tile, and says what happened there.
 * @type {(state: State, to: number) => Happening | undefined}
 */
export function step(state, to) {
  const tile = caveOf(state)[to];
  if (tile === 'rock') return undefined;
  state.place = to;
  state.oil--;
  if (tile === 'gem') Object.assign(state, { gems: state.gems + 1, taken: [...state.taken, to] });
  else if (tile === 'fire') state.oil = FULL_OIL;
  else if (tile === 'stairs') Object.assign(state, { depth: state.depth + 1, place: ENTRANCE, oil: FULL_OIL, taken: [] });
  else if (state.oil > 0) return undefined;
  else Object.assign(state, { place: ENTRANCE, oil: FULL_OIL, gems: Math.max(state.gems - 3, 0) });
  return tile === 'floor' ? 'dark' : tile;
}

/**
 * Returns the shortest walk to a tile that does not pass over the stairs.
 * @type {(state: State, goal: number) => number[]}
 */
export function route(state, goal) {
  const tiles = caveOf(state);
  const walks = new Map([[state.place, /** @type {number[]} */ ([])]]);
  for (const [at, walk] of walks) {
    for (const next of tiles[at] === 'stairs' ? [] : DIRECTIONS.map((direction) => at + direction)) {
      if (tiles[next] !== 'rock' && !walks.has(next)) walks.set(next, [...walk, next]);
    }
  }
  return walks.get(goal) ?? [];
}
