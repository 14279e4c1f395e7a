import { defined } from '../format/assert.ts';
import type { TickRecord } from '../format/block-reader.ts';
import type { Digest, Entry } from '../format/entries.ts';
import { RetickError } from '../format/errors.ts';
import { isFact } from '../journal/journal.ts';
import { baseKind } from '../journal/outcome.ts';
import type { Speaker } from '../sources/audio.ts';
import { nextTurn, realNow, SLICE_MS } from '../sources/event-loop.ts';
import { sameDigest } from '../state/digest.ts';
import { HashLog } from './hash-log.ts';
import type { Playback } from './playback.ts';
import { type CachedSnapshot, CLOSE_TICKS, SnapshotCache, snapshotOf } from './snapshot-cache.ts';
import type { Verdict } from './verdict.ts';

/** For watching and cancelling a long `seek`. */
export type SeekOptions = {
  /** Ends the seek early, at whatever tick it has reached. */
  signal?: AbortSignal;
  /** Called now and then during a long seek, with a number from 0 to 1. */
  onProgress?(fraction: number): void;
};

const SNAPSHOT_BYTES = 256_000_000;
/** A tick's check has 8 bits, so this many more ticks make sure of it. */
const CONFIRMING_TICKS = 8;
const UNHASHABLE: Digest = [1, 0];
const NEVER = Number.POSITIVE_INFINITY;
const UNSTEADY =
  'The state differs from when this tick was replayed before. ' +
  'Something outside the state changes it, such as draw().';

/**
 * Moves through a recording, and is never wrong about a tick. A restored snapshot can be stale (a
 * callback may close over the old state), so only a run that was never restored, the lead, meets
 * new ticks, and it logs their hashes. Wherever the viewer lands, its hash must be the logged one.
 * If it is not, all that came after the first restore is dropped, and play starts again from 0.
 *
 * Where the recording does not need every tick hashed, the lead logs only those of its snapshots.
 * A restored viewer then fills a gap in the log before it goes into it: see `#fillLog`.
 *
 * The viewer could disturb a lead with which it shares an instance, through module variables. The
 * recording's checks would show that; where it lacks them, the lead gets an instance of its own.
 */
export class Seeker {
  /** The run that is shown. */
  viewer: Playback;
  readonly hashes: HashLog;
  readonly snapshotCache: SnapshotCache;
  /** It is the viewer too, until that has to be restored. */
  protected lead: Playback;
  /** The last tick that can be reached, once the lead has found it. */
  protected ending: { tick: number; verdict: Verdict; thrown: unknown } | undefined;
  /** How far the log went at the first restore, after which the two runs share objects. */
  protected cleanTick: number | undefined;
  /** Set while a run that was never restored disagrees with the log. */
  protected fault: Verdict | undefined;
  protected readonly open: () => Promise<Playback>;
  /** Fresh runs, loaded ahead because `playTo` cannot wait for one. */
  readonly #spares: Playback[] = [];
  /** A restored run skips the ticks that hold these. */
  readonly #facts: Entry[] = [];
  #speaker: Speaker | undefined;
  #seeking: object | undefined;
  #disposed = false;

  /** `first`, and each run that `open` gives, stands before tick 0. */
  constructor(first: Playback, open: () => Promise<Playback>, snapshotBytes = SNAPSHOT_BYTES) {
    this.viewer = first;
    this.lead = first;
    this.open = open;
    this.hashes = new HashLog(first.reader.schedule, first.reader.start);
    this.snapshotCache = new SnapshotCache(
      snapshotBytes,
      first.reader.lastTick,
      first.reader.firstTick,
    );
    this.#noteEnding(first);
  }

  get firstTick(): number {
    return this.viewer.reader.firstTick;
  }

  get tick(): number {
    return Math.max(this.firstTick, this.viewer.tick);
  }

  get verdict(): Verdict | undefined {
    return this.fault ?? (this.viewer.tick === this.ending?.tick ? this.ending.verdict : undefined);
  }

  protected get restored(): boolean {
    return this.cleanTick !== undefined;
  }

  setSpeaker(speaker: Speaker | undefined): void {
    this.#speaker = speaker;
    this.viewer.simulation.voices.connect(this.#seeking || this.verdict ? undefined : speaker);
  }

  /** Plays forwards. With a deadline it may end early, and even behind where it began. */
  playTo(target: number, deadline = NEVER): void {
    this.#refuseIfDisposed('step');
    if (this.verdict) return;
    for (let ok = false; !ok; ) {
      ok = this.survey(target, deadline) && this.#follow(target, deadline);
      if (!ok && !this.#recover()) break;
    }
    this.setSpeaker(this.#speaker);
  }

  async seek(tick: number, { signal, onProgress }: SeekOptions = {}): Promise<void> {
    this.#refuseIfDisposed('seek');
    const target = Math.max(
      this.firstTick,
      Math.min(Math.floor(tick), this.viewer.reader.lastTick),
    );
    const seeking = {};
    this.#seeking = seeking;
    this.setSpeaker(this.#speaker);
    try {
      for (let from = NEVER; this.#seeking === seeking && !signal?.aborted; ) {
        if (this.#spares.length < this.#sparesFor(target)) {
          this.#spares.push(await this.open());
          continue;
        }
        if (this.#approach(target, realNow() + SLICE_MS)) return;
        const reached = (this.#isNew(target) ? this.#frontRunner : this.viewer).tick;
        from = Math.min(from, reached);
        onProgress?.(Math.min(1, (reached - from) / (target - from)) || 0);
        await nextTurn();
      }
    } finally {
      if (this.#seeking === seeking) this.#seeking = undefined;
      if (!this.#disposed) this.setSpeaker(this.#speaker);
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.#seeking = undefined;
    this.snapshotCache.close();
    for (const playback of new Set([this.viewer, this.lead])) playback.dispose();
  }

  /** Runs to `target` or the deadline. False if the run went wrong, with `ending` not to blame. */
  protected run(playback: Playback, target: number, deadline: number): boolean {
    while (playback.tick < target && playback.tick !== this.ending?.tick) {
      if (playback.stop) return false;
      if (playback.tick < this.hashes.lastTick) this.advance(playback);
      else this.#runNewTick(playback);
      const near = playback === this.viewer && target - playback.tick < 4 * CLOSE_TICKS;
      const keepsApart = playback !== this.viewer && this.restored && !this.#checksEachTick;
      if (playback.coverage.blocksSnapshots) this.snapshotCache.close();
      if (!playback.stop && !keepsApart && this.snapshotCache.offer(playback.simulation, near)) {
        this.#log(playback);
      }
      if (deadline !== NEVER && realNow() > deadline) break;
    }
    this.#log(playback);
    return (!playback.stop || playback.tick === this.ending?.tick) && this.agrees(playback);
  }

  /** Has a lead that is not the viewer find out about new ticks up to `target`. */
  protected survey(target: number, deadline: number): boolean {
    const { lead } = this;
    if (!this.#isNew(target) || this.#frontRunner === this.viewer) return true;
    if (this.restored) {
      // A stale callback of the viewer's may have changed it meanwhile.
      lead.lastHash = undefined;
      if (lead.stop || !this.agrees(lead)) return false;
    }
    return this.run(lead, this.#horizonOf(target), deadline);
  }

  protected advance(playback: Playback): TickRecord | undefined {
    return playback.advance();
  }

  protected agrees(playback: Playback): boolean {
    const { tick } = playback;
    return !this.hashes.has(tick) || sameDigest(hashOf(playback), this.hashes.at(tick));
  }

  /** Whether the lead hashes every tick, and not only those that are checked or kept. */
  protected get logsEachTick(): boolean {
    return this.restored;
  }

  /** Has the log hold this tick, if a run that was never restored stands at it. */
  #log(playback: Playback): void {
    const { tick } = playback;
    const isClean = !this.restored || playback === this.lead;
    if (
      isClean &&
      tick >= this.firstTick &&
      tick <= this.hashes.lastTick &&
      !this.hashes.has(tick)
    ) {
      this.hashes.set(tick, hashOf(playback));
    }
  }

  /**
   * The restored viewer runs on past `target` to a tick that the log has. If it agrees there, the
   * hashes on its way count as true, and it goes back to where it stood.
   */
  #fillLog(target: number): boolean {
    const { viewer, hashes } = this;
    const passed: [tick: number, hash: Digest][] = [];
    let start: CachedSnapshot;
    try {
      start = snapshotOf(viewer.simulation);
    } catch {
      return false;
    }
    while (viewer.tick < target || !hashes.has(viewer.tick)) {
      if (viewer.stop || viewer.tick >= hashes.lastTick) return false;
      this.advance(viewer);
      if (viewer.tick >= target) passed.push([viewer.tick, hashOf(viewer)]);
    }
    if (!this.agrees(viewer)) return false;
    for (const [tick, hash] of passed) hashes.set(tick, hash);
    return this.#restore(start);
  }

  /** Leaves one fresh run before tick 0, and no snapshots. */
  protected restart(fresh = this.#takeSpare()): void {
    for (const playback of new Set([this.viewer, this.lead])) discard(playback);
    this.viewer = fresh;
    this.lead = fresh;
    this.fault = undefined;
    this.snapshotCache.clear();
    if (this.cleanTick !== undefined) this.forgetAfter(this.cleanTick);
    this.cleanTick = undefined;
  }

  /** The ending goes too, since its result may hold objects of a run that is gone. */
  protected forgetAfter(tick: number): void {
    this.hashes.forgetAfter(Math.min(tick, (this.ending?.tick ?? NEVER) - 1));
    this.ending = undefined;
  }

  get #frontRunner(): Playback {
    const viewerLeads = !this.restored && this.viewer.tick >= this.lead.tick;
    return viewerLeads ? this.viewer : this.lead;
  }

  get #checksEachTick(): boolean {
    const { journal, header, reader } = this.viewer;
    return (
      journal.checks === 'all' && header.checkEvery === 1 && reader.schedule.changes.length === 0
    );
  }

  /** How far the lead must have come before the viewer can trust the log at `tick`. */
  #horizonOf(tick: number): number {
    return tick > (this.cleanTick ?? NEVER) ? tick + CONFIRMING_TICKS : tick;
  }

  #isNew(tick: number): boolean {
    return this.#horizonOf(tick) > this.hashes.lastTick && !this.ending;
  }

  /** Moves the viewer on, into new ticks only if it leads. */
  #follow(target: number, deadline: number): boolean {
    const limit = this.#frontRunner === this.viewer ? NEVER : this.hashes.lastTick;
    const reach = Math.min(target, limit);
    const isInGap = this.restored && reach > this.viewer.tick && !this.hashes.has(reach);
    return (!isInGap || this.#fillLog(reach)) && this.run(this.viewer, reach, deadline);
  }

  /** One slice of a seek. True once it is over. */
  #approach(target: number, deadline: number): boolean {
    if (this.fault && target >= this.viewer.tick) return true;
    let ok = true;
    if (this.#isNew(target) && this.#frontRunner !== this.viewer) {
      ok = this.survey(target, deadline);
    } else {
      const jump = this.#jumpFor(target);
      if (jump === 'restart') this.restart();
      else if (jump) ok = this.#restore(jump);
      ok &&= this.#follow(target, deadline);
    }
    // A run that has begun again is given its first tick, so that there is always a state.
    if (!ok && this.#recover()) this.run(this.viewer, this.firstTick, NEVER);
    return this.viewer.tick === Math.min(target, this.ending?.tick ?? NEVER);
  }

  #jumpFor(target: number): CachedSnapshot | 'restart' | undefined {
    const snapshot = this.snapshotCache.before(target);
    if (target < this.viewer.tick) return snapshot ?? 'restart';
    return snapshot && snapshot.tick > this.viewer.tick + CLOSE_TICKS ? snapshot : undefined;
  }

  /** One to fall back on, and at the first restore one more, since there are two runs from then. */
  #sparesFor(target: number): number {
    const jump = this.#jumpFor(target);
    if (!jump) return 0;
    return jump === 'restart' || this.restored ? 1 : 2;
  }

  #takeSpare(): Playback {
    return defined(this.#spares.pop(), 'a seek loads a spare run before it restores or restarts');
  }

  #restore(snapshot: CachedSnapshot): boolean {
    if (!this.restored && (this.#frontRunner === this.viewer || !this.#checksEachTick)) {
      if (this.lead !== this.viewer) discard(this.lead);
      const both = [this.viewer, this.#takeSpare()];
      [this.lead, this.viewer] = this.#checksEachTick ? both : both.reverse();
    }
    const { viewer } = this;
    this.cleanTick ??= this.hashes.lastTick;
    this.fault = undefined;
    for (const fact of this.#facts) viewer.journal.facts.learn(fact);
    try {
      if (viewer.simulation.instance !== snapshot.instance) viewer.restart(snapshot.instance);
      viewer.simulation.restore(snapshot);
      const { result, copy } = snapshot;
      if (result && !sameDigest(result, viewer.simulation.resultOfCopy(copy))) return false;
    } catch {
      return false;
    }
    viewer.stop = undefined;
    viewer.lastHash = undefined;
    return true;
  }

  /** After a run went wrong. False if no restore can be to blame, so that it is the game's fault. */
  #recover(): boolean {
    const { viewer, lead } = this;
    if (!this.restored) {
      const message = viewer.stop?.message || UNSTEADY;
      this.fault = viewer.verdict({ ...viewer.stop, status: 'diverged', tick: this.tick, message });
      return false;
    }
    // A divergence that the lead has met may be a real one, which is no reason to give them up.
    if (!lead.stop || this.ending) this.snapshotCache.close();
    this.restart();
    return true;
  }

  #runNewTick(playback: Playback): void {
    playback.running = this.hashes.running;
    const record = this.advance(playback);
    if (record) playback.check(record);
    // It is in doubt until a clean run has met it too.
    if (this.restored && playback.stop?.status === 'diverged') return;
    if (playback.tick > this.hashes.lastTick) {
      this.hashes.push(this.logsEachTick || playback.stop ? hashOf(playback) : playback.lastHash);
    }
    for (const entry of record?.entries ?? []) {
      if (isFact(baseKind(entry.kind))) this.#facts.push(entry);
    }
    this.#noteEnding(playback);
  }

  #noteEnding(playback: Playback): void {
    const { stop, tick } = playback;
    if (stop) this.ending = { tick, verdict: playback.verdict(stop), thrown: stop.thrown };
  }

  #refuseIfDisposed(method: string): void {
    if (this.#disposed)
      throw new RetickError('invalid-call', 'The replay has been disposed of.', { method });
  }
}

/** A state that cannot be hashed ends the replay with a verdict that says so. */
function hashOf(playback: Playback): Digest {
  try {
    return playback.hashNow();
  } catch {
    return UNHASHABLE;
  }
}

function discard(playback: Playback): void {
  try {
    playback.dispose();
  } catch {
    // A restore that went wrong may have left a state that cannot be freed.
  }
}
