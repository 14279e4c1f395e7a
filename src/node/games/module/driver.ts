// JavaScript and Lua games. Each part is imported when needed, so that commands start quickly.

import { resolve } from 'node:path';
import type { Tracer } from '../../../diagnose/tracer.ts';
import { type Change, RetickError } from '../../../format/errors.ts';
import { type Header, readHeader } from '../../../format/header.ts';
import type { RecordingReader } from '../../../format/recording-reader.ts';
import type { NamedRecording } from '../../../player/setup.ts';
import type { Query } from '../../../query/query.ts';
import { compareBuilds } from '../../../run/policy.ts';
import type { Replayer } from '../../../run/session.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { Bundle } from '../../build/bundle.ts';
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
import { fingerprint } from '../../files/fingerprints.ts';

const SUPPORTED: Feature[] = [
  'check',
  'trim',
  'ticks',
  'script',
  'local',
  'checkEvery',
  'checkBudget',
  'evidence',
];

export class ModuleDriver implements GameDriver {
  readonly spec: GameSpec;
  readonly defaultEngine = 'node';
  readonly supports = new Set(SUPPORTED);
  private bundling: Promise<Bundle> | undefined;

  constructor(spec: GameSpec) {
    this.spec = spec;
  }

  async identify(): Promise<{ name: string; build: string }> {
    const bundle = await this.bundle();
    const { loadOutsideBrowser } = await import('../../build/load-bundle.ts');
    const { name } = await loadOutsideBrowser(bundle);
    return { name, build: fingerprint(Buffer.from(JSON.stringify(bundle.files))) };
  }

  async changesSince(header: Header): Promise<Change[]> {
    const bundle = await this.bundle();
    const { loadOutsideBrowser } = await import('../../build/load-bundle.ts');
    // If its module code needs a browser, the page makes the same checks.
    const game = await loadOutsideBrowser(bundle).catch(() => undefined);
    return game ? compareBuilds(header, { ...bundle, ...game }) : [];
  }

  async build(): Promise<GameSpec> {
    return { ...this.spec, bundle: await this.bundle() };
  }

  async startReplayer(engine: Engine): Promise<Replayer> {
    const bundle = await this.bundle();
    if (engine === 'node') return (await import('../../build/load-bundle.ts')).replayerFor(bundle);
    return (await import('./browser-replay.ts')).startInBrowser(bundle, engine);
  }

  async recorderSite({ options, evidence }: RecorderSiteOptions): Promise<GameSite> {
    const record = { options, evidence };
    return (await import('./site.ts')).moduleSite(this.spec, await this.bundle(), { record });
  }

  async playerSite(recording: NamedRecording, local: unknown): Promise<GameSite> {
    const { bundleFor } = await import('../../build/load-bundle.ts');
    const bundle = bundleFor(await this.bundle(), readHeader(recording.bytes));
    return (await import('./site.ts')).moduleSite(this.spec, bundle, { recording, local });
  }

  async openTracer(options: TracerOptions): Promise<Tracer> {
    return (await import('./tracer.ts')).openModuleTracer(this, options);
  }

  async query(recording: RecordingReader, query: Query, options: QueryOptions): Promise<Answers> {
    if ((options.engine ?? 'node') !== 'node') {
      const message = 'A module game is queried in Node: leave out --engine.';
      throw new RetickError('usage', message, { argument: '--engine' });
    }
    const { bundleFor } = await import('../../build/load-bundle.ts');
    const bundle = bundleFor(await this.bundle(), recording.header);
    return (await import('./query.ts')).queryBundle(bundle, recording, query, options);
  }

  async exportPage(recording: NamedRecording, options: PageExportOptions): Promise<ExportedPage> {
    return (await import('./export.ts')).exportModuleGame(await this.bundle(), recording, options);
  }

  async filesToKeep(
    include: readonly string[],
    say: (message: string) => void,
  ): Promise<KeptFiles> {
    const bundle = await this.bundle();
    const { assetsOf } = await import('./assets.ts');
    const own = Object.keys(bundle.files).filter((name) => !name.startsWith('node_modules/'));
    const files = [
      ...own.map((name) => resolve(bundle.root, name)),
      ...(await assetsOf(bundle, include, say)).values(),
    ];
    const { loadOutsideBrowser } = await import('../../build/load-bundle.ts');
    const game = await loadOutsideBrowser(bundle).catch(() => undefined);
    return {
      root: bundle.root,
      entry: bundle.entry,
      files,
      fingerprints: bundle.files,
      version: game?.version,
    };
  }

  async sources(): Promise<{ root: string; files: string[] }> {
    const { root, files } = await this.bundle();
    return { root, files: Object.keys(files) };
  }

  private bundle(): Promise<Bundle> {
    const { bundle, path, overlay } = this.spec;
    if (bundle) return Promise.resolve(bundle);
    this.bundling ??= import('../../build/bundle.ts').then(({ bundleGame }) =>
      bundleGame(path, overlay),
    );
    return this.bundling;
  }
}
