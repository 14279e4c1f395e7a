import { messageOf } from '../format/errors.ts';
import type { Verdict } from '../run/verdict.ts';
import { realNow } from '../sources/event-loop.ts';
import type { UploadSocket } from '../upload/client.ts';
import { withLocation } from '../upload/client.ts';
import { Controls } from './controls.ts';
import { showDiagnosis } from './dialog.ts';
import { button, element, nextFrame, tickText } from './dom.ts';
import type { Commands } from './keys.ts';
import type { Layout } from './layout.ts';
import type { Notice } from './notices.ts';
import { Panel } from './panel.ts';
import type { PlayerReplay } from './replay.ts';
import { summarizeTimeline } from './timeline-summary.ts';
import { Transport, type TransportListener } from './transport.ts';
import { failureNotice, verdictNotice } from './verdict-notices.ts';

const SEEKING_UPDATE_MS = 100;
const POLL_MS = 10;

/** What a view needs of the player around it. */
export type ViewHost = {
  layout: Layout;
  commands: Commands;
  /** The command that serves the page, if one does. */
  server: UploadSocket | undefined;
  rerun(): void;
};

/** One recording in the player, from when it is opened until another takes its place. */
export class ReplayView implements TransportListener {
  readonly transport: Transport;
  readonly controls: Controls;
  private readonly layout: Layout;
  private readonly host: ViewHost;
  private readonly panel: Panel;
  private readonly closing = new AbortController();
  private readonly progress = element('progress', { 'aria-label': 'Seeking' });
  private readonly seeking: HTMLElement;
  private shownVerdict: Verdict | undefined;
  private shownThrown: unknown;
  private tickBeforeNoted = false;

  constructor(replay: PlayerReplay, host: ViewHost) {
    const { layout, commands } = host;
    this.layout = layout;
    this.host = host;
    this.transport = new Transport(replay, this);
    this.panel = new Panel(this.transport);
    const search = (): void => {
      if (!this.panelOpen) this.togglePanel();
      this.panel.focusSearch();
    };
    this.controls = new Controls(this.transport, {
      ...commands,
      search,
      panel: () => this.togglePanel(),
    });
    const cancel = button('Cancel', { class: 'outlined' }, () => this.transport.cancel());
    this.seeking = element('div', { class: 'seeking' }, 'Seeking', this.progress, cancel);
    this.seeking.hidden = true;
    layout.stage.element.append(this.seeking);
    layout.element.append(this.controls.element);
    void summarizeTimeline(replay, this.closing.signal).then((summary) =>
      this.controls.setSummary(summary),
    );
    const resizes = new ResizeObserver(() => this.transport.redraw());
    resizes.observe(layout.stage.element);
    this.closing.signal.addEventListener('abort', () => resizes.disconnect());
    void this.keepUpToDate();
  }

  get panelOpen(): boolean {
    return this.panel.element.isConnected;
  }

  wantsTickBefore(): boolean {
    return this.panelOpen && (this.transport.busy || this.panel.isDue);
  }

  onTickBefore(): void {
    this.panel.note();
    this.tickBeforeNoted = true;
  }

  onTick(): void {
    if (this.tickBeforeNoted) this.panel.show();
    this.tickBeforeNoted = false;
  }

  onError(error: unknown): void {
    const notice = failureNotice('The game failed', error, this.host.server);
    void this.showWithLocation('failure', notice, error);
  }

  close(): void {
    this.closing.abort();
    this.transport.close();
    this.panel.close();
    for (const part of [this.controls.element, this.seeking]) part.remove();
  }

  togglePanel(): void {
    if (this.panelOpen) this.panel.element.remove();
    else this.layout.main.append(this.panel.element);
  }

  private async keepUpToDate(): Promise<void> {
    const { transport } = this;
    let { size } = transport.replay;
    for (let refreshedTick = -1; !this.closing.signal.aborted; await this.nextUpdate()) {
      const { replay, busy, playing, progress } = transport;
      if (replay.size !== size) this.layout.stage.resize(replay.size);
      size = replay.size;
      this.controls.update(this.panelOpen, this.panel.watchList.plotted);
      if (this.panelOpen) this.panel.updateAnswers();
      this.seeking.hidden = progress === undefined;
      this.progress.value = progress ?? 0;
      this.showVerdict(busy || replay.isRerun ? undefined : replay.verdict);
      this.showThrown(busy || playing || replay.verdict ? undefined : replay.thrownHere);
      if (playing || !this.panelOpen) refreshedTick = -1;
      else if (!busy && refreshedTick !== replay.tick) {
        refreshedTick = replay.tick;
        this.refreshPanel();
      }
    }
  }

  /** Each frame that the browser draws takes time from a long seek, so the view then draws fewer. */
  private async nextUpdate(): Promise<void> {
    const { transport } = this;
    const dueMs = realNow() + SEEKING_UPDATE_MS;
    while (transport.progress !== undefined && !transport.held && realNow() < dueMs) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    await nextFrame();
  }

  /** At rest the panel has this very tick, and where seeking is quick, what the tick changed. */
  private refreshPanel(): void {
    const { panel, transport } = this;
    panel.show();
    if (!panel.isCompared && transport.replay.hasSnapshots) transport.seek(transport.tick);
  }

  private showThrown(error: unknown): void {
    if (error === this.shownThrown) return;
    this.shownThrown = error;
    const title = `The game threw at ${tickText(this.transport.tick)}`;
    if (error === undefined) this.layout.notices.hide('thrown here');
    else
      void this.showWithLocation(
        'thrown here',
        { tone: 'bad', title, detail: messageOf(error) },
        error,
      );
  }

  private showVerdict(verdict: Verdict | undefined): void {
    if (verdict === this.shownVerdict) return;
    this.shownVerdict = verdict;
    const { thrown } = this.transport.replay;
    if (verdict) void this.showWithLocation('verdict', this.noticeOf(verdict), thrown);
    else this.layout.notices.hide('verdict');
  }

  private noticeOf(verdict: Verdict): Notice {
    const { transport, host } = this;
    const { status, tick = 0 } = verdict;
    const notice = verdictNotice(verdict, transport.tick > tick);
    if (status !== 'diverged' || transport.tick > tick) return notice;
    // The card says it again, with what came of it.
    this.layout.notices.hide('changed');
    const { recording } = transport.replay;
    const byCommand = {
      Diagnose: () => void showDiagnosis(recording.bytes),
      "Rerun on today's code": host.rerun,
    };
    const goOn = { 'Go on unchecked': () => transport.goOnUnchecked() };
    return {
      ...notice,
      actions: { ...(host.server && byCommand), ...(tick < recording.lastTick && goOn) },
    };
  }

  private async showWithLocation(topic: string, notice: Notice, error: unknown): Promise<void> {
    const verdict = this.shownVerdict;
    // The card is made once, since one that is replaced between press and release gets no click.
    const detail = await withLocation(notice.detail ?? '', error);
    if (this.closing.signal.aborted || (topic === 'verdict' && verdict !== this.shownVerdict))
      return;
    this.layout.notices.show(topic, { ...notice, detail });
  }
}
