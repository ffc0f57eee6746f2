// A player's steps in the demo. With SCREENSHOTS set to a folder, `picture` keeps each state there, on each kind of screen.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HEIGHT, WIDTH, caveOf, route } from '../web/demo/game.js';
import { scratchFolder } from './pages.js';

export const AUTO = 'savekit:lantern:lantern.auto.save';
export const screens = { desktop: { width: 1100, height: 760 }, portrait: { width: 320, height: 568 }, landscape: { width: 568, height: 320 } };

/** Opens the demo. `before` runs in the page ahead of the demo, after a reload too. */
export function openDemo(open, { screen = screens.desktop, address = '/web/', animated, before } = {}) {
  return open(address, async (page) => {
    await page.setViewport(screen);
    // A cave that does not flicker leaves the processor to the test.
    if (!animated) await page.evaluateOnNewDocument(() => (globalThis.matchMedia = () => ({ matches: true })));
    if (before) await page.evaluateOnNewDocument(before);
  });
}

/** Polls from outside the page, since a hidden tab's timers are slow. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await delay(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Returns the text that is on show in an element. */
export const text = (page, selector) =>
  page.$$eval(selector, (all) => all.filter((one) => one.checkVisibility()).map((one) => one.innerText.replace(/\s+/g, ' ')).join(' | '));

export const shows = (page, selector, words) =>
  eventually(async () => {
    const found = await text(page, selector);
    assert.ok(words instanceof RegExp ? words.test(found) : found.includes(words), `${selector} shows "${found}", not ${words}`);
  });

/** Returns the running game as the screen has it, in the words of the slot list. */
export async function progress(page) {
  assert.equal(await text(page, '#title'), '', 'no game is running');
  return `${await text(page, '#hero')}, depth ${await text(page, '#depth')}, gems ${await text(page, '#gems')}`;
}

export const plays = (page, game) => eventually(async () => assert.equal(await progress(page), game));

/** Returns the game's state, to find the way through the cave. */
export const stateOf = (page) => page.evaluate(async () => (await import(new URL('demo/saves.js', location.href).href)).profile.config.serialize());

/** Runs in a page: finds a button that a player could press, in the row that holds some words. */
function findButton(label, row) {
  const buttons = [...(document.querySelector('dialog[open]') ?? document).querySelectorAll('button:enabled')];
  return buttons.find((button) => (button.ariaLabel ?? button.textContent) === label && button.checkVisibility() && (!row || button.closest('li')?.innerText.includes(row)));
}

/** Clicks a button. With `count: 2` it is a double click, and with `key` the button is pressed by keyboard. */
export async function press(page, label, { row, count, key } = {}) {
  await page.bringToFront?.();
  await eventually(async () => {
    const button = (await page.evaluateHandle(findButton, label, row)).asElement();
    assert.ok(button, `no button "${label}" in "${await text(page, 'body')}"`);
    if (key) return button.press(key);
    await button.evaluate((button) => button.scrollIntoView({ block: 'nearest' }));
    const uncovered = (button) => {
      const { x, y, width, height } = button.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === button;
    };
    assert.ok(await button.evaluate(uncovered), `"${label}" is covered`);
    await button.click({ count });
  });
}

export const enter = (page, selector, value) => page.$eval(selector, (input, value) => (input.value = value), value);

/** Waits for the status line that follows a step. */
export async function told(page, words, step) {
  await page.$eval('#status', (status) => status.replaceChildren());
  await step();
  await shows(page, '#status', words);
}

/** Starts a game from the title screen, always in the same cave. */
export async function newGame(page, hero = 'Wren', outcome = 'Saved.') {
  await shows(page, '#title', 'New game');
  await enter(page, '#hero-name', hero);
  await page.evaluate(() => (Math.random = () => 0.25));
  await told(page, outcome, async () => {
    await press(page, 'New game');
    if (await text(page, 'dialog')) await press(page, 'Start');
  });
  return page;
}

export async function saveAs(page, name, outcome = 'Saved as') {
  await enter(page, '#slot-name', name);
  await told(page, outcome, () => press(page, 'Save'));
}

/** Walks to the nearest tile of a kind, by keyboard, mouse or touch, and waits for the save there. */
export async function visit(page, kind, { by = 'keyboard', outcome = 'Saved.' } = {}) {
  await page.bringToFront?.();
  const state = await stateOf(page);
  const walks = caveOf(state).map((tile, at) => (tile === kind ? route(state, at) : []));
  const [walk] = walks.filter((walk) => walk.length > 0).sort((a, b) => a.length - b.length);
  await told(page, `${{ gem: 'A gem!', fire: 'fire.', stairs: 'Down you go.' }[kind]} ${outcome}`, async () => {
    if (by === 'keyboard') {
      const keys = { [-WIDTH]: 'ArrowUp', 1: 'd', [WIDTH]: 's', [-1]: 'ArrowLeft' };
      for (const [i, at] of walk.entries()) await (page.keyboard ?? page.page().keyboard).press(keys[at - (walk[i - 1] ?? state.place)]);
    } else {
      const box = await (await page.$('#cave')).boundingBox();
      const goal = walk.at(-1);
      const point = [box.x + (((goal % WIDTH) + 0.5) * box.width) / WIDTH, box.y + ((Math.floor(goal / WIDTH) + 0.5) * box.height) / HEIGHT];
      await (by === 'mouse' ? page.mouse.click(...point) : page.touchscreen.tap(...point));
    }
  });
}

/** Presses a button that exports, and returns the code. */
export async function exported(page, label, options) {
  await press(page, label, options);
  const code = await page.$eval('dialog[open] textarea', (area) => area.value);
  await picture(page, 'export');
  await press(page, 'Close');
  return code;
}

export async function paste(page, code) {
  await enter(page, '#code', code);
  await press(page, 'Import');
}

export async function chooseFile(t, page, contents) {
  const file = join(scratchFolder(t), 'lantern.txt');
  writeFileSync(file, contents);
  await (await page.$('#file')).uploadFile(file);
}

export async function notice(page, title) {
  await shows(page, '#notice h2', title);
  await picture(page, title);
}

export async function question(page, title) {
  await shows(page, 'dialog h2', title);
  await picture(page, title);
}

export async function picture(pageOrFrame, name) {
  if (!process.env.SCREENSHOTS) return;
  mkdirSync(process.env.SCREENSHOTS, { recursive: true });
  const page = pageOrFrame.page?.() ?? pageOrFrame;
  const own = page.viewport();
  await page.bringToFront();
  for (const [kind, screen] of Object.entries(screens)) {
    await page.setViewport({ ...own, ...screen });
    await pageOrFrame.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.toLowerCase().match(/\w+/g).join('-')}.${kind}.png`) });
  }
  await page.setViewport(own);
}
