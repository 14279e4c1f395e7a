import { createHash } from 'node:crypto';

/** The name under which a store keeps these exact bytes. */
export function contentHash(contents: Uint8Array | string): string {
  return createHash('sha256').update(contents).digest('hex').slice(0, 32);
}

export function isContentHash(text: string): boolean {
  return /^[\da-f]{32}$/.test(text);
}
