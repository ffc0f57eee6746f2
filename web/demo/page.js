// The page's parts. Text only ever goes in as text, so a player's words cannot
// become markup.

/** @type {(id: string) => any} */
export const $ = (id) => document.getElementById(id);

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(actions: Record<string, () => unknown>) => HTMLElement[]} */
export const buttons = (actions) => Object.entries(actions).map(([label, onclick]) => element('button', { onclick }, label));

/** @param {string} text */
export function say(text) {
  $('status').textContent = text;
}

/**
 * Tells the player what happened, and offers the ways out.
 * @type {(title: string, text: string, actions?: Record<string, () => unknown>) => void}
 */
export function notify(title, text, actions) {
  $('notice-title').textContent = title;
  $('notice-text').textContent = text;
  $('notice-actions').replaceChildren(...buttons({ ...actions, Dismiss: dismiss }));
  $('notice').hidden = false;
}

export function dismiss() {
  $('notice').hidden = true;
}

/** @param {import('../savekit.js').SlotInfo} info */
export function describe({ summary, timestamp, damaged, unsupported }) {
  if (damaged || unsupported) return damaged ? 'Damaged' : 'From a newer version';
  const time = new Date(timestamp).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
  return summary ? `${summary.hero}, depth ${summary.depth}, gems ${summary.gems} · ${time}` : time;
}
