// Drives WebKitGTK over WebDriver, with the part of Puppeteer's API that the tests use.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

const path = (name) => execFileSync(join(import.meta.dirname, '../scripts/webkit'), [name], { encoding: 'utf8' }).trim();

/** Starts one of WebKit's programs with its data in `home`, and returns a function that ends it and its children. */
export function startWebKit(name, args, home) {
  const folders = { HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home };
  const env = { ...process.env, ...folders, WEBKIT_DISABLE_COMPOSITING_MODE: '1', NO_AT_BRIDGE: '1' };
  const child = spawn(path(name), args, { env, detached: true, stdio: 'ignore' });
  const exited = once(child, 'exit');
  return async () => {
    process.kill(-child.pid, 'SIGKILL');
    await exited;
  };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function until(what, attempt) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await delay(20)) {
    if (await attempt()) return;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function launchWebKit() {
  return { createBrowserContext, close: async () => {} };
}

/** Each context is a browser of its own, whose storage lasts until it is closed. */
async function createBrowserContext() {
  const [home, port] = [mkdtempSync(join(tmpdir(), 'savekit-')), await freePort()];
  const stop = startWebKit('driver', [`--port=${port}`, '--host=127.0.0.1'], home);
  let base = `http://127.0.0.1:${port}`;
  async function send(command, body, method = 'POST') {
    const { value } = await (await fetch(base + command, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${command}: ${value.error}: ${value.message}`);
    return value;
  }
  async function close() {
    await stop();
    rmSync(home, { recursive: true, maxRetries: 5 });
  }
  try {
    await until('WebKitWebDriver', () => send('/status', undefined, 'GET').catch(() => false));
    const alwaysMatch = { timeouts: { script: 170_000 }, 'webkitgtk:browserOptions': { binary: path('browser'), args: ['--automation'] } };
    base += `/session/${(await send('/session', { capabilities: { alwaysMatch } })).sessionId}`;
  } catch (error) {
    await close();
    throw error;
  }

  // A session has one current window, so its pages take turns.
  let turn = Promise.resolve();
  async function newPage() {
    const { handle } = await send('/window/new', { type: 'window' });
    return pageOn((...command) => {
      const result = turn.then(() => send('/window', { handle })).then(() => send(...command));
      turn = result.catch(() => {});
      return result;
    });
  }
  return { newPage, close };
}

/** Runs in a page: WebDriver has no events, so errors wait there for the next script. */
function collectErrors() {
  const errors = (globalThis.uncollectedErrors = []);
  console.error = (...parts) => errors.push(parts.join(' '));
  addEventListener('error', (event) => errors.push(event.message));
  addEventListener('unhandledrejection', (event) => errors.push(String(event.reason)));
}

function pageOn(send) {
  const listeners = {};
  async function evaluate(fn, ...args) {
    const script = `return (async () => JSON.stringify({ value: await (${fn})(...JSON.parse(arguments[0])), errors: globalThis.uncollectedErrors?.splice(0) }))()`;
    const { value, errors = [] } = JSON.parse(await send('/execute/sync', { script, args: [JSON.stringify(args)] }));
    errors.forEach((error) => listeners.pageerror?.(error));
    return value;
  }
  return {
    evaluate,
    on: (event, listener) => (listeners[event] = listener),
    goto: (url) => send('/url', { url }).then(() => evaluate(collectErrors)),
    reload: () => send('/refresh', {}).then(() => evaluate(collectErrors)),
    addScriptTag: ({ url }) => evaluate((url) => import(url).then(() => {}), url),
    close: () => send('/window', undefined, 'DELETE'),
  };
}
