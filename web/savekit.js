// savekit for JavaScript games: a thin module over savekit.wasm, which holds all
// the save logic. savekit.d.ts documents each export.

import { startModule } from './savekit-loader.js';
import { stringify } from './savekit-state.js';
import { MemoryStorage, insideStorage, supervised } from './savekit-storage.js';

export { MemoryStorage };

/** @import * as Api from './savekit.js' */

/**
 * @typedef {{ ok: boolean, [field: string]: any }} Result
 * @typedef {Record<string, (...args: unknown[]) => Result>} Primitives
 * @typedef {object} Binding A profile's link to its twin in the module.
 * @property {Api.SaveProfileConfig<any>} config
 * @property {number} [id] Set once the module has opened it.
 * @property {Set<unknown>} failedReads The slots asked for before then; true is the latest.
 * @property {boolean} [guessed] saveExists or listSaves had to answer before then.
 * @property {boolean} [warned] onError knows that deferred writes fail until then.
 */

/** @type {Primitives | undefined} */
let primitives;
/** @type {ReturnType<typeof Api.init> | undefined} */
let starting;
/** @type {unknown} Why the last init failed, until the next begins. */
let initError;
/** @type {Map<object, Binding>} The profiles that have not been closed. */
const bindings = new Map();
/** Node is exiting, and will run no more timers. */
let exiting = false;

/** @type {typeof Api.init} */
export function init(source) {
  initError = undefined;
  starting ??= start(source).then(
    () => ({ ok: true }),
    (error) => {
      [starting, initError] = [undefined, error];
      return { ok: false, error };
    },
  );
  return starting;
}

/** @param {Api.ModuleSource} [source] */
async function start(source) {
  const published = await startModule(source);
  await published.ready(...[...bindings.values()].flatMap(({ config }) => (config.storage ? [] : config.key)));
  primitives = published;
  const early = [...bindings];
  for (const [, binding] of early) open(binding);
  for (const [profile, { config, guessed }] of early) {
    if (guessed && config.onChange) for (const { name } of ask('list', profile) ?? []) queueMicrotask(() => config.onChange?.(name));
  }
  globalThis.process?.on?.('exit', () => {
    exiting = true;
    for (const profile of bindings.keys()) call('flush', profile);
  });
}

/** A class, because a store such as MobX would copy a plain object. */
class SaveProfile {
  /** @param {Api.SaveProfileConfig<any>} config */
  constructor(config) {
    this.key = config.key;
    this.version = config.version;
    this.config = config;
  }
}

/** @type {typeof Api.createSaveProfile} */
export function createSaveProfile(config) {
  checkConfig(config);
  const profile = Object.freeze(new SaveProfile(config));
  const binding = { config, failedReads: new Set() };
  if (primitives) open(binding);
  bindings.set(profile, binding);
  return profile;
}

/** @type {typeof Api.closeSaveProfile} */
export function closeSaveProfile(profile) {
  if (insideStorage) return call('close', profile); // It is refused, so the profile stays.
  const result = bindings.get(profile)?.id === undefined ? { ok: true } : call('close', profile);
  bindings.delete(profile);
  return result;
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
  const { storage } = config;
  const methods = /** @type {const} */ (['getItem', 'setItem', 'removeItem', 'key']);
  need(
    storage === undefined || (methods.every((name) => typeof storage?.[name] === 'function') && 'length' in storage),
    `storage must be shaped like localStorage, with ${methods.join(', ')} and length`,
  );
}

const CALLED_BY_STORAGE = 'the methods of config.storage must not call savekit';

/** @param {Binding} binding */
function open(binding) {
  if (insideStorage) throw new TypeError(`savekit: ${CALLED_BY_STORAGE}`);
  const { config } = binding;
  binding.id = primitives?.open({
    key: config.key,
    version: config.version,
    noBackups: config.noBackups,
    secret: config.secret,
    secretSince: config.secretSince,
    storage: config.storage && supervised(config.storage),
    // A String object tells the module that the text has been checked.
    serialize: () => Object(stringify(config.serialize())),
    deserialize: (/** @type {unknown} */ data) => void finished(config.deserialize(data)),
    migrate: config.migrate && ((/** @type {unknown} */ data, /** @type {number} */ from) => finished(config.migrate?.(data, from))),
    summary: config.summary && (() => finished(config.summary?.())),
    thumbnail: config.thumbnail?.bind(config),
    onChange: config.onChange?.bind(config),
    onError: (/** @type {string} */ slot, /** @type {unknown} */ error) => report(config, slot, error),
  }, ...binding.failedReads).profile;
}

/**
 * A load that goes on in a promise could fail after its guard was lifted, and a summary would be empty.
 * @param {unknown} result
 */
function finished(result) {
  if (result instanceof Promise) throw new TypeError('savekit: this callback must finish before it returns, not give a promise');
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
  if (!binding) return failure('invalid_call', 'the profile has been closed, or is not from createSaveProfile');
  if (insideStorage) return failure('invalid_call', CALLED_BY_STORAGE);
  if (!primitives || binding.id === undefined) return tooEarly(name, binding, args[0]);
  // If the game has all but used up the stack, let it overflow here: inside Go that would end the module.
  useStack(1000);
  return primitives[name](binding.id, ...args);
}

/**
 * Answers a call that the module is not there for, and notes what it must be told when it is.
 * @type {(name: string, binding: Binding, slot: any) => Result}
 */
function tooEarly(name, binding, slot) {
  const result = initError
    ? failure('disabled', 'init() could not load savekit.wasm', { cause: initError })
    : failure('disabled', starting ? 'still loading: await init() first' : 'init() has not been called');
  if (name === 'load') binding.failedReads.add(slot);
  if (name === 'loadLatest') binding.failedReads.add(true);
  if (name === 'exists' || name === 'list') {
    // "No save" would send the player to New game, so these two say that there may be one.
    binding.guessed = true;
    result.value = name === 'exists' || [{ name: 'default', timestamp: 0, version: 0, sizeBytes: 0, unknown: true }];
  }
  if (name === 'status') result.value = initError ? 'download_failed' : 'loading';
  if (name === 'saveDeferred' && !binding.warned) {
    binding.warned = true;
    report(binding.config, slot ?? 'default', result.error);
  }
  return result;
}

/** @type {(reason: string, message: string, options?: ErrorOptions) => Result} */
function failure(reason, message, options) {
  return { ok: false, reason, error: Object.assign(new Error(`savekit: ${message}`, options), { reason }) };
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
export const writeSaveDeferred = (profile, slot) => call(exiting ? 'save' : 'saveDeferred', profile, slot);
/** @type {typeof Api.flushSaves} */
export const flushSaves = (profile) => call('flush', profile);
/** @type {typeof Api.whenStored} */
export const whenStored = async (profile) => call('stored', profile);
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

/** @type {typeof Api.storageStatus} */
export function storageStatus(profile) {
  const { ok, value = 'blocked' } = call('status', profile);
  return ok && profile.config.storage instanceof MemoryStorage ? 'temporary' : value;
}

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
