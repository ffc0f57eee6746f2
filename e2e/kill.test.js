// A browser that is killed, on a profile that lasts. KILL_AFTER_MS=100 kills it exactly that long after each change.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { launch } from './harness.js';
import { databaseKeys, loadGoGame, loadKit, scratchFolder, shared } from './pages.js';

/** Returns `visit(run)`, which starts the browser and kills it half a second after `run(page)`, or closes it. */
function lastingProfile(t) {
  const userDataDir = scratchFolder(t);
  return async (run, { kill = true } = {}) => {
    const browser = await launch({ userDataDir });
    const exited = once(browser.process(), 'exit');
    try {
      const page = await browser.newPage();
      await page.goto(`${shared.server.url}/blank`);
      await run(page);
      const [start, exactly] = [Date.now(), process.env.KILL_AFTER_MS];
      // A disk that is busy with other work may need longer, and is given that.
      await (exactly && kill ? delay(Number(exactly)) : Promise.all([delay(500), page.evaluate(databaseKeys)]));
      if (kill) t.diagnostic(`killed after ${Date.now() - start} ms`);
      else await browser.close();
    } finally {
      // The browser leads a process group of its own.
      if (browser.connected) process.kill(-browser.process().pid, 'SIGKILL');
      await exited;
    }
  };
}

const games = {
  async JavaScript(page) {
    await (await loadKit(page)).evaluate(() => void (globalThis.g = game()));
    return (...args) =>
      page.evaluate((action, slot, level, size) => {
        const { g } = globalThis;
        if (action === 'delete') return kit.deleteSave(g.p, slot) && 'ok';
        if (action === 'read') return kit.readSave(g.p, slot).reason ?? [g.state.level, g.state.noise.length];
        g.state = { noise: noise(size) };
        return g.save(level, slot).reason ?? 'ok';
      }, ...args);
  },
  async Go(page) {
    const act = (...args) => page.evaluate((...args) => goGame(...args), ...args);
    await loadGoGame(page);
    assert.equal(await act('open', ''), 'ok');
    return act;
  },
};

for (const [language, start] of Object.entries(games)) {
  for (const size of [1000, 1_000_000, 20_000_000]) {
    test(`a kill undoes no write or deletion of ${size} bytes from ${language}`, async (t) => {
      const visit = lastingProfile(t);
      await visit(async (page) => {
        const act = await start(page);
        assert.deepEqual([await act('write', 'doomed', 1, size), await act('write', 'auto', 1, 1000)], ['ok', 'ok']);
      }, { kill: false });
      await visit(async (page) => assert.equal(await (await start(page))('write', 'auto', 2, size), 'ok'));
      await visit(async (page) => {
        const act = await start(page);
        assert.deepEqual([await act('read', 'auto'), await act('delete', 'doomed')], [[2, size], 'ok']);
      });
      await visit(async (page) => {
        const act = await start(page);
        assert.deepEqual(await act('read', 'auto'), [2, size]);
        assert.match(await act('read', 'doomed'), /not_found|nothing is saved/);
      }, { kill: false });
    });
  }
}

test("case: a new player's saves and settings outlast two kills, and leave no kept copies", async (t) => {
  const visit = lastingProfile(t);
  for (const [run, settings] of [['', ''], ['loud', 'on'], ['loud', '']].entries()) {
    await visit(async (page) => {
      await loadGoGame(await loadKit(page));
      const found = await page.evaluate(async (run) => {
        const g = game();
        const found = [kit.readSave(g.p).recovered ?? false, g.state.level, kit.listBackups(g.p).filter((copy) => copy.kept).length, g.heard];
        found.push(await goGame('readSetting', 'volume'), await goGame('readSetting', 'hints'));
        for (let i = 0; i < 11; i++) {
          await new Promise((resolve) => setTimeout(resolve, 20));
          g.save(g.state.level + 1);
        }
        await goGame('writeSetting', 'volume', 'loud');
        await goGame(run ? 'removeSetting' : 'writeSetting', 'hints', 'on');
        return found;
      }, run);
      assert.deepEqual(found, [false, 11 * run, 0, [], ...settings]);
    });
  }
});
