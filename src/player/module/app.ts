import { concatBytes } from '../../format/bytes.ts';
import { messageOf } from '../../format/errors.ts';
import { evidenceObserver } from '../../run/evidence.ts';
import type { GameSource } from '../../run/game.ts';
import { recordWith } from '../../run/record.ts';
import type { Recorder } from '../../run/recorder.ts';
import { describeThrown, ServerLink, Upload } from '../../upload/client.ts';
import { Player } from '../player.ts';
import type { Seek } from '../replay.ts';
import { LivePlay, type Played } from './live-play.ts';
import { ModuleReplay } from './replay.ts';
import type { Setup } from './setup.ts';
import { takeOver } from './take-over.ts';

/** Where a new recording goes. `pieces` are all that is left of a run that fails to start or end. */
type Take = { upload?: Upload; pieces: Uint8Array[]; onChunk(piece: Uint8Array): void };

/** A module game's page, which goes back and forth between playing live and watching. */
export class ModuleApp {
  private readonly game: GameSource;
  private readonly setup: Setup;
  private readonly server: ServerLink | undefined;
  private live: LivePlay | undefined;
  private player: Player | undefined;
  /** The part of the address that says which recording this is. */
  private search = location.search;

  constructor(game: GameSource, setup: Setup) {
    this.game = game;
    this.setup = setup;
    if (!setup.assets) this.server = new ServerLink();
    if (setup.record) this.attend();
    addEventListener('popstate', () => location.search !== this.search && location.reload());
    // A page that was left has ended its recording.
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  }

  async start(): Promise<void> {
    const { recording, record } = this.setup;
    if (recording) await this.showPlayer().open(recording.bytes, recording.name);
    else if (record) await this.record(record);
  }

  private async record({ options, evidence }: NonNullable<Setup['record']>): Promise<void> {
    const take = this.newTake(false);
    let run: Recorder<unknown>;
    take.upload?.start();
    try {
      const observer = evidence ? evidenceObserver() : undefined;
      run = await recordWith(this.game, { ...options, onChunk: take.onChunk }, observer);
    } catch (thrown) {
      await take.upload?.finish({ thrown: describeThrown(thrown) });
      return this.watch({ failure: { thrown } }, take);
    }
    await this.play(run, take);
  }

  private async takeOver({ seeker, openRun }: ModuleReplay, seek: Seek): Promise<void> {
    this.attend();
    const take = this.newTake(true);
    const run = await takeOver(seeker, await openRun(), take.onChunk, seek);
    if (!run) return;
    take.upload?.start();
    this.player?.close();
    void this.play(run, take);
  }

  private attend(): void {
    this.server?.attend(() => this.live?.stop());
  }

  private newTake(takenOver: boolean): Take {
    const { server } = this;
    const upload = server && !server.ended ? new Upload(server, takenOver) : undefined;
    const pieces: Uint8Array[] = [];
    const onChunk = (piece: Uint8Array): void => {
      pieces.push(piece);
      upload?.add(piece);
    };
    return { upload, pieces, onChunk };
  }

  private async play(run: Recorder<unknown>, take: Take): Promise<void> {
    this.live = new LivePlay(run, take.upload);
    // The command was interrupted while the game was loading.
    if (take.upload && this.server?.ended) this.live.stop();
    const played = await this.live.ended;
    this.live = undefined;
    await this.watch(played, take);
  }

  /** Plays back what was just played. */
  private async watch({ bytes, failure }: Played, { upload, pieces }: Take): Promise<void> {
    const file = upload?.failure ? undefined : upload?.file;
    // So that a reload or a link shows this recording, and Back the one before.
    if (file) history.pushState(null, '', `?recording=${upload?.id}`);
    else history.replaceState(null, '', location.href.split('#')[0]);
    this.search = location.search;
    const player = this.showPlayer();
    const { notices } = player.layout;
    if (pieces.length > 0) {
      const name = file?.split(/[\\/]/).at(-1) ?? 'new-recording.retick';
      await player.open(bytes ?? concatBytes(pieces), name);
      if (file) {
        notices.show('saved', { tone: 'good', title: `Saved as ${file}`, brief: true });
      } else {
        const title = 'This recording is only in this tab';
        const actions = { Download: () => player.save() };
        notices.show('unsaved', { tone: 'warning', title, detail: upload?.failure, actions });
      }
    }
    if (!failure) return;
    const { thrown, thrownBy } = failure;
    const place = await this.server?.locate(thrown);
    notices.show('thrown', {
      tone: 'bad',
      title: `${thrownBy ? `${thrownBy}()` : 'The game'} threw an error`,
      detail: messageOf(thrown) + (place ? `\nat ${place}` : ''),
    });
  }

  private showPlayer(): Player {
    const { game, setup, server } = this;
    this.player = new Player(
      (bytes, screen) => ModuleReplay.open(game, bytes, screen, setup.local),
      {
        takeOver: (replay, seek) => this.takeOver(replay as ModuleReplay, seek),
        newGame: setup.record && !server?.ended ? () => location.assign('/') : undefined,
        locate: server && ((error) => server.locate(error)),
      },
    );
    return this.player;
  }
}
