// Makes one function of esbuild's output, and gives each module back what bundling took from it:
// its own `import.meta`, and sloppy mode for CommonJS. No edit moves the game's code, so esbuild's
// source map stays true.
import type { Metafile } from 'esbuild';

/** The variable that the entry assigns the game to. */
export const GAME = '__retickGame';
/** Stands for `import.meta`. Its digits become the number of the module that it is in. */
export const META = '__retickImportMeta0000';

const MARK_LINE = /^__retickStrict\(\);$/m;
/** As the entry's first import, it lands just after the CommonJS modules, which esbuild puts first. */
export const MARK_IMPORT = 'import "data:text/javascript,__retickStrict()";';

/** The source of a `BundledGame`. The first line of `output` must be blank. */
export function wrapBundle(output: string, inputs: Metafile['inputs']): string {
  const { code, declarations } = numberMetas(output, inputs);
  const hasCommonJs = Object.entries(inputs).some(
    ([path, { format }]) => format === 'cjs' && !path.startsWith('provided:'),
  );
  const own = `let ${GAME}; ${declarations}`;
  // Nothing inside a strict function can be sloppy, so beside CommonJS the ES modules get a function
  // of their own. Diagnosis knows it by its parameter.
  const strictFunction = 'await (async function (__retick) { "use strict";';
  const body = hasCommonJs
    ? `${own}${code.replace(MARK_LINE, strictFunction)}})(__retick);`
    : `"use strict"; ${own}${code.replace(MARK_LINE, '')}`;
  return `(async function (__retick) { ${body} return ${GAME}; })`;
}

function numberMetas(
  output: string,
  inputs: Metafile['inputs'],
): { code: string; declarations: string } {
  const names = new Map<string, string>();
  let module = '';
  // esbuild heads each module's code with a comment that holds its path.
  const code = output.replace(new RegExp(`^// (.+)$|${META}`, 'gm'), (found, heading?: string) => {
    if (heading !== undefined) {
      if (Object.hasOwn(inputs, heading)) module = heading;
      return found;
    }
    const name = names.get(module) ?? META.slice(0, -4) + String(names.size).padStart(4, '0');
    names.set(module, name);
    return name;
  });
  const metas = [...names].map(([path, name]) => {
    const url = `./${path.split('/').map(encodeURIComponent).join('/')}`;
    return `const ${name} = __retick.importMeta(${JSON.stringify(url)});`;
  });
  return { code, declarations: metas.join(' ') };
}
