import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type MagicString from 'magic-string';
import type { Position } from './parse.ts';

/** What one pass has made of the code. `map` is undefined if it has changed nothing. */
export type Edited = { code: string; map(): string | undefined };

export function editedOf(text: MagicString): Edited {
  return {
    code: text.toString(),
    map: () => text.generateMap({ source: 'script', hires: 'boundary' }).toString(),
  };
}

export type PositionMapper = (position: Position) => Position;

/** Leads back through passes that keep every line. A hook counts as the code that it goes before. */
export function mapBackThrough(passes: readonly Edited[]): PositionMapper {
  const maps = passes.flatMap(({ map }) => map() ?? []).map((map) => new TraceMap(map));
  const back = (at: Position, map: TraceMap): Position => {
    const { column } = originalPositionFor(map, { ...at, bias: LEAST_UPPER_BOUND });
    return { line: at.line, column: column ?? originalPositionFor(map, at).column ?? 0 };
  };
  return (position) => maps.reduceRight(back, position);
}
