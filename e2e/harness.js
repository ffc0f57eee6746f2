// A real browser and a loopback server, for the tests and the benchmark.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, resolve } from 'node:path';
import puppeteer from 'puppeteer-core';

export const root = resolve(import.meta.dirname, '..');
export const inFirefox = process.env.TEST_BROWSER === 'firefox';
export const inWebKit = process.env.TEST_BROWSER === 'webkit';

/** @param {import('puppeteer-core').LaunchOptions} [options] */
export function launch(options) {
  const find = inFirefox ? ['scripts/need', 'FIREFOX', 'firefox-esr firefox', 'firefox-esr'] : ['scripts/chrome'];
  const chromeFlags = ['--disable-component-update', '--disable-quic', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  return puppeteer.launch({
    browser: inFirefox ? 'firefox' : 'chrome',
    executablePath: execFileSync('sh', find, { cwd: root, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim(),
    args: inFirefox ? [] : chromeFlags,
    protocolTimeout: 900_000,
    ...options,
  });
}

/** @type {Record<string, string>} */
const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm', '.svg': 'image/svg+xml' };

/**
 * Serves a folder, and an empty page at /blank and below.
 * @param {string} folder
 * @param {Record<string, string>} [headers]
 */
export async function serve(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const blank = path.startsWith('/blank') || path === '/favicon.ico';
    const body = blank ? '<!doctype html><title>blank</title>' : await readFile(join(folder, path)).catch(() => undefined);
    // A sandboxed frame has no origin, so it fetches modules as a stranger.
    const own = { 'Content-Type': types[extname(path)] ?? 'text/html', 'Access-Control-Allow-Origin': '*' };
    response.writeHead(body ? 200 : 404, { ...own, ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, close: () => void server.close().closeAllConnections() };
}

/** @type {(source: string, output: string, options?: { cwd?: string, env?: Record<string, string> }) => void} */
export function buildWasm(source, output, { cwd = root, env } = {}) {
  execFileSync('go', ['build', '-o', output, source], { cwd, env: { ...process.env, GOOS: 'js', GOARCH: 'wasm', ...env } });
}
