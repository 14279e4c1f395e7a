import type { AnyNode, Program } from 'acorn';
import MagicString from 'magic-string';
import { MODULE_GLOBAL } from '../../portable/hooks.ts';
import { BUILD, type Build } from '../../run/game.ts';
import { parseProgram } from '../build/parse.ts';
import type { Role } from './games.ts';

/** The start of the name of a module that is evaluated just before one of a game's. */
export const OPENER = 'virtual:retick-open/';

const BUILD_KEY = `Symbol.for(${JSON.stringify(BUILD.description)})`;
const GIVEN_NAME = '__retickExport';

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

/**
 * Enumerable, so that a game that is spread into another object keeps its fingerprints. A frozen
 * game, or a module that is itself the game, takes no property, so its `update` gets it.
 */
function attachBuild(program: Program, text: MagicString, build: string): string {
  const exported = localName('default', program, text);
  const game = exported ?? `Object.freeze({ update: ${localName('update', program, text)} })`;
  const property = `{ value: ${build}, enumerable: true, configurable: true }`;
  const attach = `(holder) => Reflect.defineProperty(holder, ${BUILD_KEY}, ${property})`;
  return `((game) => typeof game?.update === "function" && [game, game.update].some(${attach}))(${game});`;
}

/** What an export is called inside its module. One that has no name there is given one. */
function localName(exported: string, { body }: Program, text: MagicString): string | undefined {
  const nameOf = (node: AnyNode): string => text.original.slice(node.start, node.end);
  for (const statement of body) {
    if (statement.type === 'ExportDefaultDeclaration' && exported === 'default') {
      const { declaration } = statement;
      if (declaration.type.endsWith('Declaration')) return declaredNames(declaration)[0];
      text.appendLeft(declaration.start, `${GIVEN_NAME} = `).append(`var ${GIVEN_NAME};`);
      return GIVEN_NAME;
    }
    if (statement.type !== 'ExportNamedDeclaration') continue;
    const { declaration, specifiers, source } = statement;
    if (declaration && declaredNames(declaration).includes(exported)) return exported;
    const local = specifiers.find((each) => nameOf(each.exported) === exported)?.local;
    if (!local) continue;
    if (!source) return nameOf(local);
    text.append(`import { ${nameOf(local)} as ${GIVEN_NAME} } from ${nameOf(source)};`);
    return GIVEN_NAME;
  }
  return undefined;
}

function declaredNames(node: AnyNode): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(declaredNames);
  return 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}
