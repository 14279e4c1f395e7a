import { concatBytes } from '../../format/bytes.ts';
import { serializeError } from '../../format/error-data.ts';
import { messageOf } from '../../format/errors.ts';
import { RecordingReader } from '../../format/recording-reader.ts';
import { evidenceObserver } from '../../run/evidence.ts';
import { recordWith } from '../../run/record.ts';
import type { Recorder } from '../../run/recorder.ts';
import { rerunModule } from '../../run/rerun-module.ts';
import type { RerunReport } from '../../run/rerun-outcome.ts';
import { failedOutcome } from '../../run/rerun-outcome.ts';
import { type Upload, UploadSocket, withLocation } from '../../upload/client.ts';
import { followHistory, isDebugged, isRerun, linkedId, setAddress } from '../address.ts';
import { tickText } from '../dom.ts';
import { Player } from '../player.ts';
import type { Seek } from '../replay.ts';
import type { NamedRecording } from '../setup.ts';
import { idOf } from '../setup.ts';
import { setUnsavedPlay } from '../unsaved-play.ts';
import { outcomeNotice } from '../verdict-notices.ts';
import type { GameCopies } from './game-copies.ts';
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
  private readonly game: GameCopies;
  private readonly setup: ModuleSetup;
  private readonly server: UploadSocket | undefined;
  private live: LivePlay | undefined;
  private player: Player | undefined;
  constructor(game: GameCopies, setup: ModuleSetup) {
    this.game = game;
    this.setup = setup;
    if (!setup.assets)
      this.server = new UploadSocket({
        onStop: () => this.live?.stop(),
        // Only a recording that the server has can be loaded again.
        onEdited: (failure) =>
          !this.live && (setup.recording || linkedId()) && this.player?.onEdited(failure),
      });
    followHistory();
    // A page that was left has ended its recording.
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  }

  async start(): Promise<void> {
    const { recording, record } = this.setup;
    if (!recording && record && linkedId() === undefined) return this.record(record);
    const player = this.showPlayer();
    if (player.isLinked(recording))
      await (isRerun() ? this.rerun(player, recording) : player.open(recording));
  }

  private async rerun(player: Player, recording: NamedRecording): Promise<void> {
    const outcome: RerunReport = await rerunModule(
      this.game.shown,
      new RecordingReader(recording.bytes),
    ).catch((error) => ({
      ...failedOutcome(messageOf(error)),
      thrown: serializeError(error),
    }));
    if (outcome.bytes)
      await player.open({ ...recording, id: idOf(recording), bytes: outcome.bytes });
    const actions = { Download: () => player.save() };
    player.layout.notices.show('outcome', await outcomeNotice(outcome, actions));
  }

  private async record({ options, evidence }: NonNullable<ModuleSetup['record']>): Promise<void> {
    const session = newSession();
    let run: Recorder<unknown>;
    this.upload(session, false);
    try {
      const onWarning = (message: string): void => this.server?.send({ type: 'warning', message });
      const observer = evidence ? evidenceObserver() : undefined;
      run = await recordWith(
        this.game.shown,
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
    const { tick: shownTick } = seeker;
    const run = await takeOver(seeker, await openRun(), session.onChunk, seek);
    if (!run) return;
    // Only now, so that a take-over that is cancelled leaves no file.
    this.upload(session, true);
    this.player?.close();
    void this.play(run, session);
    if (!seeker.unchecked || run.tick >= shownTick) return;
    this.live?.layout.notices.show('taken over', {
      tone: 'warning',
      title: `Taken over at ${tickText(run.tick)}, and not at ${tickText(shownTick)}`,
      detail: 'The replay diverged there, and what it showed afterwards would not replay.',
    });
  }

  private upload(session: RecordingSession, takenOver: boolean): void {
    if (!this.server || this.server.ended) return;
    session.upload = this.server.begin(takenOver);
    for (const piece of session.pieces) session.upload.add(piece);
  }

  private async play(run: Recorder<unknown>, session: RecordingSession): Promise<void> {
    this.live = new LivePlay(run, session.upload);
    setUnsavedPlay(!session.upload);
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
    const name = file?.split(/[\\/]/).at(-1) ?? 'new-recording.retick';
    const recording = { name, id, bytes: bytes ?? concatBytes(pieces) };
    // So that a reload or a link shows this recording, and Back the one before.
    if (pieces.length > 0) setAddress({ id: idOf(recording) }, file ? 'push' : 'replace');
    setUnsavedPlay(pieces.length > 0 && !file);
    const player = this.showPlayer();
    const { notices } = player.layout;
    if (pieces.length > 0) {
      await player.open(recording);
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
    notices.show('thrown', {
      tone: 'bad',
      title: `${thrownBy ? `${thrownBy}()` : 'The game'} threw an error`,
      detail: await withLocation(messageOf(thrown), thrown),
    });
  }

  private showPlayer(): Player {
    const { game, setup, server } = this;
    const options = { local: setup.local, runsOnce: setup.isDebugged || isDebugged() };
    this.player = new Player((bytes, screen) => ModuleReplay.open(game, bytes, screen, options), {
      takeOver: (replay, seek) => this.takeOver(replay as ModuleReplay, seek),
      newGame: setup.record && !server?.ended ? () => location.assign('/') : undefined,
      server,
    });
    return this.player;
  }
}
