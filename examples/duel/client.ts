import { record } from 'retick';
import game, { Button } from './game.ts';
import { type Packet, ROLLBACK_TICKS, Session } from './session.ts';

type Welcome = { type: 'welcome'; id: number; seed: number; startTime: number; lastTick: number };
type FromRelay =
  | Welcome
  | { type: 'peers'; ids: number[] }
  | { type: 'packet'; from: number; packet: Packet }
  | { type: 'stop' | 'report'; text: string };

const TICK_MS = 1000 / 60;
const ROLES = ['You are blue', 'You are orange'];
const KEYS: Record<string, number | undefined> = {
  ArrowLeft: Button.left,
  ArrowRight: Button.right,
  ArrowUp: Button.thrust,
  Space: Button.fire,
};

const element = <Type extends HTMLElement>(id: string): Type => document.getElementById(id) as Type;
const socket = new WebSocket(`ws://${location.host}`);
let session: Session;
let buttons = 0;
let stopReason: string | undefined;

for (const type of ['keydown', 'keyup'] as const) {
  addEventListener(type, (event) => {
    const button = KEYS[event.code];
    if (!button) return;
    event.preventDefault();
    buttons = type === 'keydown' ? buttons | button : buttons & ~button;
  });
}
addEventListener('blur', () => {
  buttons = 0;
});

socket.onclose = () => {
  stopReason ??= 'The relay has ended.';
};
socket.onmessage = ({ data }) => {
  const message: FromRelay = JSON.parse(data);
  if (message.type === 'welcome') void play(message);
  else if (message.type === 'peers') session.peers = message.ids;
  else if (message.type === 'packet') session.receive(message.from, message.packet);
  else if (message.type === 'stop') stopReason ??= message.text;
  else element('report').append(`${message.text}\n`);
};

/** The sliders spoil what this tab sends. Uneven lag also reorders it. */
function send(to: number, packet: Packet): void {
  const [lag, loss] = ['lag', 'loss'].map((id) => element<HTMLInputElement>(id).valueAsNumber);
  if (Math.random() * 100 < loss) return;
  const text = JSON.stringify({ type: 'packet', to, packet });
  setTimeout(() => socket.send(text), lag * (0.75 + Math.random() / 2));
}

async function play({ id, seed, startTime, lastTick }: Welcome): Promise<void> {
  const local = { fault: new URLSearchParams(location.search).has('fault') };
  const options = { seed, startTime, local, rollback: ROLLBACK_TICKS };
  session = new Session({
    id,
    lastTick,
    send,
    record: (from) => record(game, { ...options, from }),
  });
  element('role').textContent = ROLES[id] ?? 'You are watching';
  let dueAt = performance.now();
  while (!stopReason) {
    if (id > 0 || session.peers.length > 0) await session.advance(buttons);
    if (session.desync) {
      socket.send(JSON.stringify({ type: 'desync', ...session.desync }));
      stopReason = `The hashes differ at tick ${session.desync.tick}.`;
    }
    if (session.isOver) await handIn();
    session.run?.draw(element<HTMLCanvasElement>('arena'));
    element('status').textContent = statusText();
    dueAt = Math.max(dueAt + TICK_MS, performance.now() - ROLLBACK_TICKS * TICK_MS);
    await new Promise((resolve) => setTimeout(resolve, dueAt - performance.now()));
  }
  await handIn();
  if (session.desync || !session.isOver) element('status').textContent = stopReason;
}

async function handIn(): Promise<void> {
  const file = !session.run?.done && (await session.finish());
  if (file) socket.send(file);
}

function statusText(): string {
  const { run, rollbacks, isOver } = session;
  if (!run) return 'Waiting. Open this address in a second window.';
  const place = isOver ? `Ended on hash ${run.hash()}` : `Tick ${run.tick}`;
  return `${place}, after ${rollbacks} ${rollbacks === 1 ? 'rollback' : 'rollbacks'}.`;
}
