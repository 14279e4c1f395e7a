import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, RetickError } from '../../format/errors.ts';
import { printable, show } from '../../format/text.ts';
import { isPlainObject } from '../../format/values.ts';
import { plainPath } from '../../lua/sources.ts';
import { withFile } from '../files/file-errors.ts';
import { shownPath } from '../files/paths.ts';
import { readText, readUtf8 } from '../files/read.ts';

const SETTINGS_FILE = 'retick.json';
const SETTINGS = ['name', 'version', 'ticksPerSecond', 'screen', 'sounds', 'compat'];
const MAX_ENTRIES = 50_000;
const MAX_BYTES = 64 * 1024 * 1024;

// A comment, a long or a short string, a name, or any other character.
const TOKEN =
  /--(?:\[(=*)\[[\s\S]*?(?:\]\1\]|$)|[^\n\r]*)|\[(=*)\[[\s\S]*?(?:\]\2\]|$)|"[^"]*"?|'[^']*'?|\w+|\S/g;
const LOADER = /^(?:require|dofile|loadfile)$/;
const PLAIN_STRING = /^["']([^\\]*)["']$/;

/**
 * The files that a game can load, by their paths from its folder. These are the ones that it names,
 * so that its neighbours stay out of the bundle, or all of them if it works out a name as it runs.
 */
export function luaFilesOf(root: string, entry: string): string[] {
  const found = new Set([entry]);
  for (const file of found) {
    const paths = pathsNamedIn(readText(join(root, file)));
    if (!paths) return [...new Set([entry, ...everyLuaFile(root, file)])];
    for (const path of paths.map(plainPath)) if (isFileIn(root, path)) found.add(path);
  }
  return [...found];
}

/** Undefined if the text alone does not tell. */
function pathsNamedIn(source: string): string[] | undefined {
  // Large files are mostly data, which loads nothing.
  if (!/require|dofile|loadfile|package/.test(source)) return [];
  // With its escaped quotes blanked, a string ends at the next quote, however many escapes it has.
  const blanked = source.replace(/\\["'\\]/g, '\\_');
  const tokens = (blanked.match(TOKEN) ?? []).filter((each) => !each.startsWith('--'));
  const paths: string[] = [];
  for (const [index, token] of tokens.entries()) {
    // `package.path` moves the search, and `_G["require"]` or code in a string hides a call.
    const isPackage = token === 'package' && tokens[index + 2] !== 'loaded';
    const isHidden =
      /^["'[]/.test(token) && /\b(?:require|dofile|loadfile)\s*["'([\]\\]/.test(token);
    if (isPackage || isHidden) return undefined;
    if (!LOADER.test(token)) continue;
    const bracketed = tokens[index + 1] === '(' && tokens[index + 3] === ')';
    const name = PLAIN_STRING.exec(tokens[index + (bracketed ? 2 : 1)] ?? '')?.[1];
    if (name === undefined) return undefined;
    const stem = name.replaceAll('.', '/');
    paths.push(...(token === 'require' ? [`${stem}.lua`, `${stem}/init.lua`] : [name]));
  }
  return paths;
}

/** Letter case counts on every file system, so that a game finds the same files on all of them. */
function isFileIn(root: string, path: string): boolean {
  let at = root;
  for (const part of path.split('/')) {
    if (!statSync(at).isDirectory() || !readdirSync(at).includes(part)) return false;
    at = join(at, part);
    if (!existsSync(at)) return false;
  }
  return statSync(at).isFile();
}

function everyLuaFile(root: string, cause: string): string[] {
  const files: string[] = [];
  let entries = 0;
  let bytes = 0;
  const visit = (folder: string, ancestors: string[]): void => {
    const real = realpathSync.native(join(root, folder));
    if (ancestors.includes(real)) return;
    for (const name of withFile('list', real, () => readdirSync(real)).sort()) {
      if (name.startsWith('.') || name === 'node_modules') continue;
      const stats = existsSync(join(real, name)) ? statSync(join(real, name)) : undefined;
      if (stats?.isDirectory()) visit(`${folder}${name}/`, [...ancestors, real]);
      else if (stats?.isFile() && /\.lua$/i.test(name)) {
        files.push(folder + name);
        bytes += stats.size;
      }
      if (++entries <= MAX_ENTRIES && bytes <= MAX_BYTES) continue;
      throw new RetickError(
        'limit',
        `${shownPath(join(root, cause))} may load any Lua file in its game's folder, which holds ` +
          'over 50,000 files or 64 MiB of Lua. Give the game a folder of its own.',
        { limit: 'luaFolder' },
      );
    }
  };
  visit('', []);
  return files;
}

/** What a Lua game has in place of a JavaScript game's fields. */
export function luaSettingsIn(root: string): { file?: string; settings: object } {
  // In any letter case, since some file systems would find it so and others would not.
  const file = withFile('list', root, () => readdirSync(root)).find(
    (name) => name.toLowerCase() === SETTINGS_FILE,
  );
  if (!file) return { settings: {} };
  const path = join(root, file);
  const refuse = (problem: string): never => {
    throw new RetickError('syntax', `${shownPath(path)} ${problem}.`, { path });
  };
  const text = readUtf8(path, shownPath(path));
  let settings: unknown;
  try {
    settings = JSON.parse(text);
  } catch (error) {
    refuse(`is not JSON: ${printable(messageOf(error))}`);
  }
  if (!isPlainObject(settings)) return refuse('must hold an object');
  const unknown = Object.keys(settings).find((key) => !SETTINGS.includes(key));
  if (unknown !== undefined) refuse(`has ${show(unknown)}, but may have ${SETTINGS.join(', ')}`);
  return { file, settings };
}
