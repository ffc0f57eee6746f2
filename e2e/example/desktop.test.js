// Plays examples/miner in a real window, on an X server of its own.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { root } from '../harness.js';
import { playerOf, until } from './player.js';

const need = (...what) => execFileSync('sh', ['scripts/need', ...what], { cwd: root, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();

describe('on a desktop', { skip: process.platform !== 'linux' && 'it needs an X server' }, () => {
  const servers = [];
  let scratch, env, xdotool;

  /** Starts a server, and returns the first thing that it prints. */
  async function serve(program, ...args) {
    const server = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    servers.unshift(server);
    for await (const text of server.stdout.iterator({ destroyOnReturn: false })) return String(text).trim();
    assert.fail(`${program} did not start`);
  }

  before(async () => {
    scratch = mkdtempSync(join(tmpdir(), 'savekit-'));
    execFileSync('go', ['build', '-o', join(scratch, 'miner'), '.'], { cwd: join(root, 'examples/miner') });
    env = { PATH: process.env.PATH, HOME: scratch };
    const xvfb = need('XVFB', 'Xvfb', 'xvfb libgl1-mesa-dri');
    // With -r no key repeats, however long a busy machine holds it down.
    env.DISPLAY = `:${await serve(xvfb, '-displayfd', '1', '-nolisten', 'tcp', '-noreset', '-r', '-screen', '0', '1024x768x24')}`;
    await serve(need('OPENBOX', 'openbox', 'openbox'), '--startup', 'echo ready'); // Only a window manager asks a window to close.
    const path = need('XDOTOOL', 'xdotool', 'xdotool');
    xdotool = async (...args) => (await promisify(execFile)(path, args, { env })).stdout.trim();
  });

  after(() => {
    for (const server of servers) server.kill();
    rmSync(scratch, { recursive: true });
  });

  /** Returns a computer with no saves, where `start()` launches the game. */
  function computer(t) {
    const data = mkdtempSync(join(scratch, 'data-'));
    const folder = join(data, 'savekit/miner');
    async function start() {
      const game = spawn(join(scratch, 'miner'), { env: { ...env, XDG_DATA_HOME: data }, stdio: ['ignore', 'ignore', 'pipe'] });
      let log = '';
      game.stderr.on('data', (text) => (log += text));
      const closed = once(game, 'close');
      t.after(() => (game.kill('SIGKILL'), closed));
      const running = () => game.exitCode === null && game.signalCode === null;
      const focused = () => (assert.ok(running(), log), xdotool('getactivewindow', 'getwindowpid').catch(String));
      await until(focused, (pid) => Number(pid) === game.pid, 'the window');
      const key = (name) => xdotool('key', name);
      async function exits(code = 0) {
        await until(running, (yes) => !yes, 'the game to end');
        assert.deepEqual(await closed, [code, null], log);
        return log;
      }
      return playerOf({
        title: () => xdotool('getactivewindow', 'getwindowname'),
        key,
        askToClose: () => key('alt+F4'),
        closeWindow: () => key('alt+F4').then(() => exits()),
        interrupt: (code) => (game.kill('SIGINT'), exits(code)),
      });
    }
    return { start, folder };
  }

  test('closing the window, and Ctrl-C, each keep the last move', async (t) => {
    const { start } = computer(t);
    let player = await start();
    await player.choose('Settings', 'Hints: on', 'Back', 'New game');
    let progress = await player.dig(4);
    await player.closeWindow();

    player = await start();
    assert.equal(await player.choose('Continue'), progress);
    progress = await player.dig(3);
    await player.interrupt();

    player = await start();
    assert.equal(await player.choose('Settings', 'Hints: off', 'Back', 'Continue'), progress);
  });

  test('the player hears of a damaged save and of one that a sync put back, and loses nothing', async (t) => {
    const { start, folder } = computer(t);
    let player = await start();
    await player.choose('New game');
    const autosave = join(folder, readdirSync(folder).find((name) => name.endsWith('.save')));
    const old = readFileSync(autosave);
    const progress = await player.dig(3);
    await player.closeWindow();

    writeFileSync(autosave, readFileSync(autosave).subarray(0, 100));
    player = await start();
    assert.equal(await player.choose('Continue'), `${progress} Your save was damaged, so its backup was loaded.`);
    await player.closeWindow();

    writeFileSync(autosave, old);
    player = await start();
    assert.match(await player.choose('Continue'), /This save is behind/);
    assert.equal(await player.choose('Go back to my last save'), progress);
  });

  test('a save from a newer Miner is refused in plain words, and left alone', async (t) => {
    const { start, folder } = computer(t);
    const [file, newer] = [join(folder, 'miner.future.save'), '{"version":2,"timestamp":1700000000000,"data":{"Y":40}}'];
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, newer);
    const player = await start();
    assert.match(await player.choose('Continue'), /Could not load. The save is from a newer Miner/);
    await player.closeWindow();
    assert.equal(readFileSync(file, 'utf8'), newer);
  });

  test('the window stays open while the last moves cannot be saved', async (t) => {
    const { start, folder } = computer(t);
    let player = await start();
    await player.choose('New game');
    renameSync(folder, `${folder}-away`);
    writeFileSync(folder, ''); // A file in the folder's place fails every write, even root's.
    const progress = await player.dig(1);
    await player.sees(/reported a problem|Saving is blocked/);
    await player.askToClose();
    await player.sees(/Your last moves are not saved/);

    rmSync(folder);
    renameSync(`${folder}-away`, folder);
    await player.closeWindow();
    player = await start();
    assert.equal(await player.choose('Continue'), progress);
  });
});
