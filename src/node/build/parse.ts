import { type Program, parse } from 'acorn';

/** Lines count from 1, and columns from 0. */
export type Position = { line: number; column: number };

/** Unless `sourceType` is given, the code is read as a module, or failing that as a script. */
export function parseProgram(
  code: string,
  sourceType?: 'module' | 'script',
  withLocations = false,
): Program {
  const parseAs = (type: 'module' | 'script'): Program =>
    parse(code, {
      ecmaVersion: 'latest',
      sourceType: type,
      preserveParens: true,
      locations: withLocations,
      ranges: withLocations,
      // CommonJS files and event handlers may return.
      allowReturnOutsideFunction: true,
    });
  if (sourceType) return parseAs(sourceType);
  try {
    return parseAs('module');
  } catch {
    return parseAs('script');
  }
}
