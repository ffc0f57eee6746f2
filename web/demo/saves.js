// All that the demo does with savekit: each operation, and what it tells the
// player when one fails.
import * as savekit from '../savekit.js';
import { $, buttons, describe, dismiss, element, notify, say } from './page.js';

/** @import { State } from './game.js' */
/** @typedef {{ reason: string, guard?: string, error?: any }} Failure */

export const AUTO = 'auto';

/** @type {savekit.SaveProfile<State>} */
let profile;
/** @type {string | undefined} The slot whose backups are on show. */
let opened;

/** @type {(current: () => State, resume: (state: State) => void) => Promise<void>} */
export async function start(current, resume) {
  profile = savekit.createSaveProfile({
    key: 'lantern',
    version: 1,
    serialize: current,
    deserialize: resume,
    summary: () => ({ hero: current().hero, depth: String(current().depth), gems: String(current().gems) }),
    onError(slot, /** @type {any} */ error) {
      if (error.reason === 'disabled') blocked();
      else say(`Note on “${slot}”: ${error.message}`);
    },
  });
  await savekit.init();
  addEventListener('storage', showSlots);
  showSlots();
}

/** @type {(slot: string, write?: typeof savekit.writeSave) => boolean} */
export function save(slot, write = savekit.writeSave) {
  const result = write(profile, slot);
  if (result.ok) dismiss();
  else saveFailed(slot, result);
  showSlots();
  say(result.ok ? `Saved to “${slot}”.` : 'Not saved.');
  return result.ok;
}

/** @param {string} slot */
export const replace = (slot) => save(slot, savekit.replaceSave);

/** @type {(slot: string, failure: Failure) => void} */
function saveFailed(slot, { reason, guard, error }) {
  if (reason === 'disabled') {
    blocked();
  } else if (reason === 'quota') {
    notify('Storage is full', 'This was not saved, and your earlier saves are safe. Delete a save that you can spare, then try again.', {
      'Try again': () => save(slot),
    });
  } else if (reason === 'guarded') {
    const title = guard === 'conflict' ? 'Another tab has saved' : 'That save is protected';
    notify(title, `“${slot}” holds progress that this tab has not loaded, so it was left alone. If you keep yours, the other becomes a backup.`, {
      'Load that save': () => load(slot),
      'Keep mine': () => replace(slot),
    });
  } else {
    notify('Not saved', String(error?.message));
  }
}

function blocked() {
  notify('Saving is blocked', 'You can play, but nothing will be kept. Allow this site to store data, or open it in a tab of its own.', {
    Reload: () => location.reload(),
  });
}

/** @param {string} [slot] The latest, if there is none. */
export function load(slot) {
  const result = slot === undefined ? savekit.readSaveLatest(profile) : savekit.readSave(profile, slot);
  dismiss();
  if (!result.ok) {
    loadFailed(slot ?? savekit.listSaves(profile)[0]?.name ?? AUTO, result);
  } else if (result.recovered) {
    notify('Your save was recovered', `“${result.slot}” was damaged, so its newest backup was loaded.`, {
      'See backups': () => showBackups(result.slot),
    });
  } else if (result.skipped) {
    const [damaged] = result.skipped;
    notify('A damaged save was passed over', `“${damaged}” is damaged, so “${result.slot}” was loaded.`, {
      'Try to recover it': () => load(damaged),
    });
  }
  showSlots();
  say(result.ok ? `Loaded “${result.slot}”.` : 'Not loaded.');
  return result.ok;
}

/** @type {(slot: string, failure: Failure) => void} */
function loadFailed(slot, { reason }) {
  if (reason === 'disabled') return blocked();
  if (reason === 'not_found') return notify('Nothing is saved there', 'Start a new game, or import a save.');
  const why = reason === 'version_unsupported' ? 'is from a newer version of the game' : 'is damaged, and no backup could take its place';
  notify('The save cannot be loaded', `“${slot}” ${why}. Export it to get help, or start a new game: a copy of it will be kept.`, {
    'Export it': () => exportSlot(slot),
  });
}

/** @param {string} slot */
function exportSlot(slot) {
  const result = savekit.exportSave(profile, slot);
  if (!result.ok) return loadFailed(slot, result);
  $('code').value = result.code;
  $('code').focus();
  $('code').select();
  URL.revokeObjectURL($('download').href);
  Object.assign($('download'), { hidden: false, href: URL.createObjectURL(new Blob([result.code], { type: 'text/plain' })) });
  say(`Exported “${slot}”. Copy the code, or download it.`);
}

/** @param {string} code */
export const importCode = (code) => loadIf('imported', savekit.importSave(profile, 'imported', code), 'Not imported');

/**
 * An import or a restore leaves its slot guarded until it is read.
 * @type {(slot: string, result: savekit.ImportResult, title: string) => void}
 */
function loadIf(slot, result, title) {
  if (result.ok) load(slot);
  else notify(title, `Your saves are unchanged. The reason: ${(result.error?.message ?? result.reason).replace(/^.*?": /, '')}.`);
}

/** @param {string} slot */
function confirmDelete(slot) {
  notify(`Delete “${slot}”?`, 'Its backups go with it.', {
    'Delete it'() {
      dismiss();
      if (savekit.deleteSave(profile, slot)) say(`Deleted “${slot}”.`);
      showSlots();
    },
  });
}

/** @param {string | undefined} slot */
function showBackups(slot) {
  opened = slot;
  showSlots();
}

export function showSlots() {
  const slots = savekit.listSaves(profile);
  $('slots').replaceChildren(...slots.map(slotRow));
  $('continue').hidden = slots.length === 0;
  $('latest').textContent = slots.length > 0 ? describe(slots[0]) : 'The cave is waiting.';
}

/** @param {savekit.SlotInfo} info */
function slotRow(info) {
  const { name } = info;
  const actions = buttons({
    Load: () => load(name),
    Export: () => exportSlot(name),
    Backups: () => showBackups(opened === name ? undefined : name),
    Delete: () => confirmDelete(name),
  });
  const row = element('li', {}, element('strong', {}, name), details(info), element('div', { className: 'row' }, ...actions));
  if (opened === name) {
    const backups = savekit.listBackups(profile, name).map(backupRow);
    row.append(backups.length > 0 ? element('ul', {}, ...backups) : element('small', {}, 'No backups yet.'));
  }
  return row;
}

/** @param {savekit.BackupInfo} backup */
function backupRow(backup) {
  const Restore = () => loadIf(backup.name, savekit.restoreBackup(profile, backup.name, backup.id), 'Not restored');
  return element('li', {}, details(backup), ...buttons(backup.damaged ? {} : { Restore }));
}

/** @param {savekit.SlotInfo} info */
const details = (info) => element('small', { className: info.damaged ? 'damaged' : '' }, describe(info));
