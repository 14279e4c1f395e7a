import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { checkLimit } from '../../format/limits.ts';

export type Exchange = { url: URL; request: IncomingMessage; response: ServerResponse };
export type Reply = { type: string; body: string | Uint8Array | Readable; status?: number };

export const HTML = 'text/html; charset=utf-8';
export const NOT_FOUND = plain(404, 'Not found.');

export function plain(status: number, body: string): Reply {
  return { status, type: 'text/plain; charset=utf-8', body };
}

export function scriptReply(body: string): Reply {
  return { type: 'text/javascript; charset=utf-8', body };
}

export function redirect({ response }: Exchange, path: string): Reply {
  response.setHeader('Location', path);
  return plain(303, '');
}

/** What a request is for, such as `document`, `iframe` or `script`. */
export function destinationOf({ request: { headers } }: Exchange): string {
  return String(
    headers['sec-fetch-dest'] ?? (headers.accept?.includes('text/html') ? 'document' : ''),
  );
}

export async function readBody({ request }: Exchange): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of request) {
    size += part.length;
    checkLimit('totalBytes', size);
    parts.push(part);
  }
  return Buffer.concat(parts);
}
