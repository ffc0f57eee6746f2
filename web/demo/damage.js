// Ruins the autosave behind savekit's back, as real damage does. A game needs none of this.

const KEY = 'savekit:lantern:lantern.auto.save';

/** @type {string | null} The first autosave of this visit. */
let first = null;

export function rememberFirstSave() {
  first ??= localStorage.getItem(KEY);
}

/** @type {Record<string, (text: string) => string>} */
const kinds = {
  zeros: (text) => '\0'.repeat(text.length),
  cut: (text) => text.slice(0, text.length / 2),
  flip: (text) => text.replace(/\d(?=\D*$)/, (digit) => String(9 - Number(digit))),
  older: (text) => first ?? text,
};

/** @param {string} kind */
export function damage(kind) {
  localStorage.setItem(KEY, kinds[kind](localStorage.getItem(KEY) ?? ''));
}
