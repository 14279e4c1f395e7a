import type { AnyNode, Program } from 'acorn';
import MagicString from 'magic-string';
import { MODULE_GLOBAL } from '../../portable/hooks.ts';
import { BUILD, type Build } from '../../run/game.ts';
import { parseProgram } from '../lower-exponent.ts';
import type { Role } from './games.ts';

/** The start of the name of a module that is evaluated just before one of a game's. */
export const OPENER = 'virtual:retick-open/';

const BUILD_KEY = `Symbol.for(${JSON.stringify(BUILD.description)})`;
const DEFAULT_EXPORT = '__retickDefault';

export function openerSource(id: string): string {
  return report(id.slice(OPENER.length), true);
}

function report(name: string, isOpen: boolean): string {
  return `globalThis.${MODULE_GLOBAL}?.(${JSON.stringify(name)}, ${isOpen});`;
}

function buildSource(files: Build['files']): string {
  return JSON.stringify({ files, lowered: true } satisfies Build);
}

/**
 * Has a module import retick first, so that no library takes a native function at load. A game's
 * module also gets portable math while it and its imports are evaluated, as under the command.
 */
export function markModule(
  code: string,
  id: string,
  role: Role | undefined,
  canImportRetick: boolean,
): { code: string; map: string } | undefined {
  const program = parseProgram(code);
  if (!program.body.some(({ type }) => /^(Import|Export)/.test(type))) return undefined;
  const text = new MagicString(code);
  const opening = [
    canImportRetick ? 'import "retick";' : '',
    role ? `import "${OPENER}${role.name}";` : '',
    `globalThis[${BUILD_KEY}] ??= ${buildSource({})};`,
  ];
  text.appendLeft(program.body[0].start, opening.join(''));
  if (role) text.append(`\n;${report(role.name, false)}`);
  if (role?.files) text.append(attachBuild(program, text, buildSource(role.files)));
  const map = text.generateMap({ source: id, hires: 'boundary', includeContent: true });
  return { code: text.toString(), map: map.toString() };
}

/** Enumerable, so that a game that is spread into another object keeps its fingerprints. */
function attachBuild(program: Program, text: MagicString, build: string): string {
  const game = nameOfDefault(program, text);
  // A module that is itself the game cannot be given a property.
  if (!game) return `globalThis[${BUILD_KEY}] = ${build};`;
  const property = `{ value: ${build}, enumerable: true, configurable: true }`;
  const attach = `Reflect.defineProperty(${game}, ${BUILD_KEY}, ${property})`;
  return `if (typeof ${game}?.update === "function" && !${attach}) globalThis[${BUILD_KEY}] = ${build};`;
}

/** Gives the default export a local name if it has none. */
function nameOfDefault({ body }: Program, text: MagicString): string | undefined {
  const nameOf = (node: AnyNode): string => text.original.slice(node.start, node.end);
  for (const statement of body) {
    if (statement.type === 'ExportDefaultDeclaration') {
      const { declaration } = statement;
      if (declaration.type.endsWith('Declaration')) {
        return 'id' in declaration && declaration.id ? declaration.id.name : 'undefined';
      }
      text.appendLeft(declaration.start, `${DEFAULT_EXPORT} = `).append(`var ${DEFAULT_EXPORT};`);
      return DEFAULT_EXPORT;
    }
    if (statement.type !== 'ExportNamedDeclaration') continue;
    const local = statement.specifiers.find((each) => nameOf(each.exported) === 'default')?.local;
    if (!local) continue;
    if (!statement.source) return nameOf(local);
    text.append(
      `import { ${nameOf(local)} as ${DEFAULT_EXPORT} } from ${nameOf(statement.source)};`,
    );
    return DEFAULT_EXPORT;
  }
  return undefined;
}
