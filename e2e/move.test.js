// Thumbnails, and moving saves, through the JavaScript API. Go's tests cover the rules behind it.
import { gives } from './pages.js';

gives(
  'a thumbnail comes back as the same data URL, in listings and codes',
  () =>
    ['png', 'jpeg'].map((kind) => {
      const url = Object.assign(document.createElement('canvas'), { width: 40, height: 30 }).toDataURL(`image/${kind}`);
      const g = game({ key: kind, thumbnail: () => url });
      [g.save(1), g.save(2)];
      const infos = [kit.listSaves(g.p)[0], kit.listBackups(g.p)[0], kit.peekCode(g.p, kit.exportState(g.p).code).info];
      return [infos.map((info) => info.thumbnail === url), g.heard];
    }),
  Array(2).fill([[true, true, true], []]),
);

gives(
  'a thumbnail that is no image, or too large, is left out and never costs the save',
  () =>
    ['data:image/svg+xml;base64,PHN2Zy8+', 'https://example.com/a.png', 5, `data:image/png;base64,${btoa(`\x89PNG${'x'.repeat(64 << 10)}`)}`].map((url, i) => {
      const g = game({ key: `game${i}`, thumbnail: () => url });
      return [g.save(1).ok, g.save(2).ok, 'thumbnail' in kit.listSaves(g.p)[0], g.heard.length];
    }),
  Array(4).fill([true, true, false, 1]),
);

gives(
  "a stranger's thumbnail reaches the game only as an image's data URL",
  () => {
    const g = game();
    const png = btoa('\x89PNG and more');
    return [png, btoa('<svg onload="alert(1)"/>'), `${png}" onerror="alert(1)`, 'javascript:alert(1)'].map((thumbnail) => {
      const file = JSON.stringify({ savekit: 1, version: 1, timestamp: 1, thumbnail, data: {} });
      localStorage.setItem('savekit:cave:cave.planted.save', file);
      kit.importSave(g.p, 'imported', file);
      return [...new Set([kit.peekCode(g.p, file).info, ...kit.listSaves(g.p)].map((info) => info.thumbnail ?? 'none'))];
    });
  },
  [[`data:image/png;base64,${btoa('\x89PNG and more')}`], ['none'], ['none'], ['none']],
);

gives(
  'slots are copied, renamed, and moved in one code',
  () => {
    const names = ({ p }) => kit.listSaves(p).map((info) => info.name);
    const g = game();
    [g.save(1, 'a'), g.save(2, 'a'), g.save(3, 'b')];
    const results = [kit.copySave(g.p, 'b', 'c'), kit.renameSave(g.p, 'a', 'd'), names(g), kit.listBackups(g.p, 'd').length, kit.renameSave(g.p, 'a', 'e').reason];
    const { code } = kit.exportAllSaves(g.p);
    localStorage.clear();

    const next = game({ version: 2, migrate: ({ level }) => ({ level: level + 100 }) });
    const { data, info, slots } = kit.peekCode(next.p, code);
    results.push(data, info.name, slots.map((slot) => slot.data.level), kit.importAllSaves(next.p, code.slice(0, -9)).reason, names(next));
    return [...results, kit.importAllSaves(next.p, code), kit.readSaveLatest(next.p).slot, names(next)];
  },
  [
    ...[{ ok: true }, { ok: true }, ['b', 'c', 'd'], 1, 'not_found'],
    ...[{ level: 103 }, 'b', [102, 103, 103], 'corrupt', [], { ok: true }, 'b', ['b', 'c', 'd']],
  ],
);

gives(
  'a released game adds a secret',
  () => {
    [game().save(1, 'old'), game({ version: 2 }).save(2, 'forged')];
    const g = game({ version: 2, migrate: (data) => data, secret: 's', secretSince: 2 });
    return [kit.readSave(g.p, 'old').ok, kit.readSave(g.p, 'forged').reason];
  },
  [true, 'tampered'],
);
