// savekit for JavaScript games: a thin module over savekit.wasm, which holds all
// the save logic. savekit.d.ts documents each export.

/** @import * as Api from './savekit.js' */

/**
 * @typedef {{ ok: boolean, [field: string]: any }} Result
 * @typedef {Record<string, (...args: unknown[]) => Result>} Primitives
 * @typedef {object} Binding A profile's link to its twin in the module.
 * @property {Api.SaveProfileConfig<any>} config
 * @property {number} [id] Set once the module has opened it.
 * @property {Set<unknown>} failedReads The slots asked for before then; true is the latest.
 * @property {boolean} [warned] onError knows that deferred writes fail until then.
 */

/** @type {Primitives | undefined} */
let primitives;
/** @type {ReturnType<typeof Api.init> | undefined} */
let starting;
/** @type {WeakMap<object, Binding>} */
const bindings = new WeakMap();
/** @type {Binding[]} */
const unopened = [];

/** @type {typeof Api.init} */
export function init(source) {
  starting ??= start(source).then(
    () => ({ ok: true }),
    (error) => {
      starting = undefined;
      return { ok: false, error };
    },
  );
  return starting;
}

/** @param {Api.ModuleSource} source */
async function start(source = new URL('./savekit.wasm', import.meta.url)) {
  const [Go, bytes] = await Promise.all([loadRuntime(), download(source)]);
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(bytes, go.importObject);
  const before = Reflect.get(globalThis, 'savekit');
  go.run(instance);
  const published = Reflect.get(globalThis, 'savekit');
  if (published === before) throw new Error('savekit: that module is not savekit.wasm');
  await published.ready(...unopened.map(({ config }) => config.key));
  primitives = published;
  unopened.splice(0).forEach(open);
}

/** @param {Api.ModuleSource} source */
async function download(source) {
  if (typeof source !== 'string' && !(source instanceof URL)) return source;
  const response = await fetch(source);
  if (!response.ok) throw new Error(`savekit: ${response.url} answered ${response.status}`);
  return response.arrayBuffer();
}

/** @type {any} */
let runtime;

/**
 * Returns the Go class of our own wasm_exec.js. That script sets globalThis.Go,
 * and so may another Go version's on this page, before or while ours loads.
 */
async function loadRuntime() {
  if (runtime) return runtime;
  const classes = [Reflect.get(globalThis, 'Go')];
  Object.defineProperty(globalThis, 'Go', {
    configurable: true,
    get: () => classes.at(-1),
    set(Go) {
      classes.push(Go);
    },
  });
  try {
    await import('./wasm_exec.js');
    runtime = classes.length > 1 ? classes.pop() : classes[0];
    return runtime;
  } finally {
    Reflect.deleteProperty(globalThis, 'Go');
    if (classes.at(-1)) Reflect.set(globalThis, 'Go', classes.at(-1));
  }
}

/** @type {typeof Api.createSaveProfile} */
export function createSaveProfile(config) {
  checkConfig(config);
  const profile = Object.freeze({ key: config.key, version: config.version, config });
  const binding = { config, failedReads: new Set() };
  bindings.set(profile, binding);
  if (primitives) open(binding);
  else unopened.push(binding);
  return profile;
}

/**
 * The module checks a config too, but it may not have loaded yet.
 * @param {Api.SaveProfileConfig<any>} config
 */
function checkConfig(config) {
  /** @type {(holds: boolean, rule: string) => void} */
  const need = (holds, rule) => {
    if (!holds) throw new TypeError(`savekit: config.${rule}`);
  };
  need(
    typeof config?.key === 'string' && /^[\w-][\w.-]{0,127}$/.test(config.key),
    'key must be 1 to 128 ASCII letters, digits, periods, hyphens or underscores, not starting with a period',
  );
  need(Number.isSafeInteger(config.version) && config.version >= 0, 'version must be a whole number, 0 or more');
  const since = config.secretSince ?? 0;
  need(Number.isInteger(since) && since >= 0 && since <= config.version, 'secretSince must be a version, from 0 up to the present one');
  for (const name of /** @type {const} */ (['serialize', 'deserialize'])) {
    need(typeof config[name] === 'function', `${name} must be a function`);
  }
  const optional = { migrate: 'function', summary: 'function', thumbnail: 'function', onError: 'function', onChange: 'function', noBackups: 'boolean', secret: 'string' };
  for (const [name, type] of Object.entries(optional)) {
    const value = Reflect.get(config, name);
    need(value === undefined || value === null || typeof value === type, `${name} must be a ${type}`);
  }
}

/** @param {Binding} binding */
function open(binding) {
  const { config } = binding;
  binding.id = primitives?.open({
    key: config.key,
    version: config.version,
    noBackups: config.noBackups,
    secret: config.secret,
    secretSince: config.secretSince,
    // A String object tells the module that the text has been checked.
    serialize: () => Object(stringify(config.serialize())),
    deserialize: (/** @type {unknown} */ data) => void finished(config.deserialize(data)),
    migrate: config.migrate && ((/** @type {unknown} */ data, /** @type {number} */ from) => finished(config.migrate?.(data, from))),
    summary: config.summary?.bind(config),
    thumbnail: config.thumbnail?.bind(config),
    onChange: config.onChange?.bind(config),
    onError: (/** @type {string} */ slot, /** @type {unknown} */ error) => report(config, slot, error),
  }, ...binding.failedReads).profile;
}

/**
 * A load that goes on in a promise could fail after its guard was lifted.
 * @param {unknown} result
 */
function finished(result) {
  if (result instanceof Promise) throw new TypeError('savekit: migrate and deserialize must finish before they return, not give a promise');
  return result;
}

/** @type {(config: Api.SaveProfileConfig<any> | undefined, slot: string, error: any) => void} */
function report(config, slot, error) {
  try {
    if (config?.onError) config.onError(slot, error);
    else console.error('savekit:', error);
  } catch (failure) {
    console.error('savekit:', error, '(and onError threw)', failure);
  }
}

/** @type {(frames: number) => number} */
const useStack = (frames) => frames && useStack(frames - 1) + 1;

/** @type {(name: string, profile: object, ...args: unknown[]) => any} */
function call(name, profile, ...args) {
  const binding = bindings.get(profile);
  if (primitives && binding?.id !== undefined) {
    // If the game has all but used up the stack, let it overflow here: inside Go that would end the module.
    useStack(1000);
    return primitives[name](binding.id, ...args);
  }
  if (name === 'load') binding?.failedReads.add(args[0]);
  if (name === 'loadLatest') binding?.failedReads.add(true);
  const reason = binding ? 'disabled' : 'invalid_call';
  const error = new Error(binding ? 'savekit: init() has not succeeded' : 'savekit: not a profile from createSaveProfile');
  Object.assign(error, { reason });
  if (name === 'saveDeferred' && binding && !binding.warned) {
    binding.warned = true;
    report(binding.config, /** @type {string} */ (args[0] ?? 'default'), error);
  }
  return { ok: false, reason, error };
}

/**
 * Is `call` for the functions whose result has no room for a failure.
 * @type {(name: string, profile: object, slot?: string) => any}
 */
function ask(name, profile, slot) {
  const { ok, value, error } = call(name, profile, slot);
  if (!ok) report(bindings.get(profile)?.config, slot ?? (name === 'list' ? '' : 'default'), error);
  return value;
}

/** @type {typeof Api.writeSave} */
export const writeSave = (profile, slot) => call('save', profile, slot);
/** @type {typeof Api.writeSaveThrottled} */
export const writeSaveThrottled = (profile, slot, minIntervalMs) => call('saveThrottled', profile, slot, minIntervalMs);
/** @type {typeof Api.writeSaveDeferred} */
export const writeSaveDeferred = (profile, slot) => call('saveDeferred', profile, slot);
/** @type {typeof Api.flushSaves} */
export const flushSaves = (profile) => call('flush', profile);
/** @type {typeof Api.whenStored} */
export const whenStored = async (profile) => call('stored', profile);
/** @type {typeof Api.storageStatus} */
export const storageStatus = (profile) => call('status', profile).value ?? 'blocked';
/** @type {typeof Api.replaceSave} */
export const replaceSave = (profile, slot) => call('replace', profile, slot);
/** @type {typeof Api.readSave} */
export const readSave = (profile, slot) => call('load', profile, slot);
/** @type {typeof Api.readSaveLatest} */
export const readSaveLatest = (profile) => call('loadLatest', profile);
/** @type {typeof Api.peekSave} */
export const peekSave = (profile, slot) => call('peek', profile, slot);
/** @type {typeof Api.saveExists} */
export const saveExists = (profile, slot) => ask('exists', profile, slot) ?? false;
/** @type {typeof Api.deleteSave} */
export const deleteSave = (profile, slot) => ask('delete', profile, slot) ?? false;
/** @type {typeof Api.listSaves} */
export const listSaves = (profile) => ask('list', profile) ?? [];
/** @type {typeof Api.listBackups} */
export const listBackups = (profile, slot) => ask('backups', profile, slot) ?? [];
/** @type {typeof Api.restoreBackup} */
export const restoreBackup = (profile, slot, id) => call('restore', profile, slot, id);
/** @type {typeof Api.exportSave} */
export const exportSave = (profile, slot) => call('export', profile, slot);
/** @type {typeof Api.importSave} */
export const importSave = (profile, slot, code) => call('import', profile, slot, code);
/** @type {typeof Api.exportAllSaves} */
export const exportAllSaves = (profile) => call('exportAll', profile);
/** @type {typeof Api.importAllSaves} */
export const importAllSaves = (profile, code) => call('importAll', profile, code);
/** @type {typeof Api.exportState} */
export const exportState = (profile) => call('exportState', profile);
/** @type {typeof Api.peekCode} */
export const peekCode = (profile, code) => call('peekCode', profile, code);
/** @type {typeof Api.copySave} */
export const copySave = (profile, from, to) => call('copy', profile, from, to);
/** @type {typeof Api.renameSave} */
export const renameSave = (profile, from, to) => call('rename', profile, from, to);

/** @type {typeof Api.adoptSave} */
export function adoptSave(profile, slot, data, version, timestamp) {
  let json;
  try {
    json = stringify(data);
  } catch (error) {
    return { ok: false, reason: 'serialize_error', error };
  }
  return call('adopt', profile, slot, json, version, timestamp);
}

const MAX_DEPTH = 512;

/**
 * Is JSON.stringify, but throws where that would silently ruin a value.
 * @param {unknown} state
 */
function stringify(state) {
  const flaw = findFlaw(state, 0);
  if (flaw) throw new TypeError(`savekit: state${flaw.path.slice(0, 200)} ${flaw.problem}`);
  const json = JSON.stringify(state);
  if (json === undefined) throw new TypeError('savekit: the state is undefined');
  return json;
}

/** @type {(value: any, depth: number) => { path: string, problem: string } | undefined} */
function findFlaw(value, depth) {
  if (typeof value?.toJSON === 'function') {
    if (value instanceof Date && Number.isNaN(value.getTime())) return unfit('an invalid Date');
    value = value.toJSON();
  }
  if (isPlain(value)) return undefined;
  if (typeof value !== 'object') return unfit(typeof value === 'number' ? String(value) : `a ${typeof value}`);
  if (depth === MAX_DEPTH) return { path: '', problem: `… contains itself, or nests deeper than ${MAX_DEPTH} levels` };

  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      const item = value[i];
      const flaw = isPlain(item) ? undefined : findFlaw(item, depth + 1);
      if (flaw) return { ...flaw, path: `[${i}]${flaw.path}` };
    }
    return undefined;
  }
  const kind = value.constructor === Object ? 'Object' : Object.prototype.toString.call(value).slice(8, -1);
  if (kind !== 'Object') return unfit(`of type ${kind}`);
  for (const key in value) {
    const item = value[key];
    const flaw = isPlain(item) ? undefined : findFlaw(item, depth + 1);
    if (flaw && Object.hasOwn(value, key)) return { ...flaw, path: `.${key}${flaw.path}` };
  }
  return undefined;
}

/** @param {unknown} value */
function isPlain(value) {
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value === 'string' || typeof value === 'boolean' || value === null || value === undefined;
}

/** @param {string} what */
function unfit(what) {
  return { path: '', problem: `is ${what}, which JSON cannot hold` };
}
