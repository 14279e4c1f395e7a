import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { RetickError } from '../../../format/errors.ts';
import { show } from '../../../format/text.ts';
import type { Bundle } from '../../build/bundle.ts';
import { loadOutsideBrowser } from '../../build/load-bundle.ts';
import { filesAt } from '../../files/paths.ts';
import { fileWithin } from '../../http/file-reply.ts';

type Asset = [name: string, realPath: string];

const FILE_NAME = /^.{1,300}\.\w+($|[?#])/;

/** The files that a game loads as it runs: the real path of each by its URL's path. */
export async function assetsOf(
  bundle: Bundle,
  include: readonly string[],
  say: (message: string) => void,
): Promise<Map<string, string>> {
  return new Map([
    ...(await namedFiles(bundle)),
    ...(await soundFiles(bundle, say)),
    ...(await includedFiles(bundle, include)),
  ]);
}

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
    const urls = filesAt(path).map((file) => fromRoot(bundle, pathToFileURL(file)));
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
