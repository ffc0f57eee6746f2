// The demo by mouse, by keyboard and on a phone.
import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { enter, eventually, exported, newGame, notice, openDemo, paste, picture, plays, press, progress, question, saveAs, screens, shows, stateOf, text, told, visit } from './demo.js';
import { pageTest } from './pages.js';

pageTest('a double click does what a single one does', async ({ open }) => {
  const page = await newGame(await openDemo(open));
  await visit(page, 'gem');
  await press(page, 'History');
  await press(page, 'Restore', { count: 2 });
  await plays(page, 'Wren, depth 1, gems 0');

  await visit(page, 'gem');
  const left = await stateOf(page);
  await press(page, 'Title screen');
  await press(page, 'Continue', { count: 2 });
  await delay(500); // Time for a few steps, if the hero were walking.
  assert.deepEqual(await stateOf(page), left);

  await saveAs(page, 'camp');
  await press(page, 'Load', { row: 'auto', count: 2 });
  assert.equal(await text(page, '#slots strong'), 'auto | camp');
});

const focusIs = (page, expected) =>
  eventually(async () => assert.equal(await page.evaluate(() => document.activeElement.id || document.activeElement.textContent), expected));

pageTest('by keyboard, questions take the focus, Escape cancels, and the focus is never lost', async ({ open }) => {
  const page = await openDemo(open);
  const key = 'Enter';
  await focusIs(page, 'hero-name');
  await told(page, 'Saved.', () => page.keyboard.type('Wren\n'));
  await focusIs(page, 'cave');

  await told(page, 'Saved as', () => page.type('#slot-name', 'camp\n'));
  await visit(page, 'gem');
  assert.equal(await page.$eval('#slot-name', (input) => input.value), '');

  await press(page, 'Delete', { row: 'camp', key });
  await question(page, 'Delete');
  await focusIs(page, 'Cancel');
  const before = await stateOf(page);
  await page.keyboard.type('wasd');
  await page.keyboard.press('Escape');
  await focusIs(page, 'Delete');
  assert.deepEqual(await stateOf(page), before);
  assert.equal(await text(page, '#slots strong'), 'auto | camp');

  const steps = [
    ['History', 'Close'], ['Restore', 'cave'],
    ['Export', 'Close'], ['Close', 'Export'],
    ['Load', 'cave'],
    ['Cut short', 'continue'], ['Continue', 'cave'], ['Dismiss', 'cave'],
    ['Title screen', 'continue'], ['New game', 'Cancel'], ['Start', 'cave'],
    ['Delete', 'Cancel'], ['Delete it', 'cave'],
  ];
  for (const [label, focus] of steps) {
    await press(page, label, { key });
    await focusIs(page, focus);
  }
});

const boxOf = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

async function onScreen(page, selector) {
  const [box, { width, height }] = [await boxOf(page, selector), page.viewport()];
  assert.ok(box.height > 0 && box.top > -1 && box.left > -1 && box.bottom < height + 1 && box.right < width + 1, `${selector} is at ${JSON.stringify(box)}`);
  const spills = () => [...document.querySelectorAll('html, #title, #hud, #notice, .body')].filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.id || one.className || one.tagName);
  assert.deepEqual(await page.evaluate(spills), []);
}

for (const [kind, screen] of Object.entries(screens)) {
  pageTest(`${kind}: the longest names fit, each change is in view, and a notice leaves the cave alone`, async ({ open }) => {
    const page = await newGame(await openDemo(open, { screen: { ...screen, hasTouch: true } }), 'W'.repeat(24));
    await onScreen(page, '#play');
    await visit(page, 'gem', { by: 'touch' });
    const reached = await progress(page);
    await saveAs(page, 'M'.repeat(40));
    await picture(page, 'long names');
    const code = await exported(page, 'Export all');

    await press(page, 'History', { row: 'auto' });
    await onScreen(page, 'dialog');
    await press(page, 'Restore');
    await onScreen(page, '#play');
    await told(page, 'Saved.', () => press(page, 'Load', { row: 'MMM' }));
    await onScreen(page, '#play');
    await paste(page, code);
    await onScreen(page, 'dialog');
    await press(page, 'Import');
    await plays(page, reached);
    await onScreen(page, '#play');

    await paste(page, 'nonsense');
    await onScreen(page, '#notice');
    await press(page, 'Dismiss');
    await enter(page, '#code', '');
    await press(page, 'Title screen');
    await shows(page, '#latest', reached);
    await onScreen(page, '#new-game');
    await press(page, 'Continue');

    const cave = await boxOf(page, '#cave');
    const other = await openDemo(open);
    await newGame(other, 'M'.repeat(24));
    await page.bringToFront();
    await shows(page, '#notice', 'Another tab has saved');
    assert.deepEqual(await boxOf(page, '#cave'), cave);
    await onScreen(page, '#notice');
    await notice(page, 'Another tab');
  });
}
