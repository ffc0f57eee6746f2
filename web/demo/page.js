// The three ways to tell the player something: a status line, a notice and a
// question. Text only ever goes in as text, so a player's words cannot become markup.

/**
 * @typedef {Node | string} Part
 * @typedef {Record<string, () => unknown>} Actions What each button does, by its label.
 */

/** @type {(id: string) => any} */
export const $ = (id) => document.getElementById(id);

/** @type {(tag: string, properties: object, ...children: Part[]) => any} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Returns a row of buttons. Each calls `first` before its own action.
 * @type {(actions: Actions, first?: () => void) => any}
 */
export function buttons(actions, first) {
  const all = Object.entries(actions).map(([label, act]) => element('button', { onclick: () => (first?.(), act()) }, label));
  return element('div', { className: 'row' }, ...all);
}

/** @param {string} text */
export function say(text) {
  $('status').textContent = text;
}

/**
 * Shows what has happened and the ways out, while the game goes on.
 * @type {(title: string, parts: Part[], actions?: Actions) => void}
 */
export function notify(title, parts, actions = {}) {
  const close = element('button', { className: 'close', ariaLabel: 'Dismiss', onclick: dismiss }, '×');
  fill($('notice'), element('h2', {}, title), body(parts), buttons(actions, dismiss), close);
  $('notice').hidden = false;
}

export function dismiss() {
  fill($('notice'));
  $('notice').hidden = true;
}

/**
 * Stops the game for a question. The focus starts on the answer that changes nothing.
 * @type {(title: string, parts: Part[], actions?: Actions, decline?: string) => void}
 */
export function ask(title, parts, actions, decline = actions ? 'Cancel' : 'Close') {
  const answers = buttons({ ...actions, [decline]() {} }, () => $('dialog').close());
  $('dialog').replaceChildren(element('h2', { id: 'question' }, title), body(parts), answers);
  $('dialog').showModal();
  answers.lastChild.focus();
}

/** @param {Part[]} parts */
const body = (parts) => element('div', { className: 'body' }, ...parts.map((part) => (part instanceof Node ? part : element('p', {}, part))));

/**
 * Replaces what an element holds. If the focus was in there, it goes to the game.
 * @type {(parent: HTMLElement, ...children: Node[]) => void}
 */
export function fill(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  parent.replaceChildren(...children);
  if (hadFocus) focusGame();
}

export function focusGame() {
  $($('title').hidden ? 'cave' : $('continue').hidden ? 'hero-name' : 'continue').focus({ preventScroll: true });
}

// The button that opened the dialog may be gone by the time it closes.
$('dialog').onclose = () => $('dialog').open || document.activeElement?.matches('main *') || focusGame();

addEventListener('keydown', ({ key }) => key === 'Escape' && !$('dialog').open && dismiss());

// The second half of a double click would land on whatever the first half put under the pointer.
for (const type of /** @type {const} */ (['mousedown', 'click'])) {
  addEventListener(type, ignoreRepeat, { capture: true });
}

/** @param {MouseEvent} event */
function ignoreRepeat(event) {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest('button, a, canvas'))) return;
  event.preventDefault();
  event.stopPropagation();
}
