// What every tab asks of the server that sent its page, be that retick's own or a dev server.

import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { deserializeError, type ErrorData } from '../../format/error-data.ts';
import { LIMITS } from '../../format/limits.ts';
import { formatLocation, type Locate } from '../../format/source-location.ts';
import { decodeValue } from '../../format/values.ts';
import { ROUTES } from '../../upload/protocol.ts';
import { type Exchange, plain, type Reply, readBody } from '../http/exchange.ts';
import type { UploadReceiver } from './upload-receiver.ts';

export class TabRoutes {
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 2 * LIMITS.chunkBytes,
  });
  private readonly uploads: UploadReceiver;

  constructor(uploads: UploadReceiver) {
    this.uploads = uploads;
  }

  /** False for a socket that is not retick's. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, onGone: () => void): boolean {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://tab');
    if (pathname !== ROUTES.upload) return false;
    this.sockets.handleUpgrade(request, socket, head, (tab) =>
      this.uploads.connect(searchParams.get('tab') ?? '', tab, onGone),
    );
    return true;
  }

  async handle(exchange: Exchange, locate: Locate): Promise<Reply | undefined> {
    const { pathname, searchParams } = exchange.url;
    if (pathname === ROUTES.upload) {
      const { tab, index } = Object.fromEntries(searchParams);
      this.uploads.receiveBeacon(tab, Number(index), await readBody(exchange));
      return plain(204, '');
    }
    if (pathname !== ROUTES.locate) return undefined;
    const error = decodeValue(await readBody(exchange)) as ErrorData;
    const fields = { ...error.fields, isTraced: searchParams.has('traced') };
    const at = locate(deserializeError({ ...error, fields }));
    return plain(200, at ? formatLocation(at) : '');
  }

  close(): void {
    for (const tab of this.sockets.clients) tab.terminate();
  }
}
