// Saving and loading with savekit, and what the player is told when either fails.
import * as savekit from '../savekit.js';
import { card, stateCard, summarize } from './card.js';
import { thumbnail } from './draw.js';
import { showCode } from './export.js';
import { ask, dismiss, notify, say } from './page.js';

/** @import { State } from './game.js' */
/** @typedef {{ reason: string, guard?: string }} Failure */

export const AUTO = 'auto';

/** @type {savekit.SaveProfile<State>} */
export let profile;
/** @type {{ state: () => State, playing: () => boolean, play: (state: State) => void, showSlots: () => void }} */
let game;
/** The autosave does not hold the running game. */
let unsaved = false;
/** Goes into each summary, so that the history can say "before New game": the time of the autosave that this run replaced, and how. */
export let origin = { replaced: '', by: '' };
/** savekit has reported a lack of room since the last save began. */
let cramped = false;

/** @type {(running: typeof game) => Promise<boolean>} */
export async function start(running) {
  game = running;
  profile = savekit.createSaveProfile({
    key: 'lantern',
    version: 1,
    serialize: game.state,
    deserialize: game.play,
    summary: () => ({ ...summarize(game.state()), ...origin }),
    thumbnail: () => thumbnail(game.state()),
    onError(slot, /** @type {any} */ error) {
      cramped ||= error.reason === 'quota';
      if (error.reason !== 'guarded') warn(error); // A refused save has its own notice.
    },
    onChange(slot) {
      game.showSlots();
      if (slot !== AUTO || !game.playing()) return say(`Another tab has ${find(slot) ? 'saved' : 'deleted'} “${slot}”.`);
      unsaved = true;
      chooseSide(slot, 'conflict');
    },
  });
  if (!(await savekit.init()).ok) return false;
  const { replaced = '', by = '' } = find(AUTO)?.summary ?? {};
  origin = { replaced, by };
  return true;
}

/** @param {string} slot */
export const find = (slot) => savekit.listSaves(profile).find(({ name }) => name === slot);

/** @param {string} by What is about to replace the autosave. */
export function replacing(by) {
  origin = { replaced: String(find(AUTO)?.timestamp ?? ''), by };
}

/**
 * Saves, and says "Saved" only once that is true.
 * @type {(slot: string, news?: string, write?: typeof savekit.writeSave) => Promise<boolean>}
 */
export async function save(slot, news = '', write = savekit.writeSave) {
  if (slot === AUTO && unsaved) {
    unsaved = false;
    dismiss();
  }
  cramped = false;
  const written = write(profile, slot);
  game.showSlots();
  const result = written.ok ? await savekit.whenStored(profile) : written;
  if (result.ok) {
    say(`${news} Saved${slot === AUTO ? '' : ` as “${slot}”`}${cramped ? ', but a backup was lost' : ''}.`);
    return true;
  }
  unsaved ||= slot === AUTO;
  game.showSlots();
  say(`${news} Not saved.`);
  if (result.reason === 'guarded') chooseSide(slot, result.guard);
  else warn(result, { 'Try again': () => saveOver(slot, '', write) });
  return false;
}

/**
 * Saves over other progress. If storage has no room to keep that, the player gets it as a code.
 * @type {typeof save}
 */
export async function saveOver(slot, news, write) {
  const old = savekit.exportSave(profile, slot);
  const saved = await save(slot, news, write);
  if (saved && cramped && old.ok) {
    const text = 'Storage is full, so the save that you replaced may not be in the history. This is your last chance to export it.';
    dismiss();
    ask('No room for a backup', [text], { 'Export the old save': () => showCode('The old save', old) }, 'Let it go');
  }
  return saved;
}

/**
 * Saves over whatever the slot holds, even if it is damaged or another tab's: "New game".
 * @type {(slot: string, by: string) => Promise<boolean>}
 */
export function replace(slot, by) {
  if (slot === AUTO) replacing(by);
  dismiss();
  return saveOver(slot, '', savekit.replaceSave);
}

/** @type {Record<string, string[]>} */
const warnings = {
  quota: ['Storage is full', 'Delete a save that you can spare, or export this game and keep its code.'],
  disabled: ['Saving is blocked', 'You can play, but nothing is kept. Allow this site to store data, or export your game before you leave.'],
  temporary: ['Saves will not last', 'This browser forgets them when it closes. Export your game before you leave.'],
  other: ['Something went wrong with your saves', 'To be safe, export your game and keep its code.'],
};

/** @type {(failure: Failure, actions?: import('./page.js').Actions) => void} */
export function warn({ reason }, actions) {
  const [title, text] = warnings[reason] ?? warnings.other;
  notify(title, [text], game.playing() ? { 'Export this game': exportGame, ...actions } : {});
}

const exportGame = () => showCode('This game', savekit.exportState(profile));

/** @type {(slot: string, guard?: string) => void} */
function chooseSide(slot, guard) {
  const [mine, theirs] = [stateCard('This tab', game.state()), find(slot)];
  const keep = { 'Keep mine': () => replace(slot, 'Keep mine') };
  if (!theirs) return notify(`Another tab has deleted “${slot}”`, [mine], keep);
  const parts = [mine, card(slot, theirs), 'If you keep yours, the other stays in the history.'];
  notify(guard === 'conflict' ? 'Another tab has saved' : 'That save is protected', parts, { ...keep, 'Load that save': () => leave(() => load(slot)) });
}

/** @param {() => void} next What ends the running game. It waits for a yes if that would lose progress. */
export function leave(next) {
  if (!unsaved || !game.playing()) return next();
  ask('Leave this game?', [stateCard('This tab', game.state()), 'It is not saved, so leaving loses it.'], { 'Leave it': next, 'Export it': exportGame });
}

/** @param {string} [slot] The latest, if there is none: "Continue". */
export function load(slot) {
  dismiss();
  const result = slot === undefined ? savekit.readSaveLatest(profile) : savekit.readSave(profile, slot);
  game.showSlots();
  if (!result.ok) return loadFailed(slot ?? savekit.listSaves(profile)[0]?.name ?? AUTO, result);
  unsaved = false;
  let news = `Loaded “${result.slot}”.`;
  if (result.slot !== AUTO && find(AUTO)) {
    replacing(`loading “${result.slot}”`);
    news += ' Your last autosave stays in its history.';
  }
  say(news);
  // Continue loads the slot saved last, and loading alone does not change which that is.
  if (slot !== undefined && savekit.listSaves(profile)[0]?.name !== slot) saveOver(AUTO, news);
  explain(result);
}

/** @param {savekit.LoadResult & { ok: true }} loaded */
function explain({ slot, ahead, recovered, skipped }) {
  const newer = ahead && savekit.listBackups(profile, slot).find(({ id }) => id === ahead);
  if (newer) {
    const parts = [stateCard('Loaded', game.state()), card('Your last save', newer), 'Something outside the game, such as a sync, put it there.'];
    notify('This is an older save', parts, { 'Go back to mine': () => restore(newer) });
  } else if (recovered) {
    notify('Your save was recovered', [`“${slot}” was damaged, so its newest backup was loaded.`]);
  } else if (skipped) {
    notify('A damaged save was passed over', [`“${skipped[0]}” is damaged, so “${slot}” was loaded.`], { 'Try to recover it': () => load(skipped[0]) });
  }
}

/** @type {(slot: string, failure: Failure) => void} */
function loadFailed(slot, { reason }) {
  say('Not loaded.');
  if (reason === 'disabled') return warn({ reason });
  if (reason === 'not_found') return notify('Nothing is saved there', ['Start a new game, or import a save.']);
  const why = reason === 'version_unsupported' ? 'is from a newer version of the game' : 'is damaged, and no backup could take its place';
  notify('The save cannot be loaded', [`“${slot}” ${why}. Export it to get help, or start a new game: a copy of it will be kept.`], {
    'Export it': () => showCode(`“${slot}”`, savekit.exportSave(profile, slot)),
  });
}

/** @param {savekit.BackupInfo} backup */
export function restore({ name, id }) {
  if (name === AUTO) replacing('Restore');
  const result = savekit.restoreBackup(profile, name, id);
  if (result.ok) load(name); // The slot is guarded until it is read.
  else if (result.reason in warnings) warn(result);
  else notify('Not restored', ['That backup cannot be loaded. Your saves are unchanged.']);
}
