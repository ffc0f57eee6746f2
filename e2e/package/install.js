// Installs both packages outside the checkout, as their users would.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../harness.js';

export const MODULE = 'github.com/savekit/savekit';

export const run = (cwd, env, program, ...args) => execFileSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' });

// The one in pages.js would start a browser for the tests that need none.
function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'savekit-'));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Returns a project that has the npm tarball installed. */
export function npmProject(t, files) {
  const folder = scratchFolder(t);
  writeFiles(folder, { 'package.json': '{"type":"module"}', ...files });
  run(folder, {}, 'npm', 'install', '--offline', join(root, 'dist', readdirSync(join(root, 'dist'))[0]));
  return folder;
}

/** Returns the block of docs/javascript.md that starts with a comment which names a file. */
export function recipe(file) {
  const [, block] = readFileSync(join(root, 'docs/javascript.md'), 'utf8').split(`\n// ${file}\n`);
  return block.slice(0, block.indexOf('```'));
}

/** Returns a module that has run `go get` on a git repository of the working tree, and its `go` command. */
export function goProject(t, files) {
  const top = scratchFolder(t);
  const [repository, folder] = [join(top, 'savekit'), join(top, 'game')];
  for (const file of run(root, {}, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  }
  const git = (...args) => run(repository, {}, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args);
  [git('init'), git('add', '.'), git('commit', '--no-gpg-sign', '-m', 'Snapshot')];

  // A module cache of its own, filled from the usual one where it can be.
  const [cache, proxy] = run(root, {}, 'go', 'env', 'GOMODCACHE', 'GOPROXY').split('\n');
  const env = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${pathToFileURL(repository)}.insteadOf`,
    GIT_CONFIG_VALUE_0: `https://${MODULE}`,
    GOPRIVATE: MODULE,
    GOPROXY: `${pathToFileURL(join(cache, 'cache/download'))},${proxy}`,
    GOMODCACHE: join(top, 'modules'),
    GOBIN: join(top, 'bin'),
    GOFLAGS: '-modcacherw -trimpath',
  };
  const go = (more, ...args) => run(folder, { ...env, ...more }, 'go', ...args);
  writeFiles(folder, files);
  go({}, 'mod', 'init', 'game');
  go({}, 'get', `${MODULE}/profile@latest`);
  return { folder, bin: env.GOBIN, go };
}
