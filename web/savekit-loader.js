// Finds savekit.wasm, compiles it and starts it.

/** @import { ModuleSource } from './savekit.js' */

// A bundle that is not a module has no import.meta, and knows its own address only while it starts.
const classicScript = /** @type {HTMLScriptElement | undefined} */ (globalThis.document?.currentScript)?.src;

// The dev servers of Vite 6 and 7 copy a package's scripts to this folder, and leave its other files behind.
const VITE_CACHE = /\/\.vite\/deps\/savekit\.wasm.*/;

/**
 * Runs the module, and returns the functions that it publishes.
 * @param {ModuleSource} [source]
 */
export async function startModule(source) {
  const [Go, module] = await Promise.all([loadRuntime(), source ? compile(source) : compileDefault()]);
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const before = Reflect.get(globalThis, 'savekit');
  go.run(instance);
  const published = Reflect.get(globalThis, 'savekit');
  if (published === before) throw new Error('savekit: that module is not savekit.wasm');
  return published;
}

function compileDefault() {
  let url;
  try {
    url = new URL('./savekit.wasm', import.meta.url).href; // Bundlers look for this very form.
  } catch {
    url = new URL('savekit.wasm', classicScript || location.href).href;
  }
  if (VITE_CACHE.test(url)) {
    return download(url.replace(VITE_CACHE, '/savekit/savekit.wasm'), "Add this to vite.config.js: optimizeDeps: { exclude: ['savekit'] }");
  }
  return download(url, 'If your bundler left it out, add this to your build, with your own folder for dist: cp node_modules/savekit/savekit.wasm dist/');
}

/** @param {ModuleSource} source */
function compile(source) {
  if (typeof source === 'string' || 'href' in source) return download(String(source), 'Check the address that init() was given.');
  return WebAssembly.compile(source);
}

/**
 * @param {string} url
 * @param {string} advice What to do if the module is not there.
 */
async function download(url, advice) {
  /** @type {(what: string, cause?: unknown) => never} */
  const missing = (what, cause) => {
    throw new Error(`savekit: savekit.wasm is not at ${url} (${what}). ${advice}`, { cause });
  };
  // Node cannot fetch a file. An import of its modules would upset the bundlers.
  const fs = url.startsWith('file:') && globalThis.process?.getBuiltinModule?.('fs');
  if (fs) {
    const path = globalThis.process.getBuiltinModule('url').fileURLToPath(url);
    return WebAssembly.compile(await fs.promises.readFile(path).catch((error) => missing(error.code, error)));
  }

  const response = await fetch(url).catch((cause) => {
    throw new Error(`savekit: could not download ${url}: ${cause}`, { cause });
  });
  if (response.status === 404) missing('404');
  if (!response.ok) throw new Error(`savekit: could not download ${url}: the server answered ${response.status}`);
  if (response.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(response);

  // Some servers label the module wrongly, and some answer with their front page for any file that they lack.
  const bytes = await response.arrayBuffer();
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== '\0asm') missing('something else is');
  return WebAssembly.compile(bytes);
}

/** @type {Promise<any> | undefined} */
let runtime;

/** The page's latest import of a runtime. Copies of savekit take turns, because each borrows globalThis.Go. */
const LATEST = Symbol.for('savekit.runtime');

/** Imports the runtime once, even if an init fails and another begins while it is on its way. */
function loadRuntime() {
  if (!runtime) {
    runtime = Promise.allSettled([Reflect.get(globalThis, LATEST)]).then(importRuntime);
    runtime.catch(() => (runtime = undefined));
    Reflect.set(globalThis, LATEST, runtime);
  }
  return runtime;
}

/**
 * Returns the Go class of our own wasm_exec.js. That script sets globalThis.Go,
 * and so may another Go version's on this page, before or while ours loads.
 */
async function importRuntime() {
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
    // It gives a browser a stand-in for Node's process, and libraries that find one read its env.
    globalThis.process.env ??= {};
    return classes.length > 1 ? classes.pop() : classes[0];
  } finally {
    Reflect.deleteProperty(globalThis, 'Go');
    if (classes.at(-1)) Reflect.set(globalThis, 'Go', classes.at(-1));
  }
}
