// WebKit under WebDriver keeps nothing, so here it runs by itself and its pages report back.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { root, serve } from '../harness.js';
import { scratchFolder } from '../pages.js';
import { startWebKit } from '../webkit.js';

test('case: a frame of another site or origin loses its saves to a restart, and is told so', { timeout: 180_000 }, async (t) => {
  const home = scratchFolder(t);
  const [top, sameSite, reports] = [await serve(root), await serve(root), createServer()];
  t.after(() => [top, sameSite, reports].forEach((server) => server.close()));
  await once(reports.listen(0, '127.0.0.1'), 'listening');
  const crossSite = top.url.replace('127.0.0.1', 'localhost');
  const url = `${top.url}/e2e/webkit/frame.html?report=http://127.0.0.1:${reports.address().port}&frame=${sameSite.url}&frame=${crossSite}`;

  for (const visits of [1, 2]) {
    const results = new Map();
    const kill = startWebKit('browser', [url], home);
    try {
      for await (const [request, response] of on(reports, 'request', { signal: t.signal })) {
        results.set(...(await json(request)));
        response.end();
        if (results.size === 3) break;
      }
    } finally {
      await kill();
    }
    assert.deepEqual(Object.fromEntries(results), {
      [top.url]: { saved: true, visits, status: 'evictable', heard: [] },
      [sameSite.url]: { saved: true, visits: 1, status: 'temporary', heard: ['default'] },
      [crossSite]: { saved: true, visits: 1, status: 'temporary', heard: ['default'] },
    });
  }
});
