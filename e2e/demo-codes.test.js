// Codes: into and out of the demo, and between it and examples/twin.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chooseFile, enter, exported, newGame, notice, openDemo, paste, plays, press, question, saveAs, shows, stateOf, text, visit } from './demo.js';
import { buildWasm, root } from './harness.js';
import { pageTest, scratchFolder } from './pages.js';

pageTest('a code is shown before it is imported, and moves by text and by file', async ({ t, open }) => {
  const page = await newGame(await openDemo(open), 'Zoë 🐉');
  await press(page, 'Export');
  const code = await page.$eval('dialog textarea', (area) => area.value);
  assert.equal(await page.$eval('a[download]', async (link) => (await fetch(link.href)).text()), code);
  await press(page, 'Close');
  await visit(page, 'gem');

  await paste(page, code);
  await question(page, 'Import this save?');
  await shows(page, 'dialog', /Zoë 🐉, depth 1, gems 0 .*replaces your “auto”/);
  await press(page, 'Cancel');
  await shows(page, '#slots', 'gems 1');

  await press(page, 'Delete');
  await press(page, 'Delete it');
  assert.equal(await text(page, 'a[download]'), '', 'a deleted save is still on offer');
  await chooseFile(t, page, `\uFEFF${code}\r\n`);
  await shows(page, 'dialog', 'Import this save?');
  await press(page, 'Import');
  await plays(page, 'Zoë 🐉, depth 1, gems 0');
});

pageTest("what is not a Lantern save is refused in a player's words, and changes nothing", async ({ t, open }) => {
  const page = await newGame(await openDemo(open));
  const code = await exported(page, 'Export');
  await visit(page, 'gem');
  const missing = 'That is not a Lantern save, or part of it is missing. Try copying the whole code again.';
  const refused = [
    ['{"version":1,"timestamp":1700000000000,"data":{"level":3}}', 'That is not a Lantern save.'],
    ['{"version":2,"timestamp":1700000000000,"data":{}}', 'That save is from a newer version of the game.'],
    ['{"version":1,"timest', missing],
    [code.slice(0, 80), missing],
  ];
  for (const [contents, words] of refused) {
    await chooseFile(t, page, contents);
    await notice(page, 'Not imported');
    assert.equal(await text(page, '#notice p'), `${words} | Your saves are unchanged.`);
    await press(page, 'Dismiss');
  }
  await page.reload();
  await press(page, 'Continue');
  await plays(page, 'Wren, depth 1, gems 1');
  assert.equal(await text(page, '#slots strong'), 'auto');
});

/** Builds the twin, and returns a function that runs it on a desktop of its own. */
function desktop(t) {
  const home = scratchFolder(t);
  execFileSync('go', ['build', '-o', join(home, 'twin'), './examples/twin'], { cwd: root });
  return (args, input) => execFileSync(join(home, 'twin'), args, { env: { HOME: home }, input });
}

pageTest('a code moves between the demo and its twin, on the desktop and in the browser', async ({ t, open }) => {
  const twin = desktop(t);
  buildWasm('./examples/twin', 'examples/twin/twin.wasm');
  const page = await newGame(await openDemo(open), '勇者 🐉');
  await visit(page, 'gem');
  const [state, code] = [await stateOf(page), await exported(page, 'Export')];
  assert.equal(`${twin(['import'], code)}`, 'auto: 勇者 🐉, depth 1, gems 1\n');
  assert.match(`${twin([])}`, /gems 2\n/);
  await paste(page, `${twin(['export', 'auto'])}`);
  await press(page, 'Import');
  assert.deepEqual(await stateOf(page), { ...state, gems: 2 });

  const tab = await open('/examples/twin/');
  for (const [command, output] of [['', 'gems 3'], ['list', 'auto:'], ['new Ash', 'gems 0'], ['import', 'gems 1'], ['new Ash', 'Ash']]) {
    await enter(tab, 'input', command);
    await enter(tab, 'textarea', code);
    await press(tab, 'Run');
    await shows(tab, 'pre', output);
    await tab.reload();
  }
  await page.reload();
  await press(page, 'Continue');
  await plays(page, 'Ash, depth 1, gems 0');
});

pageTest('a whole game, with thumbnails, moves to the desktop and back in one code', async ({ t, open }) => {
  const twin = desktop(t);
  const page = await newGame(await openDemo(open));
  await saveAs(page, 'start');
  for (const goal of ['gem', 'stairs']) await visit(page, goal);
  await page.reload(); // Saves within three seconds would share a picture.
  await press(page, 'Continue');
  await saveAs(page, 'camp');
  const slots = () => page.$$eval('#slots li', (rows) => rows.map((row) => [row.querySelector('strong').textContent, row.querySelector('small').textContent, row.querySelector('img').src]));
  const before = await slots();
  assert.deepEqual(before.map(([name]) => name), ['camp', 'auto', 'start']);
  assert.notEqual(before[0][2], before[2][2]);

  twin(['import'], await exported(page, 'Export all'));
  assert.equal(`${twin(['continue'])}`, `camp: ${before[0][1]}\n`);
  assert.equal(`${twin(['list'])}`, before.map(([name, progress]) => `${name}: ${progress}\n`).join(''));
  for (const [name, , picture] of before) assert.equal(`data:image/jpeg;base64,${twin(['picture', name]).toString('base64')}`, picture);

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await shows(page, '#latest', 'waiting');
  await paste(page, `${twin(['export'])}`);
  await question(page, 'Import 3 saves?');
  await press(page, 'Import');
  await shows(page, '#status', 'Loaded “camp”');
  await page.reload();
  await press(page, 'Continue');
  await shows(page, '#status', 'Loaded “camp”');
  await plays(page, before[0][1]);
  assert.deepEqual(await slots(), before);
});
