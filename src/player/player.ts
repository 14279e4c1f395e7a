import { checkLimit } from '../format/limits.ts';
import { printable, show } from '../format/text.ts';
import type { UploadSocket } from '../upload/client.ts';
import { lendToServer, withLocation } from '../upload/client.ts';
import { isRerun, linkedId, linkedTickText, parseTick, setAddress } from './address.ts';
import { showClipDialog } from './clip-dialog.ts';
import { button, download, element, nextFrame, tickText } from './dom.ts';
import { type Commands, keyDialog, runKey } from './keys.ts';
import { Layout } from './layout.ts';
import type { OpenReplay, PlayerReplay, Seek } from './replay.ts';
import { ReplayView } from './replay-view.ts';
import type { NamedRecording } from './setup.ts';
import { idOf } from './setup.ts';
import { mayDropPlay, setUnsavedPlay } from './unsaved-play.ts';
import { changesInWords, failureNotice } from './verdict-notices.ts';

type PlayerOptions = {
  /** Plays on live from the replay's tick. Without it the player has no such button. */
  takeOver?(replay: PlayerReplay, seek: Seek): Promise<void>;
  /** Records another game. Without it the player has no such button. */
  newGame?(): void;
  /** The command that serves the page, if one does. */
  server?: UploadSocket;
};

/** The player: it fills the page, and opens recordings that are dropped on it. */
export class Player {
  readonly layout = new Layout();
  private readonly openReplay: OpenReplay;
  private readonly options: PlayerOptions;
  private readonly closing = new AbortController();
  private readonly dialog: HTMLDialogElement;
  // With `accept`, iOS would grey out the files of an extension that it does not know.
  private readonly chooser = element('input', { type: 'file', hidden: '' });
  private readonly commands: Commands;
  private view: ReplayView | undefined;
  private file: NamedRecording | undefined;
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
      video:
        options.server &&
        (() => this.view && showClipDialog(this.view.transport, this.file?.name ?? '')),
    };
    this.dialog = keyDialog([...(options.takeOver ? [] : ['T']), ...(options.server ? [] : ['V'])]);
    this.addTools();
    this.listen();
  }

  /** Whether the address leads to this recording. If it names another, this says so. */
  isLinked(recording: NamedRecording | undefined): recording is NamedRecording {
    const id = linkedId();
    if (recording && (id === undefined || id === idOf(recording))) return true;
    const instead = recording && {
      [`Play ${printable(recording.name, 60)} instead`]: () => {
        setAddress({});
        location.reload();
      },
    };
    this.layout.notices.show('refusal', {
      tone: 'warning',
      title: 'This link is to a recording that is not here',
      detail: 'If you have its file, open it or drop it here.',
      actions: instead,
    });
    return false;
  }

  /** Plays a recording, from the tick that the page's address names if it names one. `onOpened` comes before that. */
  async open(file: NamedRecording, onOpened?: () => void): Promise<void> {
    const { bytes, name } = file;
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
    this.file = file;
    onOpened?.();
    notices.clear();
    stage.show(screen, replay.size, replay.blank);
    this.describe(replay, name);
    const { layout, commands, options } = this;
    this.view = new ReplayView(replay, {
      layout,
      commands,
      server: options.server,
      rerun: () => this.rerun(),
    });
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
    else this.rerun();
  }

  /** Loads again as a rerun, and returns to the same tick. */
  private rerun(): void {
    setAddress({ id: linkedId(), rerun: true, tick: this.wantedTick });
    location.reload();
  }

  /** Resolves once it has got to the tick that it is on its way to. */
  async settled(): Promise<void> {
    while (this.view?.transport.busy) await nextFrame();
  }

  /** A rerun that ends early must not lose the place for the next one. */
  private get wantedTick(): number {
    const { transport } = this.view ?? {};
    const linked = parseTick(linkedTickText() ?? '') ?? 0;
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
    const notice = failureNotice(`Cannot play ${name}`, error, this.options.server);
    const detail = await withLocation(notice.detail ?? '', error);
    this.layout.notices.show('refusal', { ...notice, detail });
  }

  save(): void {
    if (this.file) download(this.file.bytes, this.file.name);
    setUnsavedPlay(false);
  }

  private addTools(): void {
    const { takeOver, newGame } = this.options;
    const run = (command: keyof Commands) => () => this.commands[command]?.('');
    const first = { text: true, class: 'outlined' };
    const tools = [
      newGame && button('New game', { ...first, icon: 'record' }, newGame),
      takeOver && button('Take over', { ...first, icon: 'takeOver', key: 'T' }, run('takeOver')),
      button('Open a recording', { icon: 'open', key: 'O' }, run('open')),
      this.commands.video && button('Export a video', { icon: 'video', key: 'V' }, run('video')),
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
    if (!file || !mayDropPlay()) return;
    try {
      checkLimit('totalBytes', file.size);
      const opened = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
      const id = idOf(opened);
      // A link's tick is one of the recording that it names.
      const tick = id === linkedId() && !this.view ? this.wantedTick : undefined;
      // So that a reload, a link or an edit finds it.
      if (this.options.server) await lendToServer(opened).catch(() => {});
      if (isRerun()) setAddress({ id: linkedId() });
      await this.open(opened, () => {
        setAddress({ id, tick });
        setUnsavedPlay(false);
      });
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
      title: 'The game has changed',
      detail: `${changesInWords(changed)} It may not replay the same.`,
    });
  }

  /** True if the address names a tick. */
  private followLink(): boolean {
    const text = linkedTickText();
    if (text === undefined) return false;
    const tick = parseTick(text);
    if (tick !== undefined) this.view?.transport.pauseAt(tick);
    else
      this.layout.notices.show('link', {
        tone: 'warning',
        title: `The link names no tick: ${show(text, 40)}`,
      });
    return tick !== undefined;
  }

  private async copyLink(): Promise<void> {
    const tick = this.view?.transport.tick ?? 0;
    setAddress({ id: this.file && idOf(this.file), rerun: isRerun(), tick });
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
    if (!mayDropPlay()) return;
    transport?.perform(async (seek) => this.options.takeOver?.(transport.replay, seek));
  }
}
