import { BLANK_IMAGE, KEPT_HEADER, servedPathOf } from '../../../page/runtime/outside-files.ts';
import {
  destinationOf,
  type Exchange,
  NOT_FOUND,
  plain,
  type Reply,
  redirect,
} from '../../http/exchange.ts';
import { bytesReply } from '../../http/file-reply.ts';
import type { Rewriter, Rewriting } from './rewriter.ts';

/** What a page may load from any site. It may fetch only what the site allows it to. */
const EMBEDDED = /^(script|style|image|font|audio|video|track|audioworklet|paintworklet)$/;

/** Answers a request for another site's file. */
export async function outsideReply(
  exchange: Exchange,
  address: string,
  rewriter: Rewriter,
  rewriting: Rewriting,
): Promise<Reply> {
  const { request, response } = exchange;
  const destination = destinationOf(exchange);
  // As a document it would have this origin.
  const isAllowed = EMBEDDED.test(destination) || destination === 'empty';
  if (!isAllowed || !URL.canParse(address) || !/^(GET|HEAD)$/.test(String(request.method))) {
    return NOT_FOUND;
  }
  const url = new URL(address);
  const found = await rewriting.outside.fileAt(url, request.headers['user-agent']);
  const file = destination !== 'empty' || found?.isPublic ? found : undefined;
  if (!file) return rewriting.replaying ? missing(destination) : redirect(exchange, url.href);
  const { type, body: bytes, movedTo } = file;
  if (movedTo) {
    const path = servedPathOf(new URL(movedTo), undefined);
    return path ? redirect(exchange, path) : NOT_FOUND;
  }
  response.setHeader(KEPT_HEADER, '1');
  const asFile = { path: exchange.url.pathname, type, bytes, url };
  return (
    rewriter.reply(exchange, asFile, { ...rewriting, injected: undefined }) ??
    bytesReply(exchange, type, bytes)
  );
}

function missing(destination: string): Reply {
  if (destination !== 'image') return plain(404, "It is not in retick's cache.");
  return { type: 'image/gif', body: Buffer.from(BLANK_IMAGE.split(',')[1], 'base64') };
}
