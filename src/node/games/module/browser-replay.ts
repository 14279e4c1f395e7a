import { encodeValue } from '../../../format/values.ts';
import { GAME_SCRIPT, HEADLESS_ROUTES, type HeadlessJob } from '../../../player/module/setup.ts';
import type { VerifyOptions } from '../../../run/playback.ts';
import type { Replayer } from '../../../run/session.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import type { BrowserEngine } from '../../browsers/engines.ts';
import type { Bundle } from '../../build/bundle.ts';
import { bundleFor } from '../../build/load-bundle.ts';
import { SourceMapper } from '../../build/source-mapper.ts';
import { BrowserReplayer, type ReplaySite } from '../../driver/browser-replayer.ts';
import { builtFile } from '../../files/paths.ts';
import { HTML, type Reply, scriptReply } from '../../http/exchange.ts';
import { buildFieldsOf, GAME_PATH, gameScript, publicFile } from './site.ts';

const REPLAYER_PATH = `${OWN_PATH}replayer.js`;
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body>
<script src="${REPLAYER_PATH}"></script><script src="${GAME_PATH}"></script>`;

export function startInBrowser(bundle: Bundle, engine: BrowserEngine): Promise<Replayer> {
  let sourceMapper = new SourceMapper(bundle);
  const binary = (body: Uint8Array): Reply => ({ type: 'application/octet-stream', body });
  const replies = new Map<string, Reply>([
    ['/', { type: HTML, body: PAGE }],
    [REPLAYER_PATH, scriptReply(builtFile('retick-headless.js'))],
  ]);
  const site: ReplaySite<VerifyOptions> = {
    root: bundle.root,
    webgl: false,
    handle: (exchange) => replies.get(exchange.url.pathname) ?? publicFile(exchange, bundle),
    locate: (error) => sourceMapper.ofError(error, GAME_SCRIPT),
    async prepare({ bytes, header }, options) {
      const fitting = bundleFor(bundle, header);
      sourceMapper = new SourceMapper(fitting);
      replies.set(GAME_PATH, gameScript(fitting.code));
      const job: HeadlessJob = { game: buildFieldsOf(bundle), options };
      replies.set(HEADLESS_ROUTES.job, binary(encodeValue(job, 'options')));
      replies.set(HEADLESS_ROUTES.recording, binary(bytes));
      return { path: '/', known: {} };
    },
  };
  return BrowserReplayer.start(site, engine);
}
