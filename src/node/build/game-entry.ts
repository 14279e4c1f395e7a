import { basename, dirname, extname } from 'node:path';
import { luaFilesOf, luaSettingsIn } from './lua-folder.ts';

export function isLua(path: string): boolean {
  return extname(path).toLowerCase() === '.lua';
}

/** Source text that stands beside the game's file and binds the game, or its module, to `game`. */
export function entrySource(path: string): string {
  if (isLua(path)) return luaEntrySource(path);
  return `import * as game from ${JSON.stringify(`./${basename(path)}`)};`;
}

function luaEntrySource(path: string): string {
  const [root, entry] = [dirname(path), basename(path)];
  const quote = JSON.stringify;
  const files = luaFilesOf(root, entry);
  const { file, settings } = luaSettingsIn(root);
  const options = quote({ name: basename(path, extname(path)), ...settings, entry });
  // As bytes, since a Lua string may be in any encoding. An import is also fingerprinted.
  const imports = [...files, ...(file ? [file] : [])].map(
    (name, index) => `import file${index} from ${quote(`./${name}`)} with { type: 'bytes' };`,
  );
  const fields = files.map((name, index) => `${quote(name)}: file${index}`);
  return [
    "import { luaGame } from 'retick/lua';",
    ...imports,
    `const game = luaGame({ ...JSON.parse(${quote(options)}), files: { ${fields.join(', ')} } });`,
  ].join('\n');
}
