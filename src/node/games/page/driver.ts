// Web pages, recorded as they are.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { InspectableReplayer } from '../../../diagnose/page/tracer.ts';
import type { Tracer } from '../../../diagnose/tracer.ts';
import { assert } from '../../../format/assert.ts';
import { type Change, messageOf, RetickError } from '../../../format/errors.ts';
import type { Header } from '../../../format/header.ts';
import type { RecordingReader } from '../../../format/recording-reader.ts';
import type { InspectRequest, TickInspection } from '../../../page/runtime/inspect-tick.ts';
import type { NamedRecording } from '../../../player/setup.ts';
import type { Query } from '../../../query/query.ts';
import { browsersIn, type Engine } from '../../browsers/engines.ts';
import { findBrowser } from '../../browsers/find.ts';
import { parseProgram } from '../../build/parse.ts';
import { BrowserReplayer } from '../../driver/browser-replayer.ts';
import type {
  Answers,
  ExportedPage,
  Feature,
  GameDriver,
  GameSite,
  GameSpec,
  KeptFiles,
  PageExportOptions,
  QueryOptions,
  RecorderSiteOptions,
  TracerOptions,
} from '../../driver/driver.ts';
import { portablePath } from '../../files/paths.ts';
import { PageBuilds } from './builds.ts';
import { isOutsideName } from './outside-source.ts';
import { playerSite } from './player-site.ts';
import { queryPage } from './query.ts';
import { recorderSite } from './recorder-site.ts';
import { type PageReplayOptions, PageReplaySite } from './replay-site.ts';

export class PageDriver implements GameDriver {
  readonly spec: GameSpec;
  readonly defaultEngine = 'chromium';
  readonly supports = new Set<Feature>(['root', 'watch']);
  private readonly builds: PageBuilds;

  constructor(spec: GameSpec) {
    this.spec = spec;
    this.builds = new PageBuilds(spec);
    if (spec.watch !== undefined) checkWatch(spec.watch);
  }

  async identify(): Promise<{ name: string }> {
    return { name: this.builds.name };
  }

  async changesSince(header: Header): Promise<Change[]> {
    return (await this.builds.filesFor(header)).changesSince(header);
  }

  async build(): Promise<GameSpec> {
    return this.spec;
  }

  async startReplayer(engine: Engine): Promise<BrowserReplayer<PageReplayOptions>> {
    if (engine !== 'node') return BrowserReplayer.start(this.replaySite(), engine);
    const message = 'A page replays in a browser: use --engine chromium, firefox or webkit.';
    throw new RetickError('usage', message, { argument: '--engine' });
  }

  async recorderSite(options: RecorderSiteOptions): Promise<GameSite> {
    const { builds } = this;
    return {
      ...(await recorderSite(await builds.filesFor(), builds.name, options)),
      close: () => builds.close(),
    };
  }

  async playerSite(recording: NamedRecording): Promise<GameSite> {
    return playerSite(this.replaySite(), { recordingFor: () => recording });
  }

  async openTracer(options: TracerOptions): Promise<Tracer> {
    const { older } = options;
    assert(!older || older instanceof PageDriver, 'two builds are of one kind');
    const installed = (['chromium', 'firefox'] as const).filter((each) => findBrowser(each));
    const named = options.engines ? browsersIn(options.engines) : installed;
    const [engine = options.engines?.[0] ?? this.defaultEngine, ...otherEngines] = named;
    const { PageTracer } = await import('../../../diagnose/page/tracer.ts');
    return PageTracer.open({
      ...options,
      engine,
      otherEngines,
      alwaysTriesEngines: true,
      start: (on) => this.startInspectable(on as Engine),
      startOlder: older && (() => older.startInspectable(engine)),
    });
  }

  async query(
    recording: RecordingReader,
    query: Query,
    { engine }: QueryOptions,
  ): Promise<Answers> {
    const replayer = await this.startReplayer(engine ?? this.defaultEngine);
    return { progress: queryPage(replayer, recording, query), locate: replayer.locate };
  }

  async exportPage(recording: NamedRecording, options: PageExportOptions): Promise<ExportedPage> {
    return (await import('./export.ts')).exportPageGame(this.replaySite(), recording, options);
  }

  async filesToKeep(): Promise<KeptFiles> {
    return (await import('./kept-files.ts')).filesOfPage(this.builds);
  }

  async sources(header: Header): Promise<{ root: string; files: string[] }> {
    const { root, entry } = (await this.builds.filesFor(header)).source;
    await this.builds.close();
    const recorded = Object.keys(header.files).filter((name) => !isOutsideName(name));
    // A deployed site's recording names none.
    const files = recorded.length > 0 ? recorded : scriptsUnder(root);
    return { root, files: [...new Set([portablePath(root, entry), ...files])] };
  }

  private replaySite(): PageReplaySite {
    return new PageReplaySite(this.builds);
  }

  private async startInspectable(engine: Engine): Promise<InspectableReplayer> {
    const replayer = await this.startReplayer(engine);
    return Object.assign(replayer, {
      async inspect(recording: RecordingReader, inspect: InspectRequest) {
        await (await replayer.open(recording, { inspect })).runTo(inspect.tick);
        return replayer.call<TickInspection | undefined>('inspection');
      },
    });
  }
}

function scriptsUnder(root: string, folder = root): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((item) => {
    const path = join(folder, item.name);
    if (/^(\.|node_modules$)/.test(item.name)) return [];
    if (item.isDirectory()) return scriptsUnder(root, path);
    return /\.[cm]?[jt]sx?$/.test(path) ? [portablePath(root, path)] : [];
  });
}

export function checkWatch(expression: string): void {
  try {
    parseProgram(`(${expression}\n)`, 'script');
  } catch (error) {
    const message = `--watch takes a JavaScript expression: ${messageOf(error)}.`;
    throw new RetickError('usage', message, { argument: '--watch' });
  }
}
