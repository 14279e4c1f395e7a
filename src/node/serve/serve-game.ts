import { EventEmitter, once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { basename } from 'node:path';
import { decodeValue } from '../../format/values.ts';
import {
  type Delivery,
  GAME_SCRIPT,
  type Receipt,
  ROUTES,
  type Setup,
} from '../../player/module/setup.ts';
import type { Bundle } from '../build/bundle.ts';
import { readInput } from '../files/read.ts';
import { gamePage } from '../games/module/game-page.ts';
import { type Exchange, plain, type Reply, readBody, serve } from '../http/server.ts';
import { openRecording } from './open-recording.ts';
import { preferredPort, type RecordSession } from './options.ts';
import { Intake } from './upload-receiver.ts';

type GameSession = Omit<RecordSession, 'options' | 'evidence'>;
type Purpose = Pick<Setup, 'record' | 'recording' | 'local'>;

const MAP_ROUTE = '/.retick/game.js.map';
/** A closing page's last message may arrive after its connection has gone. */
const PARTING_MS = 1500;
/** From when a page is served until it is given up on, if it never says that it is there. */
const LOADING_MS = 15_000;
/** How long a page has to end its recording when the command is interrupted. */
const STOPPING_MS = 4000;

/** Each page that is opened starts a game. It ends once there is a recording and all have gone. */
export function recordInBrowser(bundle: Bundle, session: RecordSession): Promise<void> {
  const { options, evidence } = session;
  session.say(
    'The game starts when its page opens. Press Stop there (Ctrl+Enter) to watch it back.\n' +
      'Close the tab, or press Ctrl+C, to end.',
  );
  return serveGame(bundle, session, { record: { options, evidence } });
}

/** Serves the player until it is interrupted. A take-over is saved under a time-stamped name. */
export async function playInBrowser(
  bundle: Bundle,
  file: string | undefined,
  session: Omit<GameSession, 'destination'> & { local?: unknown },
): Promise<void> {
  const { path, recording } = await openRecording(bundle, file, session.say);
  session.say(`Playing ${path}. Press Ctrl+C to end.`);
  await serveGame(bundle, { ...session, destination: {} }, { recording, local: session.local });
}

async function serveGame(bundle: Bundle, session: GameSession, purpose: Purpose): Promise<void> {
  const site = new GameSite(bundle, session, purpose);
  const server = await serve({
    handle: (exchange) => site.handle(exchange),
    root: bundle.root,
    port: session.port,
    preferredPort: preferredPort(bundle.entry),
  });
  try {
    await session.onListening(server.url);
    await site.run();
  } finally {
    await server.close();
  }
}

/** Serves a module game's page, and saves what is played in it. */
class GameSite {
  private readonly bundle: Bundle;
  private readonly session: GameSession;
  private readonly purpose: Purpose;
  private readonly intake: Intake;
  private readonly events = new EventEmitter();
  /** Each page that is open or has only just gone. */
  private readonly pages = new Set<ServerResponse>();
  /** A timer for each page that was served and has not yet said that it is there. */
  private readonly loading: NodeJS.Timeout[] = [];

  constructor(bundle: Bundle, session: GameSession, purpose: Purpose) {
    this.bundle = bundle;
    this.session = session;
    this.purpose = purpose;
    this.intake = new Intake(bundle, session);
  }

  async run(): Promise<void> {
    const { intake, pages, loading, purpose } = this;
    const unneeded = (): boolean =>
      purpose.record !== undefined && intake.ended > 0 && pages.size + loading.length === 0;
    await this.until(unneeded, this.session.signal);
    for (const page of pages) if (!page.destroyed) page.write('data: stop\n\n');
    await this.until(() => intake.openCount === 0, AbortSignal.timeout(STOPPING_MS));
    intake.endFor();
    for (const page of pages) page.end();
    await intake.reported();
    if (intake.failure) throw intake.failure;
    if (purpose.record && intake.ended === 0) this.session.say('Nothing was recorded.');
  }

  async handle({ url, request, response }: Exchange): Promise<Reply | undefined> {
    const route = `${request.method} ${url.pathname}`;
    if (route === 'GET /') return this.page(url);
    if (route === `GET ${MAP_ROUTE}`) return { type: 'application/json', body: this.bundle.map };
    if (route === `GET ${ROUTES.presence}`) this.attend(url, response);
    if (route === `POST ${ROUTES.locate}`) {
      const place = this.intake.sourceMapper.ofError(
        decodeValue(await readBody(request)),
        GAME_SCRIPT,
      );
      return plain(200, place ? `${place.file}:${place.line}` : '');
    }
    if (route !== `POST ${ROUTES.pieces}`) return undefined;
    // The page must have its answer before the command can end.
    response.once('close', () => this.events.emit('change'));
    const delivery = decodeValue(await readBody(request)) as Delivery;
    const receipt: Receipt = { file: this.intake.take(delivery) };
    return { type: 'application/json', body: JSON.stringify(receipt) };
  }

  private page(url: URL): Reply {
    const { bundle, loading } = this;
    const path = this.intake.pathOf(url.searchParams.get('recording') ?? '');
    const earlier = path && { recording: { name: basename(path), bytes: readInput(path) } };
    const code = `${bundle.code}\n//# sourceMappingURL=${url.origin}${MAP_ROUTE}`;
    const body = gamePage({ ...bundle, code }, { ...this.purpose, ...earlier });
    const giveUp = (): void => {
      loading.shift();
      this.events.emit('change');
    };
    loading.push(setTimeout(giveUp, LOADING_MS).unref());
    return { type: 'text/html; charset=utf-8', body };
  }

  private attend(url: URL, response: ServerResponse): void {
    clearTimeout(this.loading.shift());
    this.pages.add(response);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('\n');
    const forget = (): void => {
      this.pages.delete(response);
      this.intake.endFor(url.searchParams.get('page') ?? '');
      this.events.emit('change');
    };
    response.once('close', () => setTimeout(forget, PARTING_MS).unref());
  }

  private async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    while (!condition() && !signal.aborted) {
      await once(this.events, 'change', { signal }).catch(() => {});
    }
  }
}
