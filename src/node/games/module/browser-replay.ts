import { basename } from 'node:path';
import { messageOf } from '../../../format/errors.ts';
import { decodeValue, encodeValue } from '../../../format/values.ts';
import { failedVerdict, type Verdict } from '../../../run/verdict.ts';
import type { BrowserEngine } from '../../browsers/engines.ts';
import { launchBrowser } from '../../browsers/launch.ts';
import type { Bundle } from '../../build/bundle.ts';
import { SourceMapper, STACK_FRAMES } from '../../build/source-mapper.ts';
import { build } from '../../files/require.ts';
import { type Exchange, plain, type Reply, readBody, serve } from '../../http/server.ts';
import type { Verifier } from '../../verify/verifier.ts';
import type { Job, Report } from './in-browser.ts';

/** One call of `verify`, as the page sees it. */
type Visit = {
  job: Uint8Array;
  recording: Uint8Array;
  listeners: Record<string, ((value: never) => unknown) | undefined>;
};

// Hidden files are never served, so these paths hide none of the game's.
const GAME_SCRIPT = '/.retick/game.js';
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body>
<script src="/.retick/verifier.js"></script><script src="${GAME_SCRIPT}"></script>`;

export async function openBrowserVerifier(
  bundle: Bundle,
  engine: BrowserEngine,
): Promise<Verifier> {
  const { files, lowered, root } = bundle;
  const sourceMapper = new SourceMapper(bundle);
  const fixed = new Map<string, Reply>([
    ['/', { type: 'text/html', body: PAGE }],
    ['/.retick/verifier.js', script(await pageScript())],
    [GAME_SCRIPT, script(`retickVerifier.game=${bundle.code}`)],
  ]);
  let visit: Visit | undefined;
  const server = await serve({
    root,
    handle: (exchange) => fixed.get(exchange.url.pathname) ?? (visit && answer(exchange, visit)),
  });
  const browser = await launchBrowser(engine).catch(async (error) => {
    await server.close();
    throw error;
  });

  return {
    async verify(recording, options, changed, tick) {
      try {
        let received: Report | undefined;
        const report = (value: Report): void => {
          received = value;
        };
        const job: Job = { options, entryName: basename(bundle.entry), files, lowered };
        const listeners = { changed, tick, report };
        visit = { job: encodeValue(job, 'options'), recording, listeners };
        // A fresh page, so that nothing a game leaves on its globals reaches the next file.
        await browser.open(server.url);
        await browser.evaluate('retickVerifier.run()');
        return located(received as Report, sourceMapper);
      } catch (error) {
        return failedVerdict(new Error(`${engine} gave no verdict: ${messageOf(error)}`));
      }
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}

function script(body: string): Reply {
  return { type: 'text/javascript; charset=utf-8', body };
}

async function pageScript(): Promise<string> {
  const contents = `import { verifyJob } from './in-browser.js';
    Error.stackTraceLimit = ${STACK_FRAMES};
    globalThis.retickVerifier = {
      run() {
        if (!this.game) throw new Error('the game has syntax that this browser lacks');
        return verifyJob(this.game);
      },
    };`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, logLevel: 'silent' });
  return `'use strict';${outputFiles[0].text}`;
}

async function answer({ url, request }: Exchange, visit: Visit): Promise<Reply | undefined> {
  const name = /^\/\.retick\/(\w+)$/.exec(url.pathname)?.[1];
  if (name === 'job' || name === 'recording') {
    return { type: 'application/octet-stream', body: visit[name] };
  }
  if (!name || request.method !== 'POST' || !Object.hasOwn(visit.listeners, name)) return undefined;
  const value = decodeValue(await readBody(request));
  await visit.listeners[name]?.(value as never);
  return plain(200, '');
}

function located({ verdict, thrown }: Report, sourceMapper: SourceMapper): Verdict {
  const { at, ...rest } = verdict;
  const place = at && sourceMapper.ofError(thrown, GAME_SCRIPT);
  return place ? { ...verdict, at: { ...at, ...place } } : rest;
}
