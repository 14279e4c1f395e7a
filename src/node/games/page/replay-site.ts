import { defined } from '../../../format/assert.ts';
import { withHeader } from '../../../format/compact.ts';
import { damaged } from '../../../format/errors.ts';
import type { RecordingReader } from '../../../format/recording-reader.ts';
import type { Locate } from '../../../format/source-location.ts';
import { show } from '../../../format/text.ts';
import { rulesOf } from '../../../format/versions.ts';
import { CRASH } from '../../../journal/journal.ts';
import {
  factsOf,
  UNSTORED_PIXELS,
  type Warning,
  warningsIn,
  watchDigest,
} from '../../../page/runtime/schema.ts';
import type { ReplaySetup } from '../../../page/setup.ts';
import { JournalTally } from '../../../run/journal-tally.ts';
import type { VerifyOptions } from '../../../run/playback.ts';
import { checkKind, enforcePolicy } from '../../../run/policy.ts';
import type { ReplayVisit } from '../../../run/remote.ts';
import type { RerunReport } from '../../../run/rerun-outcome.ts';
import { type Finding, versionNote, warningFinding } from '../../../run/verdict.ts';
import { JOINING_PATH } from '../../../upload/protocol.ts';
import type { ReplaySite, RerunVisit } from '../../driver/browser-replayer.ts';
import { destinationOf, type Exchange, NOT_FOUND, plain, type Reply } from '../../http/exchange.ts';
import { type Address, addressOf } from './address.ts';
import type { PageBuilds } from './builds.ts';
import type { PageFiles } from './files.ts';
import { INJECTED_PATH, injectedScript } from './injected-script.ts';
import { isolate } from './isolation.ts';
import { cachedFiles, isOutsideName } from './outside-source.ts';
import type { Rewriting } from './rewriter.ts';
import { judgeUnchecked } from './unchecked.ts';

/** Nothing that a replay does reaches another origin. */
const POLICY = [
  "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'",
  "form-action 'none'",
].join('; ');
// Without allow-forms, a form that the game submits would not fire its event.
const SANDBOX = 'sandbox allow-scripts allow-same-origin allow-forms';

export type PageReplayOptions = VerifyOptions &
  Partial<Pick<ReplaySetup, 'painting' | 'inspect' | 'rerun' | 'query' | 'until'>> &
  Pick<Rewriting, 'probe' | 'unseen'> & {
    /** Set for the player, which shows the page in a frame. */
    framed?: boolean;
  };

type Visit = {
  files: PageFiles;
  rewriting: Rewriting;
  isolated?: boolean;
  setup: ReplaySetup;
  address: Address;
  /** True until the page has been served, which happens once for each replay. */
  awaitsPage: boolean;
};

/** Serves a page so that it replays a recording. */
export class PageReplaySite implements ReplaySite<PageReplayOptions> {
  readonly webgl = true;
  readonly builds: PageBuilds;
  readonly locate: Locate = (error) =>
    this.visit?.files.locate(error, this.visit.address.pathInRoot);
  private visit: Visit | undefined;

  constructor(builds: PageBuilds) {
    this.builds = builds;
  }

  get files(): PageFiles {
    return defined(this.visit, 'a replay has been prepared').files;
  }

  get setup(): ReplaySetup {
    return defined(this.visit, 'a replay has been prepared').setup;
  }

  get servedFiles(): string[] {
    return this.visit?.files.servedFiles ?? [];
  }

  close(): Promise<void> {
    return this.builds.close();
  }

  async prepare(recording: RecordingReader, options: PageReplayOptions): Promise<ReplayVisit> {
    const { header, bytes } = recording;
    checkKind(header, 'page');
    const files = await this.builds.filesFor(options.rerun ? undefined : header);
    const { watch } = files;
    enforcePolicy(recording, options);
    const tally = new JournalTally(options.allow, header);
    for (const record of recording.records()) tally.add(record);
    const changed = await files.changesSince(header, options.strict);
    const warnings = warningsIn(recording);
    // Nothing needs to be painted where every pixel that the game reads back is in the file.
    const readsPixels = warnings.some(({ topic }) => topic === UNSTORED_PIXELS);
    const { checks, inspect, rerun, until, query, probe, unseen, painting = readsPixels } = options;
    const setup = {
      watch,
      checks,
      inspect,
      rerun,
      until,
      query,
      painting,
      readsPixels,
      recording: Buffer.from(bytes).toString('base64'),
    };
    const address = await addressOf(recording, files);
    const rules = rulesOf(rerun ? undefined : header.formatVersion);
    const { origin, isolated } = factsOf(header);
    const { lowered } = header;
    const rewriting = {
      lowered,
      rules,
      origin,
      framed: options.framed,
      replaying: true,
      traces: inspect?.traceTarget !== undefined || query?.findsWriters,
      probe,
      unseen,
      outside: await cachedFiles(header.files),
    };
    this.visit = { files, setup, rewriting, isolated, address, awaitsPage: true };
    // What cannot be checked can still be watched.
    const verifies = !options.framed && !rerun && checks !== 'none';
    const unchecked = judgeUnchecked(recording, warnings, { strict: options.strict, verifies });
    const findings = [
      ...findingsOf(recording, warnings, this.builds.spec.watch),
      ...unchecked.map(warningFinding),
    ];
    const { pathname, search, hash } = address.url;
    return {
      path: pathname + search + hash,
      isolated,
      known: { ...tally.summary(), changed, findings },
    };
  }

  async prepareRerun(recording: RecordingReader, until?: string): Promise<RerunVisit> {
    if (recording.lastTick < 0) throw damaged('it ends before its first tick');
    const visit = await this.prepare(recording, { rerun: true, until });
    this.files.forgetServed();
    const version = versionNote(visit.known.changed);
    const finish = ({ bytes, notes, ...report }: RerunReport): RerunReport => ({
      ...report,
      notes: [...(version ? [version] : []), ...notes],
      bytes: bytes && this.asOfThisBuild(bytes),
    });
    return { ...visit, finish };
  }

  /** A rerun's page does not know which files it was sent. */
  asOfThisBuild(bytes: Uint8Array): Uint8Array {
    return withHeader(bytes, (header) => {
      const outside = Object.entries(header.files).filter(([name]) => isOutsideName(name));
      const files = { ...this.files.fingerprints(), ...Object.fromEntries(outside) };
      return { ...header, version: this.files.tag.version ?? header.version, files };
    });
  }

  readonly handle = (exchange: Exchange): Reply | Promise<Reply> => {
    const { visit } = this;
    if (!visit) return NOT_FOUND;
    const { rewriting, isolated } = visit;
    if (isolated) isolate(exchange);
    // Browsers refuse a page that is both sandboxed and isolated, though not such a frame.
    const policy = isolated && !rewriting.framed ? POLICY : `${POLICY}; ${SANDBOX}`;
    exchange.response.setHeader('Content-Security-Policy', policy);
    exchange.response.setHeader('X-DNS-Prefetch-Control', 'off');
    const { pathname } = exchange.url;
    if (pathname === INJECTED_PATH) return injectedScript(visit.setup);
    if (pathname === JOINING_PATH) return injectedScript(null);
    const destination = destinationOf(exchange);
    const navigates =
      destination === 'document' ||
      (destination === 'iframe' && pathname === visit.address.url.pathname);
    // With no content the browser stays where it is, so a game that leaves its page still replays.
    if (navigates && !visit.awaitsPage) return plain(204, '');
    if (navigates) visit.awaitsPage = false;
    const joins = rewriting.rules.recordsRealms && /^i?frame$/.test(destination);
    const injected = navigates ? INJECTED_PATH : joins ? JOINING_PATH : undefined;
    const url = new URL(exchange.url);
    url.pathname = visit.address.pathInRoot(pathname);
    return visit.files.answer({ ...exchange, url }, { ...rewriting, injected });
  };
}

/** The recorder's own warnings, and what else a reader of the verdict should know. */
function findingsOf(recording: RecordingReader, warnings: Warning[], watch?: string): Finding[] {
  const messages = warnings.map(({ message }) => message);
  for (const { tick, entries } of recording.records()) {
    const crash = entries.find(({ kind }) => kind === CRASH);
    if (!crash) continue;
    messages.push(`When recorded, the page threw at tick ${tick}: ${show(crash.value)}`);
    break;
  }
  if (watch !== undefined && factsOf(recording.header).watch !== watchDigest(watch)) {
    messages.push(
      'It was not recorded with this --watch, so that gives the result but is not checked.',
    );
  }
  return messages.map(warningFinding);
}
