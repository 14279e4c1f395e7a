import { messageOf } from '../format/errors.ts';
import { checkLimit } from '../format/limits.ts';
import { describeChanges } from '../run/policy.ts';
import { button, download, element, tickText } from './dom.ts';
import { type Commands, keyDialog, runKey } from './keys.ts';
import { Frame } from './layout.ts';
import type { OpenReel, Reel, Seek } from './replay.ts';
import { type Locate, Viewing } from './replay-view.ts';

type PlayerOptions = {
  /** Plays on live from the reel's tick. Without it the player has no such button. */
  takeOver?(reel: Reel, seek: Seek): Promise<void>;
  /** Records another game. Without it the player has no such button. */
  newGame?(): void;
  locate?: Locate;
};

/** The player: it fills the page, and opens recordings that are dropped on it. */
export class Player {
  readonly frame = new Frame();
  private readonly openReel: OpenReel;
  private readonly options: PlayerOptions;
  private readonly closing = new AbortController();
  private readonly dialog = keyDialog();
  private readonly chooser = element('input', { type: 'file', accept: '.retick', hidden: '' });
  private readonly commands: Commands;
  private viewing: Viewing | undefined;
  private file: { bytes: Uint8Array; name: string } | undefined;
  private openings = 0;

  constructor(openReel: OpenReel, options: PlayerOptions = {}) {
    this.openReel = openReel;
    this.options = options;
    this.commands = {
      open: () => this.chooser.click(),
      help: () => this.dialog.showModal(),
      link: () => void this.copyLink(),
      fullScreen: () => void this.toggleFullScreen(),
      takeOver: options.takeOver && (() => this.takeOver()),
    };
    this.addTools();
    this.listen();
  }

  /** Plays a recording, from the tick that the page's address names if it names one. */
  async open(bytes: Uint8Array, name: string): Promise<void> {
    const { stage, notices } = this.frame;
    const opening = ++this.openings;
    const screen = stage.addScreen();
    screen.inert = true;
    let reel: Reel;
    try {
      reel = await this.openReel(bytes, screen);
    } catch (error) {
      screen.remove();
      return this.refuse(name, error);
    }
    if (opening !== this.openings) {
      screen.remove();
      return reel.dispose();
    }
    const showsPanel = this.viewing?.panelOpen ?? reel.blank;
    this.viewing?.close();
    this.file = { bytes, name };
    notices.clear();
    stage.show(screen, reel.size, reel.blank);
    this.describe(reel, name);
    this.viewing = new Viewing(reel, this.frame, this.commands, this.options.locate);
    if (showsPanel) this.viewing.togglePanel();
    if (!this.followLink()) this.viewing.transport.toggle();
  }

  close(): void {
    this.openings++;
    this.closing.abort();
    this.viewing?.close();
    this.frame.element.remove();
  }

  /** Says that a file cannot be played, and leaves what was playing as it is. */
  private async refuse(name: string, error: unknown): Promise<void> {
    const place = await this.options.locate?.(error);
    const detail = messageOf(error) + (place ? `\nat ${place}` : '');
    this.frame.notices.show('refusal', { tone: 'bad', title: `Cannot play ${name}`, detail });
  }

  save(): void {
    if (this.file) download(this.file.bytes, this.file.name);
  }

  private addTools(): void {
    const { takeOver, newGame } = this.options;
    const run = (command: keyof Commands) => () => this.commands[command]?.('');
    const first = { text: true, class: 'outlined' };
    const tools = [
      newGame && button('New game', { ...first, icon: 'record' }, newGame),
      takeOver && button('Take over', { ...first, icon: 'takeOver', key: 'T' }, run('takeOver')),
      button('Open a recording', { icon: 'open', key: 'O' }, run('open')),
      button('Download this recording', { icon: 'save' }, () => this.save()),
      button('Keys', { icon: 'keys', key: '?', class: 'help' }, run('help')),
    ];
    this.frame.tools.append(...tools.filter((tool) => tool !== undefined), this.chooser);
    this.frame.element.append(this.dialog);
  }

  private listen(): void {
    const { signal } = this.closing;
    const { chooser, frame } = this;
    const onKey = (event: KeyboardEvent): void =>
      runKey(event, this.viewing?.controls.commands ?? this.commands);
    const onDrag = (event: DragEvent): void => {
      event.preventDefault();
      frame.element.classList.toggle('dropping', event.type === 'dragover');
      if (event.type === 'drop') void this.openFile(event.dataTransfer?.files[0]);
    };
    addEventListener('keydown', onKey, { signal });
    addEventListener('hashchange', () => this.followLink(), { signal });
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, onDrag, { signal });
    }
    chooser.addEventListener('change', async () => {
      await this.openFile(chooser.files?.[0]);
      chooser.value = '';
    });
    frame.stage.element.addEventListener('click', ({ target, currentTarget }) => {
      if (target === currentTarget) this.viewing?.transport.toggle();
    });
  }

  private async openFile(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      checkLimit('totalBytes', file.size);
      const bytes = new Uint8Array(await file.arrayBuffer());
      // A link's tick is one of the recording that the page came with.
      history.replaceState(null, '', location.href.split('#')[0]);
      await this.open(bytes, file.name);
    } catch (error) {
      await this.refuse(file.name, error);
    }
  }

  private describe({ recording, changed }: Reel, file: string): void {
    const { name, version } = recording.header;
    this.frame.setTitle(name, [version, file].filter(Boolean).join(' · '));
    if (changed.length === 0) return;
    this.frame.notices.show('changed', {
      tone: 'warning',
      title: 'The game has changed since this was recorded',
      detail: `${describeChanges(changed)}. It may not replay the same.`,
    });
  }

  /** True if the address names a tick. */
  private followLink(): boolean {
    const [, tick] = /^#tick=(\d+)$/.exec(location.hash) ?? [];
    if (tick === undefined) return false;
    this.viewing?.transport.pause();
    this.viewing?.transport.seek(Number(tick));
    return true;
  }

  private async copyLink(): Promise<void> {
    const tick = this.viewing?.transport.tick ?? 0;
    history.replaceState(null, '', `#tick=${tick}`);
    let title = `Copied a link to ${tickText(tick)}`;
    try {
      await navigator.clipboard.writeText(location.href);
    } catch {
      title = `The address bar now has a link to ${tickText(tick)}`;
    }
    this.frame.notices.show('link', { tone: 'good', title, brief: true });
  }

  private toggleFullScreen(): Promise<void> {
    if (document.fullscreenElement) return document.exitFullscreen();
    return document.documentElement.requestFullscreen();
  }

  private takeOver(): void {
    const transport = this.viewing?.transport;
    transport?.pause();
    transport?.perform(async (seek) => this.options.takeOver?.(transport.reel, seek));
  }
}
