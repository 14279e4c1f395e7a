import type { SourceLocation } from '../format/source-location.ts';

/**
 * The same for two crashes of one kind.
 * Numbers are left out of the message, since they tell only of the moment.
 */
export function crashKey({ at, message = '' }: { at?: SourceLocation; message?: string }): string {
  return `${at?.file}:${at?.line} ${message.replace(/-?\d+(\.\d+)?(e[+-]?\d+)?/g, '0')}`;
}
