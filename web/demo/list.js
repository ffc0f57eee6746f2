// The list of saves, and each one's history.
import * as savekit from '../savekit.js';
import { card, progress } from './card.js';
import { showCode } from './export.js';
import { $, ask, buttons, element, fill, say } from './page.js';
import { AUTO, leave, load, origin, profile, restore } from './saves.js';

export function showSlots() {
  const slots = savekit.listSaves(profile);
  const latest = slots.find(({ name, damaged }) => name === AUTO && damaged) ?? slots[0];
  $('continue').hidden = $('export-all').hidden = !latest;
  $('latest').textContent = latest ? progress(latest) : 'The cave is waiting.';
  fill($('slots'), ...slots.map(slotRow));
}

/** @param {savekit.SlotInfo} info */
function slotRow(info) {
  const { name } = info;
  const actions = buttons({
    Load: () => leave(() => load(name)),
    History: () => showHistory(info),
    Export: () => showCode(`“${name}”`, savekit.exportSave(profile, name)),
    Delete: () => ask(`Delete “${name}”?`, [card(name, info), 'Its history goes with it.'], { 'Delete it': () => remove(name) }),
  });
  return element('li', {}, card(name, info, actions));
}

/** @param {string} slot */
function remove(slot) {
  say(savekit.deleteSave(profile, slot) ? `Deleted “${slot}”.` : 'Not deleted.');
  showSlots();
}

/** @param {savekit.SlotInfo} current */
function showHistory(current) {
  const backups = savekit.listBackups(profile, current.name);
  const origins = [origin, ...[current, ...backups].map(({ summary }) => summary)];
  const rows = backups.map((backup) => {
    // A kept backup is one that no later save continues. The run that replaced it knows why.
    const by = origins.find((later) => later?.replaced === String(backup.timestamp))?.by;
    const label = backup.kept ? (by ? `before ${by}` : 'set aside') : '';
    const actions = buttons(backup.damaged ? {} : { Restore: () => leave(() => restore(backup)) }, () => $('dialog').close());
    return element('li', { className: backup.kept ? 'kept' : '' }, card(label, backup, actions));
  });
  const timeline = element('ol', { className: 'timeline' }, element('li', {}, card('current save', current)), ...rows);
  ask(`History of “${current.name}”`, [timeline, rows.length > 0 ? 'What a restore replaces stays here too.' : 'There are no earlier saves yet.']);
}
