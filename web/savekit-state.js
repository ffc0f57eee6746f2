// Turns a game's state into JSON, unless that would silently ruin part of it.

/** @typedef {{ path: string, problem: string }} Flaw */

const MAX_DEPTH = 512;

/**
 * Is JSON.stringify, but throws where that would silently ruin a value.
 * @param {unknown} state
 */
export function stringify(state) {
  const flaw = findFlaw(state, '', []);
  if (flaw) throw new TypeError(`savekit: state${flaw.path.slice(0, 200)} ${flaw.problem}`);
  const json = JSON.stringify(state);
  if (json === undefined) throw new TypeError('savekit: the state is undefined');
  return json;
}

/** @type {(value: any, key: string | number, parents: object[]) => Flaw | null} */
function findFlaw(value, key, parents) {
  if (typeof value?.toJSON === 'function') {
    if (value instanceof Date && Number.isNaN(value.getTime())) return unfit('an invalid Date');
    value = value.toJSON(String(key));
  }
  if (isPlain(value)) return null;
  if (typeof value !== 'object') return unfit(typeof value === 'number' ? String(value) : `a ${typeof value}`);
  if (parents.includes(value)) return { path: '', problem: 'contains itself' };
  if (parents.length === MAX_DEPTH) return { path: '', problem: `… nests deeper than ${MAX_DEPTH} levels` };

  parents.push(value);
  const isOrdinary = value.constructor === Object || value.constructor === Array;
  const flaw = (isOrdinary ? null : flawOfClass(value)) ?? (Array.isArray(value) ? flawInArray(value, parents) : flawInObject(value, parents));
  parents.pop();
  return flaw;
}

/** @type {(array: unknown[], parents: object[]) => Flaw | null} */
function flawInArray(array, parents) {
  // To count the values is much quicker than to list the keys, but holes upset the count.
  if (Object.values(array).length > array.length || array.includes(undefined)) {
    const name = Object.keys(array).findLast((name) => !/^(0|[1-9]\d*)$/.test(name));
    if (name !== undefined) return { path: `.${name}`, problem: 'is a property of an array, so JSON would leave it out: use an object' };
  }
  // Once optimised, the loop below would make V8 store the game's numbers in a slower form.
  if (array.every(Number.isFinite)) return null;
  for (let i = 0; i < array.length; i++) {
    const item = array[i];
    const flaw = isPlain(item) ? null : findFlaw(item, i, parents);
    if (flaw) return { ...flaw, path: `[${i}]${flaw.path}` };
  }
  return null;
}

/** @type {(object: Record<string, unknown>, parents: object[]) => Flaw | null} */
function flawInObject(object, parents) {
  // On an object whose keys are numbers, this is several times quicker than for...in.
  for (const name of Object.keys(object)) {
    const item = object[name];
    const flaw = isPlain(item) ? null : findFlaw(item, name, parents);
    if (flaw) return { ...flaw, path: `.${name}${flaw.path}` };
  }
  return null;
}

/** @param {unknown} value */
function isPlain(value) {
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value === 'string' || typeof value === 'boolean' || value === null || value === undefined;
}

/**
 * What is wrong with each class that has been met, by its prototype.
 * @type {WeakMap<object, Flaw | null>}
 */
const classFlaws = new WeakMap();

/** @param {object} value */
function flawOfClass(value) {
  const prototype = Object.getPrototypeOf(value);
  if (!prototype) return null;
  let flaw = classFlaws.get(prototype);
  if (flaw === undefined) {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    const field = privateField(prototype.constructor);
    flaw = kind === 'Object' || kind === 'Array' ? null : unfit(`of type ${kind}`);
    if (field) flaw ??= { path: `.${field}`, problem: 'is private, so JSON would leave it out: give its class a toJSON method' };
    classFlaws.set(prototype, flaw);
  }
  return flaw;
}

/**
 * Returns a #private field that a class or one of its ancestors declares and uses. Only the source shows those.
 * Private methods and static fields hold none of an instance's state, and do not count.
 * @type {(type: unknown) => string | undefined}
 */
function privateField(type) {
  if (typeof type !== 'function') return undefined;
  const source = Function.prototype.toString.call(type).replace(/\/\*.*?\*\//gs, '');
  const declared = source.startsWith('class') ? [...source.matchAll(/[{};\n]\s*(#[\p{ID_Continue}$]+)(?=\s*[=;}\n/])/gu)] : [];
  return declared.map(([, name]) => name).find((name) => source.includes(`.${name}`)) ?? privateField(Object.getPrototypeOf(type));
}

/** @param {string} what */
function unfit(what) {
  return { path: '', problem: `is ${what}, which JSON cannot hold` };
}
