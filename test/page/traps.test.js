import { expect, test } from 'vitest';
import { needBrowsers } from '../support/needs.js';
import { decoded, html, workshop } from './support.js';
import { TRAPS } from './traps.js';

const shop = workshop();

for (const { name, body = '', script, files, before, query, play, shows, warns, twin } of TRAPS) {
  test(`replays in Firefox what Chromium recorded: ${name}`, async (context) => {
    needBrowsers(context, 'chromium', 'firefox');
    shop.write({ ...files, 'index.html': html(body, script) });
    const { bytes, result, said } = await shop.record(play ?? (() => {}), { before, query });
    shows(result, decoded(bytes));
    if (warns) expect(said).toMatch(warns);
    else expect(said).not.toContain('Warning');

    const verdict = await shop.verify('firefox', bytes);
    expect([verdict.status, verdict.message]).toEqual(['match', undefined]);
    expect(verdict.result).toEqual(result);

    const [from, to, caught] = twin;
    shop.change('index.html', from, to);
    const changed = await shop.verify('firefox', bytes);
    expect(changed).toMatchObject({ status: 'diverged', message: expect.stringMatching(caught) });
  });
}
