// Measures what a player downloads, in megabytes after gzip.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { env } from 'node:process';
import { gzipSync } from 'node:zlib';
import { root } from '../e2e/harness.js';

const EBITENGINE = 'github.com/hajimehoshi/ebiten/v2@v2.10.6';

/** @param {string} path */
export const gzipped = (path) => gzipSync(readFileSync(`${root}/${path}`)).length / 1e6;

/** Builds two small games with and without savekit. Ebitengine goes into a copy of go.mod, so savekit does not depend on it. */
export function measureGames() {
  /** @type {(command: string, ...args: string[]) => unknown} */
  const go = (command, ...args) =>
    execFileSync('go', [command, '-modfile=.bin/game.mod', ...args], { cwd: root, env: { ...env, GOOS: 'js', GOARCH: 'wasm' }, stdio: 'pipe' });
  /** @param {string[]} files */
  function build(...files) {
    go('build', '-trimpath', '-ldflags=-s -w', '-o', '.bin/game.wasm', ...files.map((name) => `bench/testdata/game/${name}.go`));
    return gzipped('.bin/game.wasm');
  }
  /** @param {string} engine */
  const sizes = (engine) => ({ without: build('state', engine, 'unsaved'), with: build('state', engine, 'saved') });

  for (const file of ['mod', 'sum']) copyFileSync(`${root}/go.${file}`, `${root}/.bin/game.${file}`);
  go('get', EBITENGINE);
  return { 'A Go game on a plain canvas': sizes('canvas'), 'A Go game on Ebitengine': sizes('ebitengine') };
}
