import { messageOf } from '../format/errors.ts';
import { checkLimit } from '../format/limits.ts';
import { describeChanges } from '../run/policy.ts';
import { button, download, element, nextFrame, tickText } from './dom.ts';
import { type Commands, keyDialog, runKey } from './keys.ts';
import { Layout } from './layout.ts';
import type { OpenReplay, PlayerReplay, Seek } from './replay.ts';
import { type LocateError, ReplayView } from './replay-view.ts';
import { isRerun, rerunAt } from './rerun-on-save.ts';

type PlayerOptions = {
  /** Plays on live from the replay's tick. Without it the player has no such button. */
  takeOver?(replay: PlayerReplay, seek: Seek): Promise<void>;
  /** Records another game. Without it the player has no such button. */
  newGame?(): void;
  locate?: LocateError;
};

/** The player: it fills the page, and opens recordings that are dropped on it. */
export class Player {
  readonly layout = new Layout();
  private readonly openReplay: OpenReplay;
  private readonly options: PlayerOptions;
  private readonly closing = new AbortController();
  private readonly dialog: HTMLDialogElement;
  private readonly chooser = element('input', { type: 'file', accept: '.retick', hidden: '' });
  private readonly commands: Commands;
  private view: ReplayView | undefined;
  private file: { bytes: Uint8Array; name: string } | undefined;
  private openings = 0;

  constructor(openReplay: OpenReplay, options: PlayerOptions = {}) {
    this.openReplay = openReplay;
    this.options = options;
    this.commands = {
      open: () => this.chooser.click(),
      help: () => this.dialog.showModal(),
      link: () => void this.copyLink(),
      fullScreen: () => void this.toggleFullScreen(),
      takeOver: options.takeOver && (() => this.takeOver()),
    };
    this.dialog = keyDialog(options.takeOver ? [] : ['T']);
    this.addTools();
    this.listen();
  }

  /** Plays a recording, from the tick that the page's address names if it names one. */
  async open(bytes: Uint8Array, name: string): Promise<void> {
    const { stage, notices } = this.layout;
    const opening = ++this.openings;
    const screen = stage.addScreen();
    screen.inert = true;
    let replay: PlayerReplay;
    try {
      replay = await this.openReplay(bytes, screen);
    } catch (error) {
      screen.remove();
      return this.refuse(name, error);
    }
    if (opening !== this.openings) {
      screen.remove();
      return replay.dispose();
    }
    const showsPanel = this.view?.panelOpen ?? replay.blank;
    this.view?.close();
    this.file = { bytes, name };
    notices.clear();
    stage.show(screen, replay.size, replay.blank);
    this.describe(replay, name);
    this.view = new ReplayView(replay, this.layout, this.commands, this.options.locate);
    if (showsPanel) this.view.togglePanel();
    if (!this.followLink()) this.view.transport.toggle();
  }

  /** The game's source has changed. With `failure`, it does not build. */
  onEdited(failure: string | undefined): void {
    if (failure)
      this.layout.notices.show('failure', {
        tone: 'bad',
        title: 'The edit does not build',
        detail: failure,
      });
    else rerunAt(this.wantedTick);
  }

  /** Resolves once it has got to the tick that it is on its way to. */
  async settled(): Promise<void> {
    while (this.view?.transport.busy) await nextFrame();
  }

  /** A rerun that ends early must not lose the place for the next one. */
  private get wantedTick(): number {
    const { transport } = this.view ?? {};
    const linked = Number(/^#tick=(\d+)$/.exec(location.hash)?.[1] ?? 0);
    return transport
      ? Math.max(transport.tick, isRerun() && transport.replay.verdict ? linked : 0)
      : linked;
  }

  close(): void {
    this.openings++;
    this.closing.abort();
    this.view?.close();
    this.layout.element.remove();
  }

  /** Says that a file cannot be played, and leaves what was playing as it is. */
  private async refuse(name: string, error: unknown): Promise<void> {
    const place = await this.options.locate?.(error);
    const detail = messageOf(error) + (place ? `\nat ${place}` : '');
    this.layout.notices.show('refusal', { tone: 'bad', title: `Cannot play ${name}`, detail });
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
    this.layout.tools.append(...tools.filter((tool) => tool !== undefined), this.chooser);
    this.layout.element.append(this.dialog);
  }

  private listen(): void {
    const { signal } = this.closing;
    const { chooser, layout } = this;
    const onKey = (event: KeyboardEvent): void =>
      runKey(event, this.view?.controls.commands ?? this.commands);
    const onDrag = (event: DragEvent): void => {
      event.preventDefault();
      layout.element.classList.toggle('dropping', event.type === 'dragover');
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
    layout.stage.element.addEventListener('click', ({ target, currentTarget }) => {
      if (target === currentTarget) this.view?.transport.toggle();
    });
  }

  private async openFile(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      checkLimit('totalBytes', file.size);
      const bytes = new Uint8Array(await file.arrayBuffer());
      // A link's tick is one of the recording that the page came with.
      history.replaceState(null, '', location.href.split('#')[0].replace(/[?&]rerun$/, ''));
      await this.open(bytes, file.name);
    } catch (error) {
      await this.refuse(file.name, error);
    }
  }

  private describe({ recording, changed, isRerun }: PlayerReplay, file: string): void {
    const { name, version } = recording.header;
    this.layout.setTitle(name, [version, file].filter(Boolean).join(' · '));
    if (changed.length === 0 || isRerun) return;
    this.layout.notices.show('changed', {
      tone: 'warning',
      title: 'The game has changed since this was recorded',
      detail: `${describeChanges(changed)}. It may not replay the same.`,
    });
  }

  /** True if the address names a tick. */
  private followLink(): boolean {
    const [, tick] = /^#tick=(\d+)$/.exec(location.hash) ?? [];
    if (tick === undefined) return false;
    this.view?.transport.pause();
    this.view?.transport.seek(Number(tick));
    return true;
  }

  private async copyLink(): Promise<void> {
    const tick = this.view?.transport.tick ?? 0;
    history.replaceState(null, '', `#tick=${tick}`);
    let title = `Copied a link to ${tickText(tick)}`;
    try {
      await navigator.clipboard.writeText(location.href);
    } catch {
      title = `The address bar now has a link to ${tickText(tick)}`;
    }
    this.layout.notices.show('link', { tone: 'good', title, brief: true });
  }

  private toggleFullScreen(): Promise<void> {
    if (document.fullscreenElement) return document.exitFullscreen();
    return document.documentElement.requestFullscreen();
  }

  private takeOver(): void {
    const transport = this.view?.transport;
    transport?.pause();
    transport?.perform(async (seek) => this.options.takeOver?.(transport.replay, seek));
  }
}
