// Playing the demo, and keeping progress through a player's own choices.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { enter, newGame, openDemo, picture, plays, press, progress, question, saveAs, shows, stateOf, text, told, visit } from './demo.js';
import { root } from './harness.js';
import { pageTest } from './pages.js';

pageTest('make demo serves a game whose progress and thumbnails survive a reload', async ({ t, open }) => {
  const make = spawn('make', ['-s', '-o', 'wasm', 'demo', 'PORT=0'], { cwd: root, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => process.kill(-make.pid));
  const [address] = String(await once(make.stdout, 'data')).match(/http:\/\/127\.0\.0\.1:\d+\//);
  const page = await openDemo(open, { address, animated: true });
  await shows(page, '#latest', 'waiting');
  await picture(page, 'first visit');
  await newGame(page);
  await visit(page, 'gem');
  await visit(page, 'fire', { by: 'mouse' });
  await saveAs(page, 'Before the stairs');
  await visit(page, 'stairs');
  await picture(page, 'playing');
  const reached = await progress(page);

  await page.reload();
  await shows(page, '#latest', reached);
  await picture(page, 'continue');
  assert.deepEqual(await page.$$eval('#slots img', (all) => Promise.all(all.map((img) => img.decode().then(() => img.naturalWidth)))), [130, 130]);
  await page.keyboard.press('Enter');
  await plays(page, reached);
});

pageTest('New game asks first, and the history says where the old run is', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await visit(page, 'gem');
  await press(page, 'Title screen');
  await press(page, 'New game');
  await question(page, 'Start a new game?');
  await shows(page, 'dialog', /Wren, depth 1, gems 1 .*history/);
  await press(page, 'Cancel');
  await shows(page, '#slots', 'Wren, depth 1, gems 1');

  await newGame(page, 'Ash');
  for (const goal of ['gem', 'gem', 'stairs', 'gem', 'gem']) await visit(page, goal);
  const second = await progress(page);
  await page.reload();
  await shows(page, '#latest', second);
  await page.evaluate(() => (Date.now = ((now) => () => now() + 120_000)(Date.now)));
  await press(page, 'History');
  await question(page, 'History');
  await shows(page, 'dialog li', /before New game \d minutes ago Wren, depth 1, gems 1/);
  await press(page, 'Restore', { row: 'before New game' });
  await plays(page, 'Wren, depth 1, gems 1');
  await press(page, 'History');
  await press(page, 'Restore', { row: 'before Restore' });
  await plays(page, second);
});

pageTest('saving under a name that exists asks first, and keeps the old save', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await saveAs(page, 'camp');
  await visit(page, 'gem');
  await enter(page, '#slot-name', 'camp');
  await press(page, 'Save');
  await question(page, 'Save over “camp”?');
  await shows(page, 'dialog', /gems 0 .*gems 1/);
  await press(page, 'Cancel');
  await shows(page, '#slots li', /camp[^|]*gems 0/);
  await press(page, 'Save');
  await told(page, 'Saved as', () => press(page, 'Save over it'));
  await shows(page, '#slots li', /camp[^|]*gems 1/);
  await press(page, 'History', { row: 'camp' });
  await press(page, 'Restore', { row: 'gems 0' });
  await plays(page, 'Wren, depth 1, gems 0');
});

pageTest('spaces make neither a nameless save nor a twin', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await saveAs(page, 'my camp');
  await enter(page, '#slot-name', '   ');
  await press(page, 'Save');
  assert.equal(await text(page, '#slots strong'), 'my camp | auto');
  await enter(page, '#slot-name', ' my  camp ');
  await press(page, 'Save');
  await told(page, 'Saved as', () => press(page, 'Save over it'));
  assert.equal(await text(page, '#slots strong'), 'my camp | auto');
});

pageTest('Continue gives the game that was just left, even an older save', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await saveAs(page, 'camp');
  await visit(page, 'gem');
  await told(page, /stays in its history.*Saved/, () => press(page, 'Load', { row: 'camp' }));
  await page.reload();
  await press(page, 'Continue');
  await plays(page, 'Wren, depth 1, gems 0');
  await press(page, 'History', { row: 'auto' });
  await shows(page, 'dialog li', /before loading “camp”[^|]*gems 1/);
  await press(page, 'Close');

  for (const key of 'wasd') await page.keyboard.press(key);
  const left = await stateOf(page);
  await press(page, 'Title screen');
  await press(page, 'Continue');
  assert.deepEqual(await stateOf(page), left);
});

pageTest("a player's words are shown as text", async ({ open }) => {
  const markup = '<img src=x onerror=1>';
  const page = await newGame(await openDemo(open), markup);
  await saveAs(page, markup);
  await press(page, 'Delete');
  await shows(page, 'dialog', `Delete “${markup}”?`);
  assert.equal(await page.$('img[src=x]'), null);
  await press(page, 'Delete it');
  assert.equal(await text(page, '#slots strong'), 'auto');
});
