import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';

const SEGMENT_BYTES = 4096;

/** One direction of a link. All connections share it, a segment at a time. */
function throttle(bitsPerSecond) {
  let freeAt = 0;
  return async function* (source) {
    for await (const chunk of source) {
      for (let start = 0; start < chunk.length; start += SEGMENT_BYTES) {
        const segment = chunk.subarray(start, start + SEGMENT_BYTES);
        freeAt = Math.max(freeAt, performance.now()) + (segment.length * 8000) / bitsPerSecond;
        await delay(Math.max(0, freeAt - performance.now()));
        yield segment;
      }
    }
  };
}

/** A proxy to a loopback port that is as slow as a link of this speed. */
export async function slowLink(port, bitsPerSecond) {
  const [up, down] = [throttle(bitsPerSecond), throttle(bitsPerSecond)];
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    pipeline(near, up, far, () => far.destroy());
    pipeline(far, down, near, () => near.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
