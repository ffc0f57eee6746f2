// Wires the page to the game and to its saves.
import { animate } from './draw.js';
import { DIRECTIONS, FULL_OIL, HEIGHT, WIDTH, check, newGame, route, step } from './game.js';
import { $, say } from './page.js';
import * as saves from './saves.js';

let state = newGame('', 7); // Scenery for the title screen. It is never saved.
let playing = false;
/** @type {number[]} */
let walk = [];

/** @param {import('./game.js').State} next */
function play(next) {
  check(next);
  state = next;
  setPlaying(true);
  $('cave').focus({ preventScroll: true });
}

/** @param {boolean} now */
function setPlaying(now) {
  playing = now;
  walk = [];
  $('title').hidden = playing;
  for (const button of [$('save'), $('menu'), ...damageButtons]) button.disabled = !playing;
  showState();
  if (!playing) $($('continue').hidden ? 'hero-name' : 'continue').focus();
}

function showState() {
  for (const field of /** @type {const} */ (['hero', 'depth', 'gems'])) $(field).textContent = state[field];
  Object.assign($('oil'), { max: FULL_OIL, value: state.oil });
}

const news = {
  gem: 'A gem!',
  fire: 'You fill your lantern at the fire.',
  stairs: 'Down you go.',
  dark: 'Your lantern went out. You lost some gems on the way back.',
};

/** @param {number} tile */
function moveTo(tile) {
  const happening = step(state, tile);
  showState();
  if (!happening) return;
  if (happening === 'stairs' || happening === 'dark') walk = [];
  say(`${news[happening]} ${saves.save(saves.AUTO) ? 'Saved.' : 'Not saved.'}`);
}

const keys = ['ArrowUp', 'ArrowRight', 'ArrowDown', 'ArrowLeft', 'KeyW', 'KeyD', 'KeyS', 'KeyA'];
addEventListener('keydown', (event) => {
  const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (!playing || typing || event.ctrlKey || event.metaKey || event.altKey || !keys.includes(event.code)) return;
  event.preventDefault();
  walk = [];
  moveTo(state.place + DIRECTIONS[keys.indexOf(event.code) % 4]);
});

$('cave').onclick = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
  const column = Math.floor((offsetX / $('cave').clientWidth) * WIDTH);
  walk = route(state, Math.floor((offsetY / $('cave').clientHeight) * HEIGHT) * WIDTH + column);
};
setInterval(() => {
  const next = walk.shift();
  if (next !== undefined) moveTo(next);
}, 110);

/** @type {(id: string, submit: () => void) => void} */
const onSubmit = (id, submit) =>
  $(id).addEventListener('submit', (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  });
onSubmit('new-game', () => {
  play(newGame($('hero-name').value.trim() || 'Wren', Math.floor(Math.random() * 1e9)));
  saves.replace(saves.AUTO);
});
onSubmit('save-as', () => saves.save($('slot-name').value));
$('continue').onclick = () => saves.load();
$('menu').onclick = () => setPlaying(false);
$('import').onclick = () => saves.importCode($('code').value);
$('choose-file').onclick = () => $('file').click();
$('file').onchange = async () => {
  saves.importCode(await $('file').files[0].text());
  $('file').value = '';
};

/** @type {Record<string, (text: string) => string>} */
const damage = {
  zeros: (text) => '\0'.repeat(text.length),
  cut: (text) => text.slice(0, text.length / 2),
  flip: (text) => text.replace(/"gems":(\d)/, (_, digit) => `"gems":${9 - digit}`),
};
const damageButtons = [.../** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll('[data-damage]'))];
for (const button of damageButtons) {
  button.onclick = () => {
    if (!saves.save(saves.AUTO)) return;
    // This goes behind savekit's back, as real damage does.
    const key = `savekit:lantern:lantern.${saves.AUTO}.save`;
    localStorage.setItem(key, damage[String(button.dataset.damage)](String(localStorage.getItem(key))));
    saves.showSlots();
    setPlaying(false);
    say('The autosave is ruined. Press Continue.');
  };
}

animate($('cave'), () => state);
await saves.start(() => state, play);
say('');
setPlaying(false);
