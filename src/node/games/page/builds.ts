// A page is served from its folder, or by Vite if the folder has a Vite config.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Header } from '../../../format/header.ts';
import { rulesOf } from '../../../format/versions.ts';
import { startVite, viteConfigIn, vitePathFor } from '../../build/vite-project.ts';
import type { GameSpec } from '../../driver/driver.ts';
import { readText } from '../../files/read.ts';
import { entryOf, pageName } from './entry.ts';
import { folderSource } from './file-source.ts';
import { PageFiles } from './files.ts';
import { ViteSource } from './vite-source.ts';

export class PageBuilds {
  readonly spec: GameSpec;
  /** Undefined without Vite, and empty for a dev server that is running already. */
  private readonly viteConfig: string | undefined;
  private fromFolder: PageFiles | undefined;
  private fromVite: Promise<PageFiles> | undefined;

  /** `given` is for a dev server that is running already. */
  constructor(spec: GameSpec, given?: PageFiles) {
    this.spec = spec;
    this.fromVite = given && Promise.resolve(given);
    this.viteConfig = given ? '' : configFor(spec);
    // So that a page that cannot be served is refused at once.
    if (this.viteConfig === undefined) this.inFolder();
  }

  /** The game's name, which its recordings carry. */
  get name(): string {
    const real = realpathSync.native(this.spec.path);
    return this.viteConfig !== undefined && statSync(real).isDirectory()
      ? basename(real)
      : pageName(entryOf(real));
  }

  /** Today's code, or the files as that recording had them: one of format version 1 never had Vite's. */
  async filesFor(header?: Header): Promise<PageFiles> {
    const { viteConfig } = this;
    if (viteConfig === undefined || !rulesOf(header?.formatVersion).storesWholeEvents) {
      return this.inFolder();
    }
    this.fromVite ??= this.withVite(viteConfig);
    return this.fromVite;
  }

  async close(): Promise<void> {
    if (!this.viteConfig) return;
    const started = this.fromVite;
    this.fromVite = undefined;
    await (await started?.catch(() => undefined))?.source.close?.();
  }

  private inFolder(): PageFiles {
    this.fromFolder ??= new PageFiles(folderSource(this.spec), this.spec.watch);
    return this.fromFolder;
  }

  private async withVite(config: string): Promise<PageFiles> {
    const { path, watch } = this.spec;
    const entry = statSync(path).isFile() ? realpathSync.native(path) : undefined;
    const vite = await startVite(config, this.spec.overlay);
    return new PageFiles(new ViteSource(vite, { entry, owned: true }), watch);
  }
}

/** A page that needs no compiler plays without Vite where that is not installed. */
function configFor({ path, root }: GameSpec): string | undefined {
  const real = realpathSync.native(path);
  const config = viteConfigIn(root ?? (statSync(real).isFile() ? dirname(real) : real));
  if (!config || vitePathFor(config)) return config && realpathSync.native(config);
  const html = statSync(real).isFile() ? real : join(real, 'index.html');
  return existsSync(html) && !/\.(tsx?|jsx)["']/.test(readText(html)) ? undefined : config;
}
