// How a save looks in a list or a question: its picture, its progress and its age.
import { thumbnail } from './draw.js';
import { element } from './page.js';

/** @import { SlotInfo } from '../savekit.js' */
/** @import { State } from './game.js' */

/** @param {State} state */
export const summarize = ({ hero, depth, gems }) => ({ hero, depth: String(depth), gems: String(gems) });

/** @param {Partial<SlotInfo>} info */
export function progress({ summary, damaged, unsupported }) {
  if (damaged || unsupported) return damaged ? 'Damaged' : 'From a newer version';
  return summary?.depth ? `${summary.hero}, depth ${summary.depth}, gems ${summary.gems}` : 'No details';
}

/** @type {(label: string, info: Partial<SlotInfo>, ...more: Node[]) => HTMLElement} */
export function card(label, info, ...more) {
  const picture = info.thumbnail ? element('img', { src: info.thumbnail, alt: '' }) : element('span', {}, '?');
  const age = info.timestamp ? [time(info.timestamp)] : [];
  const heading = element('p', {}, element('strong', {}, label), ' ', ...age);
  return element('div', { className: info.damaged ? 'card damaged' : 'card' }, picture, heading, element('small', {}, progress(info)), ...more);
}

/** @type {(label: string, state: State) => HTMLElement} */
export const stateCard = (label, state) => card(label, { summary: summarize(state), thumbnail: thumbnail(state) });

/** @param {number} timestamp */
function time(timestamp) {
  return element('time', { title: new Date(timestamp).toLocaleString(), timestamp }, ago(timestamp));
}

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const units = /** @type {const} */ ([['day', 86_400_000], ['hour', 3_600_000], ['minute', 60_000]]);

/** @param {number} timestamp */
function ago(timestamp) {
  const age = Date.now() - timestamp;
  const unit = units.find(([, length]) => age >= length);
  return unit ? relative.format(-Math.floor(age / unit[1]), unit[0]) : 'just now';
}

setInterval(() => document.querySelectorAll('time').forEach((time) => (time.textContent = ago(Reflect.get(time, 'timestamp')))), 10_000);
