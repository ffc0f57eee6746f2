// Checks a code, shows what it holds, and imports it if the player agrees.
import * as savekit from '../savekit.js';
import { card, summarize } from './card.js';
import { isPlayable } from './game.js';
import { $, ask, dismiss, notify } from './page.js';
import { AUTO, find, leave, load, profile, replacing, saveOver, warn } from './saves.js';

/** @type {Record<string, string>} */
const refusals = {
  version_unsupported: 'That save is from a newer version of the game.',
  too_large: 'That is too large to be a Lantern save.',
  foreign: 'That is not a Lantern save.',
  other: 'That is not a Lantern save, or part of it is missing. Try copying the whole code again.',
};

/** @param {string} reason */
const refuse = (reason) => notify('Not imported', [refusals[reason] ?? refusals.other, 'Your saves are unchanged.']);

/** @param {string} code */
export function importCode(code) {
  dismiss();
  const peeked = savekit.peekCode(profile, code);
  if (!peeked.ok) return refuse(peeked.reason);
  // savekit checks that a code is whole. Only the game knows whether it can play what is inside.
  if (!peeked.slots.every(({ data }) => isPlayable(data))) return refuse('foreign');

  const cards = peeked.slots.map(({ data, info }) => card(info.name, { ...info, summary: summarize(data) })).reverse();
  const play = () => {
    $('code').value = '';
    profile.config.deserialize(peeked.data);
    saveOver(AUTO);
  };
  if (savekit.storageStatus(profile) === 'blocked') {
    return ask('Play from this code?', [cards[0], 'Saving is blocked, so keep the code.'], { Play: () => leave(play) });
  }
  const taken = peeked.slots.map(({ info }) => info.name).filter(find);
  const notes = taken.map((name) => `This replaces your “${name}”, which stays in its history.`);
  const store = () => {
    if (taken.includes(AUTO)) replacing('Import');
    const result = savekit.importAllSaves(profile, code);
    if (!result.ok) return warn(result, { 'Play it anyway': play });
    $('code').value = '';
    load(); // The slots are guarded until they are read.
  };
  ask(cards.length > 1 ? `Import ${cards.length} saves?` : 'Import this save?', [...cards, ...notes], { Import: () => leave(store) });
}
