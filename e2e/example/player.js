// A player of examples/miner, who has a keyboard and reads the window's title, where the game puts its screen into words.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

/** Returns what `read` gives once that is accepted. The limit only ends a test that has failed. */
export async function until(read, accept, wanted) {
  for (const end = Date.now() + 90_000; ; await sleep(20)) {
    const seen = await read();
    if (accept(seen)) return seen;
    assert.ok(Date.now() < end, `wanted ${wanted}, but saw: ${seen}`);
  }
}

/** Takes a window's `title()` and `key(name)`, and returns a player once the game has started. */
export async function playerOf({ title, key, ...rest }) {
  const player = {
    ...rest,
    sees: (pattern) => until(title, (seen) => pattern.test(seen), pattern),

    /** Waits for each key to change the screen, so that a slow machine loses none. */
    async press(name) {
      const before = await title();
      await key(name);
      return until(title, (seen) => seen !== before, `a change after ${name}`);
    },

    /** Picks one menu item after another, by the start of their labels. */
    async choose(...labels) {
      for (const label of labels) {
        for (let moves = 0; !(await title()).includes(`[${label}`); moves++) {
          assert.ok(moves < 8, `no "${label}" in the menu: ${await title()}`);
          await player.press('Down');
        }
        await player.press('Return');
      }
      return title();
    },

    /** Digs down, and returns the depth and gems that the game then shows. */
    async dig(steps) {
      const depth = Number((await player.sees(/^Miner: Depth/)).match(/\d+/)[0]);
      for (let step = 1; step <= steps; step++) {
        await key('Down');
        await player.sees(new RegExp(`^Miner: Depth ${depth + step},`));
      }
      return (await title()).match(/^Miner: Depth \d+, gems \d+/)[0];
    },
  };
  await player.sees(/^Miner:/);
  return player;
}
