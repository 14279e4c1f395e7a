import type { Class } from 'acorn';
import { simple } from 'acorn-walk';
import MagicString from 'magic-string';
import { PRIVATE_READER, SOURCE_NAME } from '../../state/code.ts';
import { parseProgram } from './parse.ts';

type ExposeOptions = {
  sourceType?: 'module' | 'script';
  /** The name of the code in the source map. */
  source?: string;
  /** For code that a minifier will see. */
  keepsNames?: boolean;
};

/**
 * Gives each class with #private fields a static method that reads them, for the hash. The class
 * works as before, and every line keeps its number. Undefined if the code needs no change.
 */
export function exposeClasses(
  code: string,
  { sourceType, source = 'source.js', keepsNames }: ExposeOptions = {},
): { code: string; map: string } | undefined {
  if (!/\bclass\b/.test(code) || !(keepsNames || /\.#[A-Za-z_$]/.test(code))) return undefined;
  const text = new MagicString(code);
  const expose = ({ id, body }: Class): void => {
    const fields = body.body.flatMap((member) =>
      member.type === 'PropertyDefinition' &&
      !member.static &&
      member.key.type === 'PrivateIdentifier'
        ? `#${member.key.name}`
        : [],
    );
    const values = fields.map((field) => `"${field}":o.${field}`);
    const reader = `;static ${PRIVATE_READER}(o){if(${fields[0]} in o)return{${values}}}`;
    if (fields.length > 0) text.appendLeft(body.end - 1, reader);
    if (keepsNames && id) {
      text.appendLeft(body.end - 1, `;static ${SOURCE_NAME}(){return"${id.name}"}`);
    }
  };
  simple(parseProgram(code, sourceType), { ClassDeclaration: expose, ClassExpression: expose });
  if (!text.hasChanged()) return undefined;
  const map = text.generateMap({ source, hires: 'boundary', includeContent: true });
  return { code: text.toString(), map: map.toString() };
}
