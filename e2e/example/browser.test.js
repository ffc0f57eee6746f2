// Plays examples/miner in a browser.
import assert from 'node:assert/strict';
import { pageTest } from '../pages.js';
import { playerOf } from './player.js';

const keys = { Down: 'ArrowDown', Return: 'Enter' };

async function start(open, prepare) {
  const tab = await open('/examples/miner/', async (tab) => {
    await tab.setViewport({ width: 640, height: 384 });
    await prepare?.(tab);
  });
  const player = await playerOf({
    tab,
    title: () => tab.title(),
    key: (name) => tab.keyboard.press(keys[name] ?? name),
    async reload() {
      await tab.reload();
      await player.sees(/^Miner:/);
    },
    async pixels(clip) {
      await tab.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      return tab.screenshot({ clip, encoding: 'base64', captureBeyondViewport: false });
    },
  });
  return player;
}

pageTest('a reload keeps the mine, the settings, and a slot with its thumbnail', async ({ open }) => {
  const player = await start(open);
  await player.choose('Settings', 'Helmet: yellow', 'Back', 'New game');
  const early = await player.dig(2);
  const earlyPixels = await player.pixels();
  await player.press('Escape');
  assert.equal(await player.choose('Save game', 'Slot 2'), `${early} Saved.`);
  const late = await player.dig(5);
  const latePixels = await player.pixels();
  assert.ok(latePixels !== earlyPixels, 'the game draws nothing');

  await player.reload();
  assert.equal(await player.choose('Continue'), late);
  assert.ok((await player.pixels()) === latePixels, 'the mine or the helmet looks different');

  await player.press('Escape');
  assert.match(await player.choose('Settings'), /Helmet: red/);
  assert.match(await player.choose('Back', 'Load game'), /\[Autosave Depth 7,/);
  const thumbnail = (row) => player.pixels({ x: 24, y: 46 + row * 68, width: 100, height: 60 });
  const [first, second] = [await thumbnail(0), await thumbnail(1)];
  assert.ok(Math.min(first.length, second.length) > 2000, 'a thumbnail is blank');
  assert.equal(await player.choose('Slot 2'), early);
  assert.ok((await player.pixels()) === earlyPixels, 'the slot looks different');
});

pageTest('a tab that is behind asks before it saves over the other', async ({ open }) => {
  const first = await start(open);
  await first.choose('New game');
  const second = await start(open);
  await second.choose('Continue');
  const ahead = await second.dig(3);
  await second.press('Escape'); // The menu lists the saves, which stores what is pending.

  await first.tab.bringToFront();
  await first.sees(/saved in another tab/);
  await first.press('Down');
  await first.sees(/nothing was saved/);
  await first.choose('Load that game');
  await first.sees(new RegExp(`^${ahead}`));
});

pageTest('where storage is blocked, the game says so and can be played', async ({ open }) => {
  const block = () => {
    for (const name of ['localStorage', 'indexedDB']) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new DOMException('Access is denied', 'SecurityError');
        },
      });
    }
  };
  const player = await start(open, (tab) => tab.evaluateOnNewDocument(block));
  assert.match(await player.choose('New game'), /Saving is blocked here/);
  assert.match(await player.dig(2), /Depth 2,/);
});
