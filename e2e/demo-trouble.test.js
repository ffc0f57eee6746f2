// The demo when saves are damaged, other tabs write, or the browser does not cooperate.
import assert from 'node:assert/strict';
import { AUTO, exported, newGame, notice, openDemo, paste, picture, plays, press, progress, question, saveAs, shows, text, told, visit } from './demo.js';
import { fillOrigin, pageTest, sandboxedFrame } from './pages.js';

pageTest('after three floors, each kind of damage loses nothing', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  for (let floor = 0; floor < 3; floor++) for (const goal of ['gem', 'stairs']) await visit(page, goal);
  const reached = await progress(page);
  assert.match(reached, /depth 4, gems [1-9]/);
  for (const damage of ['Fill with zeros', 'Cut short', 'Change a digit']) {
    await press(page, damage);
    await shows(page, '#slots', 'Damaged');
    await picture(page, 'ruined');
    await page.reload();
    await press(page, 'Continue');
    await notice(page, 'Your save was recovered');
    await plays(page, reached);
    await press(page, 'Dismiss');
  }
});

pageTest('when an older save turns up, the player can go back to the last one', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  for (const goal of ['gem', 'stairs']) await visit(page, goal);
  const reached = await progress(page);
  await told(page, 'Press Continue', () => press(page, 'Put back an old save'));
  await press(page, 'Continue');
  await notice(page, 'This is an older save');
  await plays(page, 'Wren, depth 1, gems 0');
  await shows(page, '#notice', reached);
  await press(page, 'Go back to mine');
  await plays(page, reached);
  assert.equal(await text(page, '#notice'), '');
});

pageTest('a damaged save that is passed over can be recovered', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await saveAs(page, 'camp');
  await page.evaluate((key) => localStorage.setItem(key, 'garbage'), AUTO);
  await page.reload();
  await press(page, 'Continue');
  await notice(page, 'A damaged save was passed over');
  await press(page, 'Try to recover it');
  await notice(page, 'Your save was recovered');
});

for (const [stored, words] of [['garbage', 'damaged'], ['{"version":2,"timestamp":1,"data":{}}', 'newer version']]) {
  pageTest(`a save that cannot be loaded (${words}) can be exported or replaced`, async ({ open }) => {
    const page = await openDemo(open);
    await shows(page, '#latest', 'waiting');
    await page.evaluate((key, stored) => localStorage.setItem(key, stored), AUTO, stored);
    await page.reload();
    await press(page, 'Continue');
    await notice(page, 'The save cannot be loaded');
    await shows(page, '#notice', words);
    assert.ok(await exported(page, 'Export it'));
    await newGame(page);
  });
}

pageTest('a tab hears at once that another has saved, and sees both sides before it gives one up', async ({ open }) => {
  const first = await newGame(await openDemo(open));
  const second = await openDemo(open);
  await press(second, 'Continue');
  await visit(second, 'gem');
  await notice(first, 'Another tab has saved');
  await shows(first, '#notice', /This tab Wren, depth 1, gems 0 auto .*Wren, depth 1, gems 1/);

  await told(first, 'Saved.', () => press(first, 'Keep mine'));
  await shows(second, '#notice', /This tab Wren, depth 1, gems 1 auto .*Wren, depth 1, gems 0/);
  await visit(second, 'gem', { outcome: 'Not saved.' });
  await press(second, 'Load that save');
  await question(second, 'Leave this game?');
  await shows(second, 'dialog', 'gems 2');
  await press(second, 'Leave it');
  await plays(second, 'Wren, depth 1, gems 0');
  await press(second, 'History');
  await shows(second, 'dialog li', /before Keep mine[^|]*gems 1/);
});

pageTest('a tab hears that another has deleted its save, and can keep its game', async ({ open }) => {
  const first = await newGame(await openDemo(open));
  const second = await openDemo(open);
  await press(second, 'Delete');
  await press(second, 'Delete it');
  await notice(first, 'Another tab has deleted');
  await press(first, 'Keep mine');
  await shows(second, '#latest', 'Wren');
});

pageTest('with only localStorage full, New game saves, and the old run is in the history', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await visit(page, 'gem');
  await press(page, 'Title screen');
  await shows(page, '#title', 'Continue');
  await page.evaluate(fillOrigin);
  await newGame(page, 'Ash');
  await page.reload();
  await shows(page, '#latest', 'Ash');
  await press(page, 'History');
  await press(page, 'Restore', { row: 'before New game' });
  await plays(page, 'Wren, depth 1, gems 1');
});

/** These run in a page. With either, a full localStorage leaves no room anywhere. The database is full while `other-game` is stored. */
const databases = {
  missing: () => Object.defineProperty(globalThis, 'indexedDB', { value: undefined }),
  full: () => {
    const { commit } = IDBTransaction.prototype;
    IDBTransaction.prototype.commit = function () {
      if (!localStorage.getItem('other-game')) return commit.call(this);
      Object.defineProperty(this, 'error', { value: new DOMException('full', 'QuotaExceededError') });
      this.abort();
    };
  },
};
const dropBackups = () => Object.keys(localStorage).filter((key) => key.endsWith('.copy')).forEach((key) => localStorage.removeItem(key));

for (const [how, before] of Object.entries(databases)) {
  pageTest(`with storage full and IndexedDB ${how}, the player can export the game, or make room and try again`, async ({ open }) => {
    const page = await newGame(await openDemo(open, { before }));
    await visit(page, 'gem');
    await page.evaluate(dropBackups);
    await page.evaluate(fillOrigin);
    await saveAs(page, 'camp', 'Not saved.');
    await notice(page, 'Storage is full');
    assert.equal(await text(page, '#slots strong'), 'auto');
    const code = await exported(page, 'Export this game');

    await saveAs(page, 'camp', 'Not saved.');
    await page.evaluate(() => localStorage.removeItem('other-game'));
    await told(page, 'Saved as', () => press(page, 'Try again'));
    assert.equal(await text(page, '#slots strong'), 'camp | auto');
    await paste(page, code);
    await shows(page, 'dialog', 'Wren, depth 1, gems 1');
  });

  pageTest(`with storage full and IndexedDB ${how}, New game says that the old run cannot be kept, and hands it over as a code`, async ({ open }) => {
    const page = await openDemo(open, { before });
    await shows(page, '#latest', 'waiting');
    await page.evaluate(() => localStorage.setItem('other-game', 'x'));
    await newGame(page, 'W'.repeat(24));
    await visit(page, 'gem');
    const old = await progress(page);
    await page.evaluate(dropBackups);
    await page.evaluate(fillOrigin);
    // The new save may be a little larger than the old, but a second one must not fit.
    await page.evaluate(() => localStorage.setItem('other-game', localStorage.getItem('other-game').slice(800)));
    await page.reload();
    await newGame(page, 'A', 'a backup was lost');
    await question(page, 'No room for a backup');
    await paste(page, await exported(page, 'Export the old save'));
    await shows(page, 'dialog', old);
  });
}

pageTest('when IndexedDB fills during play, New game hands the old run over as a code', async ({ open }) => {
  const page = await newGame(await openDemo(open, { before: databases.full }));
  await page.evaluate(() => localStorage.setItem('other-game', 'x'));
  await visit(page, 'gem');
  await press(page, 'Title screen');
  await shows(page, '#title', 'Continue');
  await page.evaluate(dropBackups);
  await page.evaluate(fillOrigin);
  await page.evaluate(() => localStorage.setItem('other-game', localStorage.getItem('other-game').slice(800)));
  await newGame(page, 'Ash', 'a backup was lost');
  await paste(page, await exported(page, 'Export the old save'));
  await shows(page, 'dialog', 'Wren, depth 1, gems 1');
});

pageTest('with storage blocked, a player exports the running game, reloads, and plays on from the code', async ({ open }) => {
  const page = await openDemo(open, { address: '/blank' });
  async function visitSite() {
    await page.reload();
    const frame = await sandboxedFrame(page, '/web/');
    await page.$eval('iframe', (frame) => (frame.style = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0'));
    await shows(frame, '#notice', 'Saving is blocked');
    return frame;
  }
  let frame = await newGame(await visitSite(), 'Wren', 'Not saved.');
  for (const goal of ['gem', 'stairs']) await visit(frame, goal, { outcome: 'Not saved.' });
  await notice(frame, 'Saving is blocked');
  const reached = await progress(frame);
  const code = await exported(frame, 'Export this game');

  frame = await visitSite();
  await press(frame, 'Dismiss');
  await paste(frame, code);
  await question(frame, 'Play from this code?');
  await press(frame, 'Play');
  await plays(frame, reached);
  await visit(frame, 'gem', { outcome: 'Not saved.' });
  assert.notEqual(await progress(frame), reached);
});

/** Runs in a page: once asked to, holds back the next download of savekit.wasm until `cutOff()` makes it fail. */
function slowNetwork() {
  if (!sessionStorage.getItem('slow')) return;
  sessionStorage.removeItem('slow');
  globalThis.fetch = () => new Promise((_, reject) => (globalThis.cutOff = () => reject(new TypeError('Failed to fetch'))));
}

pageTest('nothing can be pressed while the game loads, and a failed download says that the saves are safe', async ({ open }) => {
  const page = await newGame(await openDemo(open, { before: slowNetwork }));
  await page.evaluate(() => sessionStorage.setItem('slow', 'yes'));
  await page.reload();
  await page.waitForFunction(() => globalThis.cutOff);
  await shows(page, '#title', 'Loading…');
  await picture(page, 'loading');
  assert.equal(await text(page, 'button:enabled'), '');

  await page.evaluate(() => globalThis.cutOff());
  await notice(page, 'The download failed');
  await shows(page, '#notice', 'Your saves are safe');
  assert.equal(await text(page, 'button:enabled'), 'Try again | ×');
  await Promise.all([page.waitForNavigation(), press(page, 'Try again')]);
  await press(page, 'Continue');
  await plays(page, 'Wren, depth 1, gems 0');
});
