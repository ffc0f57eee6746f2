// Hands the player a code, to copy or to download.
import { ask, element, notify } from './page.js';

/** @type {(what: string, result: { ok: true, code: string } | { ok: false }) => void} */
export function showCode(what, result) {
  if (!result.ok) return notify('Not exported', [`${what} could not be read.`]);
  const text = element('textarea', { value: result.code, readOnly: true, rows: 4, ariaLabel: 'The code', onfocus: () => text.select() });
  const copy = element('button', {}, 'Copy');
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(result.code);
      copy.textContent = 'Copied';
    } catch {
      text.focus();
      copy.textContent = 'Selected: copy it yourself';
    }
  };
  const href = `data:text/plain,${encodeURIComponent(result.code)}`;
  const download = element('a', { className: 'button', download: 'lantern.txt', href }, 'Download');
  ask(`${what}, as a code`, ['Import it in any browser, or on the desktop.', text, element('div', { className: 'row' }, copy, download)]);
}
