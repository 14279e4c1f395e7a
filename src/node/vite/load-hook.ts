import type { LoadHook } from 'node:module';
import { exposeClasses } from '../build/expose-classes.ts';
import { lowerExponent } from '../build/lower-exponent.ts';

export function lowerInstalled(code: string, path: string): string {
  if (!/[\\/]node_modules[\\/].*\.[cm]?js$/.test(path)) return code;
  const lowered = lowerExponent(code).code;
  return exposeClasses(lowered)?.code ?? lowered;
}

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  if (loaded.format !== 'module' || !loaded.source) return loaded;
  return {
    ...loaded,
    source: lowerInstalled(Buffer.from(loaded.source as string).toString(), url),
  };
};
