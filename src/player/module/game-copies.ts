import type { RecordingReader } from '../../format/recording-reader.ts';
import type { Query, QueryProgress } from '../../query/query.ts';
import { queryModule } from '../../query/query-module.ts';
import type { GameLoader } from '../../run/bundled.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import { nextTurn } from '../../sources/event-loop.ts';
import { OWN_PATH } from '../../upload/protocol.ts';
import { browserLoader, loadServedGame, servedGame } from './loader.ts';
import type { ModuleSetup } from './setup.ts';
import { GAME_SCRIPT, UNSEEN_SCRIPTS } from './setup.ts';

/** The game that is shown, and the copies of it that answer questions. */
export class GameCopies {
  readonly shown: GameLoader;
  private readonly setup: ModuleSetup;
  private readonly unseen = new Map<string, GameLoader>();
  /** Traced copies share one hook, so they take turns. */
  private lastTraced: Promise<void> = Promise.resolve();

  constructor(setup: ModuleSetup) {
    this.setup = setup;
    const { code } = setup.game;
    // biome-ignore lint/security/noGlobalEval: the game's own bundle; a recording never gets here
    const game = code ? globalThis.eval(`${code}\n//# sourceURL=${GAME_SCRIPT}`) : servedGame();
    this.shown = browserLoader(game, setup.game);
  }

  async *ask(
    recording: RecordingReader,
    query: Query,
    options: VerifyOptions,
  ): AsyncGenerator<QueryProgress> {
    const endTurn = query.findsWriters ? await this.takeTurn() : undefined;
    try {
      const game = await this.unseenGame(UNSEEN_SCRIPTS[query.findsWriters ? 'traced' : 'plain']);
      for await (const progress of queryModule(game, recording, query, options)) {
        yield progress;
        await nextTurn();
      }
    } finally {
      endTurn?.();
    }
  }

  private takeTurn(): Promise<() => void> {
    const before = this.lastTraced;
    return new Promise((onTurn) => {
      this.lastTraced = new Promise((endTurn) => before.then(() => onTurn(endTurn)));
    });
  }

  /** With no command to make a copy, the game itself answers, though not with its lines. */
  private async unseenGame(script: string): Promise<GameLoader> {
    if (!this.setup.assets && !this.unseen.has(script)) {
      const game = await loadServedGame(OWN_PATH + script);
      if (game) this.unseen.set(script, browserLoader(game, this.setup.game));
    }
    return this.unseen.get(script) ?? this.shown;
  }
}
