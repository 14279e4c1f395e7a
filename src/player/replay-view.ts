import { messageOf } from '../format/errors.ts';
import { show } from '../format/text.ts';
import type { Verdict } from '../run/verdict.ts';
import { Controls } from './controls.ts';
import { button, element, nextFrame, tickText } from './dom.ts';
import type { Commands } from './keys.ts';
import type { Layout } from './layout.ts';
import type { Notice } from './notices.ts';
import { Panel } from './panel.ts';
import type { PlayerReplay } from './replay.ts';
import { summarizeTimeline } from './timeline-summary.ts';
import { Transport, type TransportListener } from './transport.ts';

/** Gives the user's own line for an error, as `file:line`. */
export type LocateError = (error: unknown) => Promise<string | undefined>;

/** One recording in the player, from when it is opened until another takes its place. */
export class ReplayView implements TransportListener {
  readonly transport: Transport;
  readonly controls: Controls;
  private readonly layout: Layout;
  private readonly locate: LocateError | undefined;
  private readonly panel: Panel;
  private readonly closing = new AbortController();
  private readonly progress = element('progress', { 'aria-label': 'Seeking' });
  private readonly seeking: HTMLElement;
  private shownVerdict: Verdict | undefined;
  private shownThrown: unknown;
  private tickBeforeNoted = false;

  constructor(
    replay: PlayerReplay,
    layout: Layout,
    commands: Commands,
    locate: LocateError | undefined,
  ) {
    this.layout = layout;
    this.locate = locate;
    this.panel = new Panel(replay);
    this.transport = new Transport(replay, this);
    this.controls = new Controls(this.transport, { ...commands, panel: () => this.togglePanel() });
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
    const notice: Notice = { tone: 'bad', title: 'The game failed', detail: messageOf(error) };
    void this.showWithLocation('failure', notice, error);
  }

  close(): void {
    this.closing.abort();
    this.transport.close();
    for (const part of [this.controls.element, this.panel.element, this.seeking]) part.remove();
  }

  togglePanel(): void {
    if (this.panelOpen) this.panel.element.remove();
    else this.layout.main.append(this.panel.element);
  }

  private async keepUpToDate(): Promise<void> {
    const { transport } = this;
    let { size } = transport.replay;
    for (let refreshedTick = -1; !this.closing.signal.aborted; await nextFrame()) {
      const { replay, busy, playing, progress } = transport;
      if (replay.size !== size) this.layout.stage.resize(replay.size);
      size = replay.size;
      this.controls.update(this.panelOpen);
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

  /** At rest the panel has this very tick, and where seeking is quick, what the tick changed. */
  private refreshPanel(): void {
    const { panel, transport } = this;
    panel.show();
    if (!panel.isCompared && transport.replay.lookAhead) transport.seek(transport.tick);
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

  private noticeOf({ status, tick = 0, message, result, findings = [] }: Verdict): Notice {
    const outcome = result === undefined ? undefined : `Result: ${show(result)}`;
    const warnings = findings.map((finding) => finding.message);
    const lines = status === 'match' ? [outcome, ...warnings] : [message, outcome];
    const detail = lines.filter(Boolean).join('\n');
    const at = tickText(tick);
    if (status === 'match' && warnings.length > 0) {
      return { tone: 'warning', title: 'The replay matches, with warnings', detail };
    }
    if (status === 'match') return { tone: 'good', title: 'The replay matches', detail };
    if (status === 'incomplete') return { tone: 'warning', title: `Cut short at ${at}`, detail };
    if (status === 'crashed') return { tone: 'bad', title: `The game crashed at ${at}`, detail };
    if (status !== 'diverged') return { tone: 'bad', title: `Cannot play ${at}`, detail };
    const { transport } = this;
    if (transport.tick > tick) {
      return { tone: 'warning', title: `Played unchecked since it diverged at ${at}`, detail };
    }
    const goOn = { 'Go on unchecked': () => transport.goOnUnchecked() };
    const actions = tick < transport.replay.recording.lastTick ? goOn : {};
    return { tone: 'bad', title: `The replay diverged at ${at}`, detail, actions };
  }

  private async showWithLocation(topic: string, notice: Notice, error: unknown): Promise<void> {
    const verdict = this.shownVerdict;
    // The card is made once, since one that is replaced between press and release gets no click.
    const line = error === undefined ? undefined : await this.locate?.(error);
    if (this.closing.signal.aborted || (topic === 'verdict' && verdict !== this.shownVerdict))
      return;
    const detail = line ? `${notice.detail}\nat ${line}` : notice.detail;
    this.layout.notices.show(topic, { ...notice, detail });
  }
}
