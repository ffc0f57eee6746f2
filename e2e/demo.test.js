// Plays the demo through each of its states. With SCREENSHOTS set to a folder, it keeps a picture of each.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WIDTH, HEIGHT, caveOf, route } from '../web/demo/game.js';
import { buildWasm, root } from './harness.js';
import { fillOrigin, pageTest, sandboxedFrame, scratchFolder, withoutIndexedDB } from './pages.js';

const AUTO = 'savekit:lantern:lantern.auto.save';
const saved = (page, key = AUTO) => page.evaluate((key) => JSON.parse(localStorage.getItem(key)).data, key);
const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
const shows = (page, selector, words) =>
  page.waitForFunction((s, w) => document.querySelector(s)?.checkVisibility() && document.querySelector(s).textContent.includes(w), { polling: 20 }, selector, words);

async function press(page, label, within = 'body') {
  await page.bringToFront?.();
  const find = (within, label) => [...document.querySelectorAll(`${within} button`)].find((b) => b.textContent === label && !b.disabled && b.checkVisibility());
  await (await page.waitForFunction(find, { polling: 20 }, within, label)).click();
}

async function picture(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await new Promise((resolve) => setTimeout(resolve, 400));
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}

async function notice(page, title) {
  await shows(page, '#notice-title', title);
  await picture(page, title.toLowerCase().replaceAll(' ', '-'));
}

const openDemo = (open, viewport = { width: 1100, height: 800 }, address = '/web/') => open(address, (page) => page.setViewport(viewport));

async function newGame(page, hero = 'Wren') {
  await (await page.waitForSelector('#hero-name', { visible: true })).type(hero);
  await page.evaluate(() => (Math.random = () => 0.25));
  await press(page, 'New game');
  return page;
}

async function saveAs(page, name) {
  await page.$eval('#slot-name', (input, name) => (input.value = name), name);
  await press(page, 'Save');
}

/** Walks to the nearest tile of a kind, by keyboard, mouse or touch, and waits for the save there. */
async function visit(page, kind, by = 'keyboard') {
  const state = await saved(page);
  const walks = caveOf(state).map((tile, at) => (tile === kind ? route(state, at) : []));
  const [walk] = walks.filter((walk) => walk.length > 0).sort((a, b) => a.length - b.length);
  await page.$eval('#status', (status) => status.replaceChildren());
  await page.focus('#cave');
  if (by === 'keyboard') {
    const keys = { [-WIDTH]: 'ArrowUp', 1: 'd', [WIDTH]: 's', [-1]: 'ArrowLeft' };
    for (const [i, at] of walk.entries()) await page.keyboard.press(keys[at - (walk[i - 1] ?? state.place)]);
  } else {
    const box = await (await page.$('#cave')).boundingBox();
    const goal = walk.at(-1);
    const point = [box.x + (((goal % WIDTH) + 0.5) * box.width) / WIDTH, box.y + ((Math.floor(goal / WIDTH) + 0.5) * box.height) / HEIGHT];
    await (by === 'mouse' ? page.mouse.click(...point) : page.touchscreen.tap(...point));
  }
  await shows(page, '#status', { gem: 'A gem! Saved.', fire: 'fire. Saved.', stairs: 'Down you go. Saved.' }[kind]);
}

pageTest('make demo serves a game whose progress survives a reload', async ({ t, open }) => {
  const make = spawn('make', ['-s', '-o', 'wasm', 'demo', 'PORT=0'], { cwd: root, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => process.kill(-make.pid));
  const [address] = String(await once(make.stdout, 'data')).match(/http:\/\/127\.0\.0\.1:\d+\//);
  const page = await openDemo(open, undefined, address);
  await shows(page, '#latest', 'waiting');
  await picture(page, 'first-visit');
  await newGame(page);
  await visit(page, 'gem');
  await visit(page, 'fire', 'mouse');
  await saveAs(page, 'Before the stairs');
  await visit(page, 'stairs');
  await picture(page, 'playing');
  const { gems } = await saved(page);

  await page.reload();
  await shows(page, '#latest', `Wren, depth 2, gems ${gems}`);
  await picture(page, 'continue');
  await page.keyboard.press('Enter');
  await shows(page, '#depth', '2');
  assert.equal(await text(page, '#gems'), String(gems));
});

pageTest('it plays on a phone', async ({ open }) => {
  const page = await newGame(await openDemo(open, { width: 375, height: 700, hasTouch: true }), 'W'.repeat(24));
  await visit(page, 'gem', 'touch');
  await picture(page, 'phone');
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

pageTest("named slots show a player's text as text, and load and delete", async ({ open }) => {
  const markup = '<img src=x onerror=1>';
  const page = await newGame(await openDemo(open), markup);
  await saveAs(page, markup);
  await visit(page, 'gem');
  await press(page, 'Load', '#slots > li:nth-child(2)');
  assert.equal(await text(page, '#gems'), '0');
  await press(page, 'Delete', '#slots > li:nth-child(2)');
  await shows(page, '#notice-title', markup);
  await picture(page, 'delete');
  assert.equal(await page.$('img'), null);
  await press(page, 'Delete it');
  assert.equal((await page.$$('#slots > li')).length, 1);
});

pageTest('a save moves by text and by file, and a bad code changes nothing', async ({ t, open }) => {
  const page = await newGame(await openDemo(open), 'Zoë 🐉');
  await press(page, 'Export');
  await picture(page, 'export');
  const code = await page.$eval('#code', (area) => area.value);
  assert.equal(await page.$eval('#download', async (link) => (await fetch(link.href)).text()), code);
  await visit(page, 'gem');

  await page.$eval('#code', (area) => (area.value = area.value.slice(0, 80)));
  await press(page, 'Import code');
  await notice(page, 'Not imported');
  assert.match(await text(page, '#notice-text'), /cut short/);
  await page.$eval('#code', (area, code) => (area.value = code), code);
  await press(page, 'Import code');
  await shows(page, '#gems', '0');

  await press(page, 'Title screen');
  await newGame(page, ' the Second');
  const file = join(scratchFolder(t), 'lantern.txt');
  writeFileSync(file, `\uFEFF${code}\r\n`);
  await (await page.$('#file')).uploadFile(file);
  await shows(page, '#status', 'Loaded “imported”');
  assert.equal(await text(page, '#hero'), 'Zoë 🐉');
});

pageTest('after three floors, each kind of damage loses nothing, and a backup can be restored', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  const progress = async () => [await text(page, '#depth'), await text(page, '#gems')];
  for (let floor = 0; floor < 3; floor++) for (const goal of ['gem', 'stairs']) await visit(page, goal);
  const reached = await progress();
  assert.ok(reached[0] === '4' && reached[1] >= 3);
  for (const damage of ['Fill with zeros', 'Cut short', 'Change a digit']) {
    await press(page, damage);
    await shows(page, '#slots', 'Damaged');
    await picture(page, 'ruined');
    await page.reload();
    await press(page, 'Continue');
    await notice(page, 'Your save was recovered');
    assert.deepEqual(await progress(), reached);
  }
  await visit(page, 'gem');
  await press(page, 'Backups');
  await picture(page, 'backups');
  await press(page, 'Restore');
  assert.deepEqual(await progress(), reached);
});

pageTest('a damaged slot that is passed over can be recovered', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await saveAs(page, 'manual');
  await page.evaluate((key) => localStorage.setItem(key, 'garbage'), AUTO);
  await press(page, 'Title screen');
  await press(page, 'Continue');
  await notice(page, 'A damaged save was passed over');
  await press(page, 'Try to recover it');
  await press(page, 'See backups');
  await shows(page, '#slots ul', 'Damaged');
});

for (const [stored, words] of [['garbage', 'damaged'], ['{"version":2,"timestamp":1,"data":{}}', 'newer version']]) {
  pageTest(`a save that cannot be loaded (${words}) can be exported or replaced`, async ({ open }) => {
    const page = await openDemo(open);
    await page.evaluate((key, stored) => localStorage.setItem(key, stored), AUTO, stored);
    await page.reload();
    await press(page, 'Continue');
    await notice(page, 'The save cannot be loaded');
    assert.match(await text(page, '#notice-text'), new RegExp(words));
    await press(page, 'Export it');
    await shows(page, '#status', 'Exported');
    await newGame(page);
    await shows(page, '#status', 'Saved');
  });
}

pageTest('another tab has saved', async ({ open }) => {
  const first = await newGame(await openDemo(open));
  const second = await openDemo(open);
  await press(second, 'Continue');
  await visit(second, 'gem');
  await shows(first, '#slots', 'gems 1');

  await saveAs(first, 'auto');
  await notice(first, 'Another tab has saved');
  await press(first, 'Keep mine');
  await shows(second, '#slots', 'gems 0');
  await saveAs(second, 'auto');
  await press(second, 'Load that save');
  await shows(second, '#gems', '0');
});

pageTest('storage is full', async ({ open }) => {
  const page = await newGame(await open('/web/', (page) => page.setViewport({ width: 1100, height: 800 }).then(() => withoutIndexedDB(page))));
  await saveAs(page, 'a spare one'.repeat(18));
  await page.evaluate(() => Object.keys(localStorage).filter((key) => key.endsWith('.copy')).forEach((key) => localStorage.removeItem(key)));
  await page.evaluate(fillOrigin);
  await saveAs(page, 'new');
  await notice(page, 'Storage is full');
  await press(page, 'Delete');
  await press(page, 'Delete it');
  await saveAs(page, 'new');
  await shows(page, '#status', 'Saved to “new”');
});

pageTest('storage is blocked', async ({ open }) => {
  const page = await openDemo(open, { width: 1140, height: 940 }, '/blank');
  const frame = await sandboxedFrame(page, '/web/');
  await shows(frame, '#notice-title', 'Saving is blocked');
  await newGame(frame);
  await shows(frame, '#status', 'Not saved');
  await picture(page, 'blocked');
  assert.equal(await text(frame, '#hero'), 'Wren');
});

pageTest('a code moves between the demo and its twin, on the desktop and in the browser', async ({ t, open }) => {
  const home = scratchFolder(t);
  execFileSync('go', ['build', '-o', join(home, 'twin'), './examples/twin'], { cwd: root });
  execFileSync('go', ['build', '-o', join(home, 'savekit'), './cmd/savekit'], { cwd: root });
  buildWasm('./examples/twin', 'examples/twin/twin.wasm');
  const run = (program, ...args) => execFileSync(join(home, program), args, { env: { HOME: home }, encoding: 'utf8' }).trim();

  const page = await newGame(await openDemo(open), '勇者 🐉');
  await visit(page, 'gem');
  await press(page, 'Export');
  const state = await saved(page);
  const code = await page.$eval('#code', (area) => area.value);
  assert.equal(run('twin', 'import', code), '"勇者 🐉", depth 1, gems 1');
  assert.deepEqual(JSON.parse(run('savekit', 'show', '--json', run('twin', 'export'))).data, state);
  assert.match(run('twin'), /gems 2$/);

  await page.$eval('#code', (area, code) => (area.value = code), run('twin', 'export'));
  await press(page, 'Import code');
  assert.deepEqual(await saved(page, 'savekit:lantern:lantern.imported.save'), { ...state, gems: 2 });

  const twin = await open('/examples/twin/');
  for (const [command, output] of [['', 'gems 3'], ['list', '"imported"'], ['new Ash', 'gems 0'], [`import ${code}`, 'gems 1'], ['new Ash', '"Ash"']]) {
    await twin.$eval('input', (input, command) => (input.value = command), command);
    await press(twin, 'Run');
    await shows(twin, 'pre', output);
    await twin.reload();
  }
  await page.reload();
  await press(page, 'Continue');
  await shows(page, '#hero', 'Ash');
});
