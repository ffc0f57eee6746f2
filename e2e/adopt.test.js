// Saves from before a game used savekit.
import { gives } from './pages.js';

gives(
  `case: zx-kit's slots "" and "default" are both adopted`,
  () => {
    for (const [slot, data] of [['', 1], ['default', 2]]) localStorage.setItem(`zxkit:cave:${slot}`, JSON.stringify({ version: 1, timestamp: data, data }));
    game();
    const { p } = game();
    return kit.listSaves(p).map(({ name }) => [name, kit.peekSave(p, name).data]);
  },
  [['default', 2], ['default (unnamed)', 1]],
);

gives(
  'adoptSave fills an empty slot once',
  () => {
    const g = game({ migrate: (gold) => ({ gold }) });
    const adopt = (data) => kit.adoptSave(g.p, 'old', data, 0, 1234);
    return [adopt(NaN).reason, adopt(5), adopt(6), kit.peekSave(g.p, 'old').data, kit.listSaves(g.p)[0].timestamp, kit.deleteSave(g.p, 'old'), adopt(5)];
  },
  ['serialize_error', { ok: true, adopted: true }, { ok: true, adopted: false }, { gold: 5 }, 1234, true, { ok: true, adopted: false }],
);

gives(
  "zx-kit's saves are adopted, signed ones too, and one that is not guards its slot",
  () => {
    const entry = (timestamp, data, secret) => {
      const signed = `1|${timestamp}|${JSON.stringify(data)}|${secret}`;
      const hash = signed.split('').reduce((sum, unit) => Math.imul(sum ^ unit.charCodeAt(0), 16777619) >>> 0, 2166136261);
      return JSON.stringify({ version: 1, timestamp, data, sig: hash.toString(16).padStart(8, '0') });
    };
    const state = { level: 2, note: '勇者🐉\ud800\u2028' };
    const entries = { old: entry(10, {}, 'sé'), 'new: 2': entry(20, state, 'sé'), cheat: entry(0, {}, 'guess'), torn: '{"vers', hiscore: '[]' };
    for (const [slot, text] of Object.entries(entries)) localStorage.setItem(`zxkit:cave:${slot}`, text);
    localStorage.setItem('zxkit:cave2:other', entry(30, {}, 'sé'));

    let g = game({ secret: 'sé' });
    const results = [g.heard.toSorted(), kit.listSaves(g.p).map((info) => info.name), kit.readSaveLatest(g.p), g.state.note === state.note];
    results.push(['cheat', 'torn'].map((slot) => [kit.readSave(g.p, slot).reason, g.save(1, slot).reason, kit.exportSave(g.p, slot).ok]));
    results.push(kit.replaceSave(g.p, 'cheat').ok, kit.deleteSave(g.p, 'torn'), kit.deleteSave(g.p, 'old'));
    g = game({ secret: 'sé' });
    const untouched = Object.entries(entries).every(([slot, text]) => localStorage.getItem(`zxkit:cave:${slot}`) === text);
    return [...results, kit.listSaves(g.p).map((info) => info.name), g.heard, untouched];
  },
  [
    [['cheat', 'tampered'], ['torn', 'parse_error']],
    ['new: 2', 'old', 'cheat', 'torn'],
    { ok: true, slot: 'new: 2', skipped: ['torn'] },
    true,
    [['tampered', 'guarded', true], ['parse_error', 'guarded', true]],
    ...[true, true, true, ['cheat', 'new: 2'], [], true],
  ],
);
