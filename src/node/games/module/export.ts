import { mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { RetickError } from '../../../format/errors.ts';
import { readHeader } from '../../../format/header.ts';
import { show } from '../../../format/text.ts';
import type { Bundle } from '../../build/bundle.ts';
import { bundleFor, loadOutsideBrowser } from '../../build/load-bundle.ts';
import { bundleOf, type GameDriver } from '../../driver/driver.ts';
import { filesToSpare } from '../../driver/game-files.ts';
import { writeAtomically } from '../../files/atomic-write.ts';
import { checkDestination } from '../../files/destination.ts';
import { readInput, withFile } from '../../files/read.ts';
import { fileWithin, typeOf } from '../../http/file-reply.ts';
import { openRecording } from '../../serve/open-recording.ts';
import { gamePage } from './site.ts';

export type ExportOptions = {
  /** The recording's path with `.html` for its extension, unless given. */
  output?: string;
  force?: boolean;
  /** Files and folders that the game loads by names which it works out as it runs. */
  include?: string[];
  local?: unknown;
};

type Exported = { file: string; bytes: number; assets: string[] };

// Whatever the game tries, the browser lets no request leave the page.
const OFFLINE = `<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'">`;
const FILE_NAME = /^.{1,300}\.\w+($|[?#])/;
// As base64 they must fit in one string, in any browser.
const MAX_EMBEDDED_BYTES = 256 * 1024 * 1024;

/** Writes one HTML file that holds the player, the game, its files and the recording. */
export async function exportPage(
  game: GameDriver,
  file: string | undefined,
  { output, force, include = [], local }: ExportOptions,
  say: (message: string) => void,
): Promise<Exported> {
  const { path, ...recording } = await openRecording(game, file, say);
  const bundle = bundleFor(await bundleOf(game), readHeader(recording.bytes));
  const target = output ?? `${path.replace(/\.retick$/i, '')}.html`;
  const found = new Map([
    ...(await namedFiles(bundle)),
    ...(await soundFiles(bundle, say)),
    ...(await includedFiles(bundle, include)),
  ]);
  const inputs = [path, ...found.values(), ...(await filesToSpare(game, target))];
  checkDestination({ output: target, force }, inputs);
  const sizes = [...found.values()].map((each) => statSync(each).size);
  if (sizes.reduce((sum, size) => sum + size, recording.bytes.length) > MAX_EMBEDDED_BYTES) {
    throw new RetickError('limit', 'An exported page may hold at most 256 MiB of files.', {
      limit: 'exportBytes',
    });
  }
  const assets = [...found].map(([name, real]): [string, string, Uint8Array] => [
    name,
    typeOf(name),
    readInput(real),
  ]);
  const html = gamePage(bundle, { recording, local, assets }, OFFLINE);
  withFile('write', target, () => {
    mkdirSync(dirname(target), { recursive: true });
    writeAtomically(target, html);
  });
  return { file: target, bytes: Buffer.byteLength(html), assets: [...found.keys()].sort() };
}

type Asset = [name: string, realPath: string];

/** The file that the game would get for this URL if it were served. */
async function assetAt({ root, publicFolder = root }: Bundle, url: string): Promise<Asset[]> {
  const site = 'http://game/';
  if (!URL.canParse(url, site)) return [];
  const { href, pathname } = new URL(url, site);
  const real =
    href.startsWith(site) &&
    ((await fileWithin(publicFolder, pathname)) ?? (await fileWithin(root, pathname)));
  return real ? [[decodeURIComponent(pathname.slice(1)), real]] : [];
}

/** Files that a string in the code names, but for the code's own. */
async function namedFiles(bundle: Bundle): Promise<Asset[]> {
  const urls = new Set<string>();
  const note = (text: unknown): void => {
    if (typeof text === 'string' && FILE_NAME.test(text)) urls.add(text);
  };
  simple(parse(bundle.code, { ecmaVersion: 'latest' }), {
    Literal: ({ value }) => note(value),
    TemplateElement: ({ value }) => note(value.cooked),
  });
  const assets = await Promise.all([...urls].map((url) => assetAt(bundle, url)));
  return assets.flat().filter(([name]) => !/\.([cm]?[jt]sx?|lua|retick|html)$/i.test(name));
}

async function soundFiles(bundle: Bundle, say: (message: string) => void): Promise<Asset[]> {
  // A game whose module code needs a browser keeps only the sounds that its code names.
  const game = await loadOutsideBrowser(bundle).catch(() => undefined);
  const assets: Asset[] = [];
  for (const [name, { url }] of Object.entries(game?.sounds ?? {})) {
    if (url === undefined || url.startsWith('data:')) continue;
    // In Node, `import.meta.url` is the game's file.
    const local = url.startsWith('file:') ? fromRoot(bundle, new URL(url)) : url;
    const found = await assetAt(bundle, local);
    assets.push(...found);
    if (found.length > 0) continue;
    say(
      `Warning: the sound ${show(name)} will be silent: ${show(url)} is not in the game's folder.`,
    );
  }
  return assets;
}

async function includedFiles(bundle: Bundle, paths: readonly string[]): Promise<Asset[]> {
  const assets: Asset[] = [];
  for (const path of paths) {
    const real = withFile('include', path, () => realpathSync(path));
    const inside = statSync(real).isDirectory() ? readdirSync(real, { recursive: true }) : [''];
    const urls = inside.map((name) => fromRoot(bundle, pathToFileURL(join(real, String(name)))));
    const found = (await Promise.all(urls.map((url) => assetAt(bundle, url)))).flat();
    if (found.length === 0) {
      const rule = "Only files in the game's folder that are not hidden can be included";
      throw new RetickError('file', `${rule}, and ${path} has none.`, { path });
    }
    assets.push(...found);
  }
  return assets;
}

/** A file's URL from the game's folder. One that lies outside is left whole, and is not found. */
function fromRoot({ root }: Bundle, file: URL): string {
  const base = pathToFileURL(join(root, '/')).href;
  return file.href.startsWith(base) ? `./${file.href.slice(base.length)}` : file.href;
}
