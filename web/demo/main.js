// Wires the page to the game and to its saves.
import { exportAllSaves } from '../savekit.js';
import { card, stateCard } from './card.js';
import { damage, rememberFirstSave } from './damage.js';
import { animate } from './draw.js';
import { showCode } from './export.js';
import { DIRECTIONS, FULL_OIL, HEIGHT, WIDTH, isPlayable, newGame, route, step } from './game.js';
import { importCode } from './import.js';
import { showSlots } from './list.js';
import { $, ask, dismiss, focusGame, notify, say } from './page.js';
import * as saves from './saves.js';

let state = newGame('', 7); // Scenery for the title screen. It is never saved.
let playing = false;
/** @type {number[]} */
let walk = [];

/** @param {import('./game.js').State} next */
function play(next) {
  if (!isPlayable(next)) throw new Error('not a Lantern save');
  state = next;
  setPlaying(true);
}

/** @param {boolean} now */
function setPlaying(now) {
  playing = now;
  walk = [];
  $('title').hidden = playing;
  $('cave').inert = !playing;
  for (const button of document.querySelectorAll('.in-play')) button.toggleAttribute('disabled', !playing);
  showState();
  focusGame();
  $('play').scrollIntoView({ block: 'nearest' });
}

function showState() {
  for (const field of /** @type {const} */ (['hero', 'depth', 'gems'])) $(field).textContent = state[field];
  Object.assign($('oil'), { max: FULL_OIL, value: state.oil });
}

/** @param {string} [news] */
async function autosave(news) {
  const saved = await saves.save(saves.AUTO, news);
  if (saved) rememberFirstSave();
  return saved;
}

const news = {
  gem: 'A gem!',
  fire: 'You fill your lantern at the fire.',
  stairs: 'Down you go.',
  dark: 'Your lantern went out, and you lost some gems.',
};

/** @param {number} tile */
function moveTo(tile) {
  const happening = step(state, tile);
  showState();
  if (happening === 'stairs' || happening === 'dark') walk = [];
  if (happening) autosave(news[happening]);
}

const keys = ['ArrowUp', 'ArrowRight', 'ArrowDown', 'ArrowLeft', 'KeyW', 'KeyD', 'KeyS', 'KeyA'];
addEventListener('keydown', (event) => {
  const busy = event.target instanceof HTMLInputElement || $('dialog').open;
  if (!playing || busy || event.ctrlKey || event.metaKey || event.altKey || !keys.includes(event.code)) return;
  event.preventDefault();
  walk = [];
  moveTo(state.place + DIRECTIONS[keys.indexOf(event.code) % 4]);
});

$('cave').onclick = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
  const column = Math.floor((offsetX / $('cave').clientWidth) * WIDTH);
  walk = route(state, Math.floor((offsetY / $('cave').clientHeight) * HEIGHT) * WIDTH + column);
};
setInterval(() => {
  const next = $('dialog').open ? undefined : walk.shift();
  if (next !== undefined) moveTo(next);
}, 110);

/** @type {(id: string, submit: () => void) => void} */
const onSubmit = (id, submit) =>
  $(id).addEventListener('submit', (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  });

onSubmit('new-game', () => {
  const begin = async () => {
    play(newGame($('hero-name').value.trim() || 'Wren', Math.floor(Math.random() * 1e9)));
    if (await saves.replace(saves.AUTO, 'New game')) rememberFirstSave();
  };
  const old = saves.find(saves.AUTO);
  if (old) ask('Start a new game?', [card(old.name, old), 'This autosave will move to its history, where you can restore it.'], { Start: begin });
  else begin();
});

onSubmit('save-as', () => {
  const slot = $('slot-name').value.trim().replace(/\s+/g, ' ');
  const write = () => {
    $('slot-name').value = '';
    dismiss();
    focusGame();
    saves.saveOver(slot);
  };
  const old = saves.find(slot);
  if (old) ask(`Save over “${slot}”?`, [card(slot, old), stateCard('This game', state), 'The old save stays in the history.'], { 'Save over it': write });
  else write();
});

$('continue').onclick = () => saves.load();
$('menu').onclick = async () => {
  await autosave();
  saves.leave(() => (dismiss(), setPlaying(false)));
};

$('export-all').onclick = () => showCode('All your saves', exportAllSaves(saves.profile));
onSubmit('import', () => importCode($('code').value));
$('choose-file').onclick = () => $('file').click();
$('file').onchange = async () => {
  importCode(await $('file').files[0].text());
  $('file').value = '';
};

for (const button of document.querySelectorAll('[data-damage]')) {
  button.addEventListener('click', async () => {
    if (!(await autosave())) return;
    damage(String(button.getAttribute('data-damage')));
    dismiss();
    showSlots();
    setPlaying(false);
    say('The autosave is ruined. Press Continue.');
  });
}

animate($('cave'), () => state);
if (await saves.start({ state: () => state, playing: () => playing, play, showSlots })) {
  $('panels').disabled = $('new-game').hidden = false;
  showSlots();
  setPlaying(false);
  say('Walk with the arrows or WASD, or tap where to go.');
} else {
  $('latest').textContent = 'The game could not be downloaded.';
  notify('The download failed', ['Your saves are safe. Check your connection, and try again.'], { 'Try again': () => location.reload() });
}
