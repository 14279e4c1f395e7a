// WebKit has no driver but classic WebDriver, which is a few requests of JSON.
import { once } from 'node:events';
import { request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { RetickError } from '../../format/errors.ts';
import { type BrowserDriver, type LaunchOptions, VIEWPORT } from './browser.ts';
import { startDisplay } from './display.ts';
import { isSafari } from './engines.ts';
import { hasExited, type Processes } from './processes.ts';

const LOOPBACK = '127.0.0.1';
const START_MS = 120_000;

/** Sends a command of the session: by POST if it has a body. */
type Session = <Value>(command: string, body?: object) => Promise<Value>;

export async function driveWebKit(
  path: string,
  processes: Processes,
  options: LaunchOptions,
): Promise<BrowserDriver> {
  const send = await startSession(path, processes, options);
  await send('window/rect', VIEWPORT);
  return {
    open: (url) => send('url', { url }),
    // WebDriver sizes only the window around it.
    setViewport: (size) => send('window/rect', size),
    screenshot: async () => Buffer.from(await send<string>('screenshot'), 'base64'),
    evaluate: (expression) =>
      send('execute/async', { script: `${expression}.then(arguments[0]);`, args: [] }),
  };
}

export async function startSession(
  path: string,
  processes: Processes,
  { env }: LaunchOptions,
): Promise<Session> {
  const inSafari = isSafari('webkit');
  const port = await freePort();
  const args = inSafari ? ['--port', `${port}`] : [`--port=${port}`, `--host=${LOOPBACK}`];
  const driver = await processes.start(path, args, {
    stdio: 'ignore',
    env: processes.environment({ ...(inSafari ? {} : await gtkEnvironment(processes)), ...env }),
  });
  const signal = AbortSignal.timeout(START_MS);
  while (!(await call(port, '/status', undefined, signal).catch(() => undefined))) {
    if (hasExited(driver)) throw new Error('it ended at once.');
    await sleep(20, undefined, { signal });
  }
  const capabilities = { alwaysMatch: { timeouts: { script: null } } };
  const { sessionId } = await call<{ sessionId: string }>(
    port,
    '/session',
    { capabilities },
    signal,
  );
  return (command, body) => call(port, `/session/${sessionId}/${command}`, body);
}

/** WebKitGTK cannot run without a display. */
async function gtkEnvironment(processes: Processes): Promise<Record<string, string>> {
  const display = await startDisplay(processes);
  if (!display && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    const advice = 'Install a virtual one with "apt install xvfb" or the like.';
    throw new RetickError('browser', `webkit needs a display. ${advice}`, { engine: 'webkit' });
  }
  const { folder } = processes;
  return { ...display, XDG_CACHE_HOME: folder, XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Not `fetch`, which gives up on an answer after five minutes. */
async function call<Value>(
  port: number,
  path: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Value> {
  const method = body ? 'POST' : 'GET';
  const sent = request({ host: LOOPBACK, port, path, method, signal, agent: false });
  const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
  const { value } = (await json(response)) as { value: Value & { error: string; message: string } };
  if (response.statusCode !== 200) throw new Error(value.message || value.error);
  return value;
}
