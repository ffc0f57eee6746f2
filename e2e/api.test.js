// The JavaScript API, in one page. Go's tests cover the rules behind it.
import { gives } from './pages.js';

gives(
  'results have no field with nothing to say',
  () => {
    const g = game();
    const results = [kit.readSave(g.p), kit.readSaveLatest(g.p), kit.exportSave(g.p), g.save(1), kit.writeSaveThrottled(g.p, 'default', 1e6)];
    results.push(g.save(2, 7), kit.readSaveLatest(g.p), kit.peekSave(g.p), kit.flushSaves(g.p), Object.keys(kit.listSaves(g.p)[0]).sort());
    return [...results, kit.saveExists(g.p), kit.deleteSave(g.p), kit.deleteSave(g.p), kit.saveExists(g.p), g.state, g.heard];
  },
  [
    ...Array(3).fill({ ok: false, reason: 'not_found' }),
    { ok: true },
    { ok: false, reason: 'throttled' },
    { ok: true },
    { ok: true, slot: '7' },
    { ok: true, data: { level: 1 } },
    { ok: true },
    ['name', 'sizeBytes', 'timestamp', 'version'],
    ...[true, true, false, false, { level: 2 }, []],
  ],
);

gives(
  'text stays text in names, summaries and states of any size',
  () =>
    [1, 300_000].map((repeats) => {
      const name = '\uFEFF<b>勇者🐉\0';
      const g = game({ summary: () => ({ ['__proto__']: name, gems: 5 }) });
      const state = (g.state = { text: `${name}\ud800\uFFFD`.repeat(repeats) });
      (repeats > 1 ? kit.writeSaveDeferred : kit.writeSave)(g.p, name);
      const [info] = kit.listSaves(g.p);
      const imported = kit.importSave(g.p, 'copy', kit.exportSave(g.p, name).code).ok && kit.readSave(g.p, 'copy').ok;
      return [info.name === name, info.summary['__proto__'] === name, info.summary.gems, imported, g.state !== state && g.state.text === state.text];
    }),
  Array(2).fill([true, true, '5', true, true]),
);

gives(
  'each bad save has its reason, and is guarded',
  () =>
    ['{', '[]', '{"version":2,"timestamp":1,"data":1}', '{"version":1,"timestamp":1,"data":1}'].map((text, i) => {
      const key = `savekit:game${i}:game${i}.default.save`;
      localStorage.setItem(key, text);
      const g = game({ key: `game${i}`, secret: 's' });
      const { reason, error } = kit.readSave(g.p);
      const refused = g.save(1);
      const intact = localStorage.getItem(key) === text;
      return [reason, error instanceof Error, refused.reason, refused.guard, intact, g.heard, kit.replaceSave(g.p).ok];
    }),
  ['parse_error', 'corrupt', 'version_unsupported', 'tampered'].map((reason) => [reason, true, 'guarded', 'rejected', true, [['default', 'guarded']], true]),
);

gives(
  'migrates, recovers, skips and restores',
  () => {
    const old = game();
    [old.save(0, 'lost'), old.save(1), old.save(2)];
    for (const slot of ['lost', 'default']) localStorage.setItem(`savekit:cave:cave.${slot}.save`, 'garbage\ud800');
    const g = game({ version: 2, migrate: (data, from) => ({ level: data.level + 100 * from }) });
    const results = [kit.listSaves(g.p).map((info) => info.damaged), kit.readSaveLatest(g.p), g.state, g.save(3)];
    const backups = kit.listBackups(g.p);
    results.push(backups.map((b) => [b.version, b.kept, b.damaged].join()), kit.restoreBackup(g.p, 'default', backups[0].id), g.save(4).guard);
    return [...results, kit.peekSave(g.p).data, kit.restoreBackup(g.p, 'default', 5).reason];
  },
  [
    [true, true],
    { ok: true, slot: 'default', recovered: true, skipped: ['lost'] },
    { level: 102 },
    { ok: true },
    ['1,true,', '1,,', '0,true,true'],
    { ok: true },
    'conflict',
    { level: 102 },
    'not_found',
  ],
);

gives(
  'case: a save vanishes, is rolled back, or is edited by hand',
  () => {
    const key = 'savekit:cave:cave.default.save';
    const g = game();
    g.save(1);
    const first = localStorage.getItem(key);
    [g.save(2), g.save(3), localStorage.removeItem(key)];
    const results = [kit.readSave(g.p), g.state];

    localStorage.setItem(key, first);
    const { ahead } = kit.readSave(g.p);
    results.push(g.state);
    [4, 5, 6, 7].forEach((level) => g.save(level));
    results.push(kit.restoreBackup(g.p, 'default', ahead).ok, kit.readSave(g.p), g.state);

    const { checksum, ...edited } = { ...JSON.parse(localStorage.getItem(key)), data: { level: 99 } };
    localStorage.setItem(key, JSON.stringify({ ...edited, checksum }));
    results.push(kit.readSave(g.p).recovered, g.heard);
    localStorage.setItem(key, JSON.stringify(edited, null, 2));
    return [...results, kit.readSave(g.p), g.state];
  },
  [
    ...[{ ok: true, slot: 'default', recovered: true }, { level: 3 }, { level: 1 }],
    ...[true, { ok: true, slot: 'default' }, { level: 3 }],
    ...[true, [['default', 'corrupt']], { ok: true, slot: 'default' }, { level: 99 }],
  ],
);

gives(
  'case: the clock goes back an hour',
  async () => {
    const g = game();
    g.save(1, 'a');
    g.save(2, 'b');
    const Real = Date;
    globalThis.Date = class extends Real {
      constructor() {
        super(Real.now() - 3_600_000);
      }
    };
    await new Promise((resolve) => setTimeout(resolve, 20));
    const written = kit.writeSaveThrottled(g.p, 'a', 5).ok;
    const [latest, earlier] = kit.listSaves(g.p);
    return [written, latest.timestamp < earlier.timestamp, kit.readSaveLatest(game().p).slot];
  },
  [true, true, 'a'],
);
