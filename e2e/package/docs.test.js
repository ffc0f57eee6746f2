// Builds and runs the code in the README and the docs, on the packages as they are installed.
// A page's Go blocks make one program, and so do its JavaScript blocks. A Go block that imports "testing" is that program's test.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root, serve } from '../harness.js';
import { pageTest, scratchFolder } from '../pages.js';
import { MODULE, goProject, npmProject, run, writeFiles } from './install.js';

const docs = ['README.md', ...readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
const read = (doc) => readFileSync(join(root, doc), 'utf8');

const isTest = (block) => /^\t"testing"$/m.test(block);

/** Returns the code of each page that has any in a language, by a name for the page. */
function programs(language, wanted = (block) => !isTest(block)) {
  const blocks = (doc) => [...read(doc).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, block]) => block);
  const code = (doc) => blocks(doc).filter(wanted).join('\n');
  return docs.map((doc) => [doc.replace(/.*\/|\.md/g, ''), code(doc)]).filter(([, text]) => text);
}

/** Loads a page, waits for it to set `finished`, and returns what it logged. */
async function logOf(tab, url) {
  const lines = [];
  const hear = (message) => lines.push(message.text());
  tab.on('console', hear);
  await tab.goto(url);
  await tab.waitForFunction(() => globalThis.finished);
  tab.off('console', hear);
  return lines.join('\n');
}

pageTest('go get and go install work, and the Go in the docs runs natively and in a browser', async ({ t, open }) => {
  const files = (file, wanted) => Object.fromEntries(programs('go', wanted).map(([name, code]) => [`${name}/${file}`, code]));
  const { folder, bin, go } = goProject(t, { ...files('main.go'), ...files('main_test.go', isTest) });
  go({}, 'vet', './...');
  assert.match(go({ XDG_DATA_HOME: scratchFolder(t) }, 'test', '-v', './recipes'), /--- PASS/);
  go({}, 'install', './...');
  go({}, 'install', `${MODULE}/cmd/savekit@latest`);
  assert.doesNotMatch(go({}, 'list', '-deps', './README'), /testing|matryer|rapid|testkit|storagetest|golangci|wasmbrowsertest/);

  const server = await serve(folder);
  t.after(server.close);
  const tab = await open('/blank');
  writeFiles(folder, { 'wasm_exec.js': read('web/wasm_exec.js') });
  for (const [name, code] of programs('go')) {
    const home = { HOME: scratchFolder(t), XDG_DATA_HOME: '' };
    const native = [1, 2].map(() => run(folder, home, join(bin, name)).trim());
    const promised = [...code.matchAll(/\/\/ Prints: (.*)/g)].map(([, line]) => line);
    if (promised.length > 0) assert.deepEqual(native[0].split('\n'), promised);
    go({ GOOS: 'js', GOARCH: 'wasm' }, 'build', '-o', `${name}.wasm`, `./${name}`);
    writeFiles(folder, {
      'index.html': `<script src="wasm_exec.js"></script><script type="module">
        const go = new Go();
        await go.run((await WebAssembly.instantiateStreaming(fetch('${name}.wasm'), go.importObject)).instance);
        globalThis.finished = true;
      </script>`,
    });
    assert.deepEqual([await logOf(tab, server.url), await logOf(tab, server.url)], native);
    await tab.evaluate(() => localStorage.clear());
    if (name !== 'README') continue;

    assert.deepEqual(native, ['level 1', 'level 2']);
    const listed = JSON.parse(run(folder, home, join(bin, 'savekit'), 'list', '--json', 'cave'));
    assert.ok(listed.folder.startsWith(home.HOME) && listed.folder.endsWith('savekit/cave'));
    assert.match(run(folder, home, join(bin, 'savekit'), 'show', join(listed.folder, 'cave.auto.save')), /"Level": 2/);
  }
});

pageTest('the JavaScript in the docs runs', async ({ t, open }) => {
  const folder = npmProject(t);
  const server = await serve(folder);
  t.after(server.close);
  const tab = await open('/blank');
  for (const [name, code] of programs('js')) {
    writeFiles(folder, {
      'index.html': `<script type="importmap">{"imports": {"savekit": "./savekit.js"}}</script><script src="wasm_exec.js"></script>
        <script type="module">${code}\nglobalThis.finished = true;</script>`.replaceAll(/(\.\/savekit\.js|wasm_exec\.js)/g, './node_modules/savekit/$1'),
      'savekit.wasm': readFileSync(join(folder, 'node_modules/savekit/savekit.wasm')),
    });
    const logs = [await logOf(tab, server.url), await logOf(tab, server.url)];
    if (name === 'README') assert.deepEqual(logs, ['level 1', 'level 2']);
    assert.ok(await tab.evaluate(() => localStorage.length > 0), `${name} saved nothing`);
    await tab.evaluate(() => localStorage.clear());
  }
});

test('links between the docs lead somewhere', () => {
  for (const doc of docs) {
    const prose = read(doc).replace(/```.*?```/gs, '');
    for (const [, target] of prose.matchAll(/\]\(([^)#:]+)[#)]/g)) assert.ok(existsSync(join(root, dirname(doc), target)), `${doc}: ${target}`);
  }
});
