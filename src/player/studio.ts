import { concatBytes } from '../format/bytes.ts';
import { messageOf } from '../format/errors.ts';
import { evidenceWitness } from '../run/evidence.ts';
import type { GameSource } from '../run/game.ts';
import { recordWith } from '../run/record.ts';
import type { Recorder } from '../run/recorder.ts';
import { Live, type Played } from './live.ts';
import { ModuleReel } from './module-reel.ts';
import { Player } from './player.ts';
import type { Setup } from './protocol.ts';
import type { Seek } from './reel.ts';
import { describeThrown, ServerLink, Upload } from './server-link.ts';
import { takeOver } from './take-over.ts';

/** A module game's page, which goes back and forth between playing live and watching. */
export class Studio {
  private readonly game: GameSource;
  private readonly setup: Setup;
  private readonly server: ServerLink | undefined;
  private live: Live | undefined;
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
    const upload = this.newUpload(false);
    // Only for a `setup` that throws, which leaves no run to ask for the bytes.
    let pieces: Uint8Array[] | undefined = [];
    const onChunk = (piece: Uint8Array): void => {
      pieces?.push(piece);
      upload?.add(piece);
    };
    let run: Recorder<unknown>;
    upload?.start();
    try {
      const witness = evidence ? evidenceWitness() : undefined;
      run = await recordWith(this.game, { ...options, onChunk }, witness);
    } catch (thrown) {
      await upload?.finish({ thrown: describeThrown(thrown) });
      return this.watch({ bytes: concatBytes(pieces), thrown }, upload);
    }
    pieces = undefined;
    await this.play(run, upload);
  }

  private async takeOver({ explorer, openRun }: ModuleReel, seek: Seek): Promise<void> {
    this.attend();
    const upload = this.newUpload(true);
    const run = await takeOver(explorer, await openRun(), (piece) => upload?.add(piece), seek);
    if (!run) return;
    upload?.start();
    this.player?.close();
    void this.play(run, upload);
  }

  private attend(): void {
    this.server?.attend(() => this.live?.stop());
  }

  private newUpload(takenOver: boolean): Upload | undefined {
    return this.server && !this.server.ended ? new Upload(this.server, takenOver) : undefined;
  }

  private async play(run: Recorder<unknown>, upload: Upload | undefined): Promise<void> {
    this.live = new Live(run, upload);
    if (upload && this.server?.ended) this.live.stop();
    const played = await this.live.ended;
    this.live = undefined;
    await this.watch(played, upload);
  }

  /** Plays back what was just played. */
  private async watch({ bytes, ...ending }: Played, upload: Upload | undefined): Promise<void> {
    const file = upload?.failure ? undefined : upload?.file;
    // So that a reload or a link shows this recording, and Back the one before.
    if (file) history.pushState(null, '', `?recording=${upload?.id}`);
    else history.replaceState(null, '', location.href.split('#')[0]);
    this.search = location.search;
    const player = this.showPlayer();
    const { notices } = player.frame;
    if (bytes.length > 0) {
      await player.open(bytes, file?.split(/[\\/]/).at(-1) ?? 'new-recording.retick');
      if (file) notices.show('saved', { tone: 'good', title: `Saved as ${file}`, brief: true });
      else {
        const title = 'This recording is only in this tab';
        const actions = { Download: () => player.save() };
        notices.show('unsaved', { tone: 'warning', title, detail: upload?.failure, actions });
      }
    }
    if (!('thrown' in ending)) return;
    const place = await this.server?.locate(ending.thrown);
    const detail = messageOf(ending.thrown) + (place ? `\nat ${place}` : '');
    notices.show('thrown', { tone: 'bad', title: 'The game threw an error', detail });
  }

  private showPlayer(): Player {
    const { game, setup, server } = this;
    this.player = new Player((bytes, screen) => ModuleReel.open(game, bytes, screen, setup.local), {
      takeOver: (reel, seek) => this.takeOver(reel as ModuleReel, seek),
      newGame: setup.record && !server?.ended ? () => location.assign('/') : undefined,
      locate: server && ((error) => server.locate(error)),
    });
    return this.player;
  }
}
