// The tarball under each bundler, with no settings for savekit.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build as esbuild } from 'esbuild';
import webpack from 'webpack';
import { serve } from '../harness.js';
import { pageTest, until } from '../pages.js';
import { counter, countsVisits, countsVisitsAt, page, titleOf } from './counter.js';
import { npmProject, recipe, writeFiles } from './install.js';

const game = { 'index.html': page('game.js'), 'game.js': counter('savekit') };

async function devServer(t, vite, root, config) {
  writeFiles(root, { 'public/favicon.ico': '' });
  const server = await (await import(vite)).createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0 }, ...config });
  t.after(() => server.close());
  return (await server.listen()).resolvedUrls.local[0];
}

for (const [vite, name] of Object.entries({ vite6: 'Vite 6', vite7: 'Vite 7', vite: 'Vite 8' })) {
  pageTest(`case: ${name}, in its dev server and in a build under a sub-path`, async (context) => {
    const root = npmProject(context.t, game);
    await countsVisitsAt(context, await devServer(context.t, vite, root));
    await (await import(vite)).build({ root, logLevel: 'error', base: '/games/cave/', build: { outDir: 'site/games/cave' } });
    await countsVisits(context, join(root, 'site'), '/games/cave/');
  });
}

pageTest('case: a hot reload in Vite 7 keeps the deferred save, with the recipe and without closing', async ({ t, open }) => {
  for (const source of [recipe('game.js'), recipe('game.js').replace('closeSaveProfile(saves)', '{}')]) {
    const edition = (n) => `${source}
      const play = () => (state.level++, writeSaveDeferred(saves));
      import { flushSaves } from 'savekit';
      globalThis.running = { edition: ${n}, loaded: state.level, save: () => [play(), flushSaves(saves)] };
      import.meta.hot.on('vite:beforeUpdate', play);`;
    const root = npmProject(t, { 'index.html': page('game.js'), 'game.js': edition(1) });
    const tab = await open(await devServer(t, 'vite7', root));
    await until(tab, () => globalThis.running);
    // With no timers, the write that is deferred just before the update is certain to be pending.
    await tab.evaluate(() => (globalThis.setTimeout = globalThis.samePage = () => 0));
    writeFiles(root, { 'game.js': edition(2) });
    await until(tab, () => globalThis.running?.edition === 2);
    assert.deepEqual(await tab.evaluate(() => ['samePage' in globalThis, globalThis.running.loaded, globalThis.running.save()]), [true, 2, [{ ok: true }, { ok: true }]]);
    await tab.evaluate(() => localStorage.clear());
    await tab.close();
  }
});

pageTest("in a workspace, Vite 7's dev server works with the line that the error gives", async (context) => {
  const top = npmProject(context.t, { 'package.json': '{"type":"module","workspaces":[]}' });
  const root = join(top, 'game');
  writeFiles(root, { ...game, 'package.json': '{}' });
  const tab = await context.open(await devServer(context.t, 'vite7', root));
  const [, line] = (await titleOf(tab)).match(/Add this to vite.config.js: (.*)/);
  await tab.close();
  context.errors.length = 0; // The browser may have logged a 404.
  await countsVisitsAt(context, await devServer(context.t, 'vite7', root, (0, eval)(`({ ${line} })`)));
});

pageTest('a webpack 5 build', async (context) => {
  const folder = npmProject(context.t, { 'dist/index.html': page('main.js', 'text/javascript'), 'src/index.js': counter('savekit') });
  const stats = await promisify(webpack)({ context: folder, mode: 'production', performance: false, output: { path: join(folder, 'dist') } });
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
  await countsVisits(context, folder, '/dist/');
});

pageTest('case: esbuild works with the line that the error gives, as a module and as a classic script', async (context) => {
  const folder = npmProject(context.t, game);
  for (const [format, type] of [['esm', 'module'], ['iife', 'text/javascript']]) {
    await esbuild({ absWorkingDir: folder, entryPoints: ['game.js'], bundle: true, minify: true, format, outdir: 'dist', logLevel: 'error' });
    writeFiles(folder, { 'index.html': page('dist/game.js', type) });
    const server = await serve(folder);
    context.t.after(server.close);
    const [line] = (await titleOf(await context.open(server.url))).match(/cp .*/);
    assert.match(context.errors.pop(), /404/);
    assert.ok(readFileSync(join(folder, 'node_modules/savekit/README.md'), 'utf8').includes(line));
    execSync(line, { cwd: folder });
    await countsVisits(context, folder, '/');
    rmSync(join(folder, 'dist'), { recursive: true });
  }
});
