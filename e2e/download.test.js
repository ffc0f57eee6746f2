import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { buildWasm, root } from './harness.js';

async function firstMemory(bytes) {
  const anyImport = new Proxy({}, { get: () => () => {} });
  const { instance } = await WebAssembly.instantiate(bytes, { gojs: anyImport });
  return Buffer.from(instance.exports.mem.buffer);
}

test('joining the data makes the download smaller, and starts the module with the same memory', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'savekit-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'savekit.wasm');
  buildWasm('./wasm', path);
  const before = readFileSync(path);
  execFileSync('go', ['run', './internal/cmd/joindata', path], { cwd: root });
  const after = readFileSync(path);

  assert.ok(gzipSync(after).length < gzipSync(before).length);
  assert.ok((await firstMemory(after)).equals(await firstMemory(before)));
});
