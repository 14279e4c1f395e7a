import type { LoadHook } from 'node:module';
import { lowerExponent } from '../build/lower-exponent.ts';

export function lowerInstalled(code: string, path: string): string {
  return /[\\/]node_modules[\\/].*\.[cm]?js$/.test(path) ? lowerExponent(code).code : code;
}

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  if (loaded.format !== 'module' || !loaded.source) return loaded;
  return {
    ...loaded,
    source: lowerInstalled(Buffer.from(loaded.source as string).toString(), url),
  };
};
