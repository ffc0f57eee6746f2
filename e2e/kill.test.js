// A browser that is killed, on a profile that lasts. KILL_AFTER_MS=100 kills it exactly that long after each change.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { inFirefox, launch } from './harness.js';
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
  test(`a kill undoes no write or deletion of 20 MB, 1 MB or 1 KB from ${language}`, async (t) => {
    const visit = lastingProfile(t);
    const sizes = [20_000_000, 1_000_000, 1000];
    await visit(async (page) => {
      const act = await start(page);
      for (const size of sizes) assert.equal(await act('write', `doomed-${size}`, 0, size), 'ok');
    }, { kill: false });

    let last;
    for (const size of [...sizes, undefined]) {
      await visit(async (page) => {
        const act = await start(page);
        if (last) {
          assert.deepEqual(await act('read', 'auto'), [last, last]);
          assert.match(await act('read', `doomed-${last}`), /not_found|nothing is saved/);
        }
        if (size) assert.deepEqual([await act('write', 'auto', size, size), await act('delete', `doomed-${size}`)], ['ok', 'ok']);
        last = size;
      });
    }
  });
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

test('a save that the database has no room for is told, and leaves the one before', async (t) => {
  const browser = await launch({ userDataDir: scratchFolder(t), extraPrefsFirefox: { 'dom.quotaManager.temporaryStorage.fixedLimit': 8000 } });
  try {
    const page = await browser.newPage();
    await page.goto(`${shared.server.url}/blank`);
    if (!inFirefox) await (await page.createCDPSession()).send('Storage.overrideQuotaForOrigin', { origin: shared.server.url, quotaSize: 8e6 });
    const results = await (await loadKit(page)).evaluate(async () => {
      const g = game();
      g.save(1);
      g.state = { noise: noise(15e6) };
      return [g.save(2).ok, (await kit.whenStored(g.p)).reason, g.heard, kit.peekSave(g.p).data];
    });
    assert.deepEqual(results, [true, 'quota', [['default', 'quota']], { level: 1 }]);
    await page.reload();
    assert.deepEqual(await (await loadKit(page)).evaluate(() => kit.peekSave(game().p).data), { level: 1 });
  } finally {
    await browser.close();
  }
});
