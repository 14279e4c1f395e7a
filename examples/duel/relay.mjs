// Serves the game, passes packets between its peers, and saves each peer's recording.
import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { WebSocketServer } from 'ws';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const { values: flags } = parseArgs({
  options: { port: { type: 'string', default: '0' }, seconds: { type: 'string', default: '60' } },
});
const { outputFiles } = await build({
  entryPoints: [pathOf('client.ts')],
  bundle: true,
  format: 'esm',
  write: false,
});
const files = new Map([
  ['/', ['text/html', readFileSync(pathOf('index.html'))]],
  ['/client.js', ['text/javascript', outputFiles[0].text]],
]);

class Match {
  start = {
    seed: randomInt(2 ** 32),
    startTime: Date.now(),
    lastTick: Math.ceil(flags.seconds * 60),
  };
  isStopped = false;
  #sockets = new Map();
  #nextId = 0;
  #recordings = new Map();
  /** The two peers whose hashes differed first. */
  #desynced;

  add(socket) {
    const id = this.#nextId++;
    this.#sockets.set(id, socket);
    this.#tell(id, { type: 'welcome', id, ...this.start });
    this.#tellPeers();
    socket.on('message', (data, isBinary) => {
      if (isBinary) return this.#save(id, data);
      const { type, to, packet, peer, tick } = JSON.parse(data);
      if (type === 'packet') return this.#tell(to, { type, from: id, packet });
      this.#desynced ??= [id, peer];
      this.#stop(`The hashes differ at tick ${tick}.`);
      this.#diagnose();
    });
    socket.on('close', () => {
      this.#sockets.delete(id);
      this.#tellPeers();
      if (id < 2) this.#stop('A player has left. Reload for a new match.');
    });
  }

  #tell(id, message) {
    this.#sockets.get(id)?.send(JSON.stringify(message));
  }

  #tellPeers() {
    const ids = [...this.#sockets.keys()];
    for (const id of ids) this.#tell(id, { type: 'peers', ids: ids.filter((each) => each !== id) });
  }

  #stop(text) {
    this.isStopped = true;
    for (const id of this.#sockets.keys()) this.#tell(id, { type: 'stop', text });
  }

  #report(text) {
    console.log(text);
    for (const id of this.#sockets.keys()) this.#tell(id, { type: 'report', text });
  }

  #save(id, bytes) {
    const name = `duel-${this.start.seed}-${id}.retick`;
    writeFileSync(name, bytes);
    this.#recordings.set(id, name);
    this.#report(`Saved ${name}`);
    this.#diagnose();
  }

  /** Once, when both files have come. */
  #diagnose() {
    if (!this.#desynced?.every((id) => this.#recordings.has(id))) return;
    const names = this.#desynced.map((id) => this.#recordings.get(id));
    this.#recordings.clear();
    const args = [pathOf('../../dist/cli/main.js'), 'diagnose', pathOf('game.ts'), ...names];
    execFile(process.execPath, args, (_error, stdout, stderr) => this.#report(stdout || stderr));
  }
}

const server = createServer((request, response) => {
  const [type, body] = files.get(request.url.split('?')[0]) ?? [];
  response.writeHead(body ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(body);
});
const ownOrigin = () => `http://127.0.0.1:${server.address().port}`;

let match;
const verifyClient = ({ origin }) => origin === ownOrigin();
new WebSocketServer({ server, verifyClient }).on('connection', (socket) => {
  if (!match || match.isStopped) match = new Match();
  match.add(socket);
});
server.listen(Number(flags.port), '127.0.0.1', () => {
  console.log(`Open ${ownOrigin()}/ in two windows, side by side. A third one watches.`);
});
