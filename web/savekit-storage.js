// The stores that a game may pass in place of localStorage.

/** @import { SaveStorage } from './savekit.js' */

/** @implements {SaveStorage} */
export class MemoryStorage {
  /** @type {Map<string, string>} */
  #items = new Map();
  /** @type {string[] | undefined} */
  #keys;

  get length() {
    return this.#items.size;
  }

  /** @param {number} index */
  key(index) {
    return (this.#keys ??= [...this.#items.keys()])[index] ?? null;
  }

  /** @param {string} key */
  getItem(key) {
    return this.#items.get(key) ?? null;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  setItem(key, value) {
    this.#items.set(key, String(value));
    this.#keys = undefined;
  }

  /** @param {string} key */
  removeItem(key) {
    this.#items.delete(key);
    this.#keys = undefined;
  }

  clear() {
    this.#items.clear();
    this.#keys = undefined;
  }
}

/** True while a method of a game's store runs. The module holds its locks then, so a call into it would never return. */
export let insideStorage = false;

/**
 * Returns a game's store as the module should see it.
 * @param {SaveStorage} storage
 */
export function supervised(storage) {
  /** @param {() => unknown} method */
  function use(method) {
    insideStorage = true;
    try {
      const result = method();
      if (result instanceof Promise) throw new TypeError('the methods of config.storage must finish before they return, not give a promise');
      return result ?? null;
    } finally {
      insideStorage = false;
    }
  }
  return {
    get length() {
      return use(() => storage.length);
    },
    key: (/** @type {number} */ index) => use(() => storage.key(index)),
    getItem: (/** @type {string} */ key) => use(() => storage.getItem(key)),
    setItem: (/** @type {string} */ key, /** @type {string} */ value) => use(() => storage.setItem(key, value)),
    removeItem: (/** @type {string} */ key) => use(() => storage.removeItem(key)),
  };
}
