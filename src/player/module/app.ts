import { concatBytes } from '../../format/bytes.ts';
import { deserializeError, serializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { evidenceObserver } from '../../run/evidence.ts';
import type { GameSource } from '../../run/game.ts';
import { recordWith } from '../../run/record.ts';
import type { Recorder } from '../../run/recorder.ts';
import { rerunModule } from '../../run/rerun-module.ts';
import type { RerunReport } from '../../run/rerun-outcome.ts';
import { failedOutcome } from '../../run/rerun-outcome.ts';
import { locateOnServer, type Upload, UploadSocket } from '../../upload/client.ts';
import { Player } from '../player.ts';
import type { Seek } from '../replay.ts';
import { isRerun, outcomeNotice } from '../rerun-on-save.ts';
import type { NamedRecording } from '../setup.ts';
import { LivePlay, type Played } from './live-play.ts';
import { ModuleReplay } from './replay.ts';
import type { ModuleSetup } from './setup.ts';
import { takeOver } from './take-over.ts';

/** A new recording. `pieces` are all that is left of a run that fails to start or end. */
type RecordingSession = { upload?: Upload; pieces: Uint8Array[]; onChunk(piece: Uint8Array): void };

function newSession(): RecordingSession {
  const session: RecordingSession = {
    pieces: [],
    onChunk(piece) {
      session.pieces.push(piece);
      session.upload?.add(piece);
    },
  };
  return session;
}

/** A module game's page, which goes back and forth between playing live and watching. */
export class ModuleApp {
  private readonly game: GameSource;
  private readonly setup: ModuleSetup;
  private readonly server: UploadSocket | undefined;
  private live: LivePlay | undefined;
  private player: Player | undefined;
  /** The part of the address that says which recording this is. */
  private search = location.search;

  constructor(game: GameSource, setup: ModuleSetup) {
    this.game = game;
    this.setup = setup;
    if (!setup.assets)
      this.server = new UploadSocket({
        onStop: () => this.live?.stop(),
        // Only a recording that the server has can be loaded again.
        onEdited: (failure) =>
          !this.live && (setup.recording || this.search) && this.player?.onEdited(failure),
      });
    addEventListener('popstate', () => location.search !== this.search && location.reload());
    // A page that was left has ended its recording.
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  }

  async start(): Promise<void> {
    const { recording, record } = this.setup;
    if (recording && isRerun()) await this.rerun(recording);
    else if (recording) await this.showPlayer().open(recording.bytes, recording.name);
    else if (record) await this.record(record);
  }

  private async rerun({ bytes, name }: NamedRecording): Promise<void> {
    const player = this.showPlayer();
    const { thrown, ...outcome }: RerunReport = await rerunModule(
      this.game,
      new RecordingReader(bytes),
    ).catch((error) => ({
      ...failedOutcome(messageOf(error)),
      thrown: serializeError(error),
    }));
    if (outcome.bytes) await player.open(outcome.bytes, name);
    const place = thrown && (await locateOnServer(deserializeError(thrown)));
    const message = place ? `${outcome.message}\nat ${place}` : outcome.message;
    player.layout.notices.show(
      'outcome',
      outcomeNotice({ ...outcome, message }, { Download: () => player.save() }),
    );
  }

  private async record({ options, evidence }: NonNullable<ModuleSetup['record']>): Promise<void> {
    const session = newSession();
    let run: Recorder<unknown>;
    this.upload(session, false);
    try {
      const onWarning = (message: string): void => this.server?.send({ type: 'warning', message });
      const observer = evidence ? evidenceObserver() : undefined;
      run = await recordWith(
        this.game,
        { ...options, onChunk: session.onChunk, onWarning },
        observer,
      );
    } catch (thrown) {
      await session.upload?.finish({ thrown: serializeError(thrown) });
      return this.watch({ failure: { thrown } }, session);
    }
    await this.play(run, session);
  }

  private async takeOver({ seeker, openRun }: ModuleReplay, seek: Seek): Promise<void> {
    const session = newSession();
    const run = await takeOver(seeker, await openRun(), session.onChunk, seek);
    if (!run) return;
    // Only now, so that a take-over that is cancelled leaves no file.
    this.upload(session, true);
    this.player?.close();
    void this.play(run, session);
  }

  private upload(session: RecordingSession, takenOver: boolean): void {
    if (!this.server || this.server.ended) return;
    session.upload = this.server.begin(takenOver);
    for (const piece of session.pieces) session.upload.add(piece);
  }

  private async play(run: Recorder<unknown>, session: RecordingSession): Promise<void> {
    this.live = new LivePlay(run, session.upload);
    // The command was interrupted while the game was loading.
    if (session.upload && this.server?.ended) this.live.stop();
    const played = await this.live.ended;
    this.live = undefined;
    await this.watch(played, session);
  }

  /** Plays back what was just played. */
  private async watch(
    { bytes, failure }: Played,
    { upload, pieces }: RecordingSession,
  ): Promise<void> {
    const { file, id } = (!upload?.failure && upload?.target) || {};
    // So that a reload or a link shows this recording, and Back the one before.
    if (file) history.pushState(null, '', `?recording=${id}`);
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
    const place = this.server && (await locateOnServer(thrown));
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
        locate: server && locateOnServer,
      },
    );
    return this.player;
  }
}
