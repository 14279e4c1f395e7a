import { channelFor } from '../runtime/channel.ts';
import { patchMethods } from '../runtime/patch.ts';

/** Sticks and triggers are rounded to this many steps before the game sees them. */
const STEPS = 1024;
const MAX_PADS = 16;
const MAX_CONTROLS = 64;

export function installGamepads(): void {
  patchMethods({ Navigator: 'getGamepads webkitGetGamepads' }, (_self, _args, native) => {
    let real: (Gamepad | null)[] = [];
    const [count] =
      channelFor('input', 'gamepads').read(() => {
        real = [...native()];
        return [real.length];
      }) ?? [];
    const length = Math.min(Number(count) || 0, MAX_PADS);
    return Array.from({ length }, (_, index) => padAt(index, real[index]));
  });
}

const changes: { state: string; at: number }[] = [];

function padAt(index: number, real: Gamepad | null): object | null {
  const read = (part: string, ask: (pad: Gamepad) => unknown[]): unknown[] => {
    const channel = channelFor('input', `gamepad${index}.${part}`, []);
    return channel.read(() => (real ? ask(real) : []))?.slice(0, MAX_CONTROLS) ?? [];
  };
  const [id, mapping] = read('id', (pad) => [pad.id, pad.mapping]);
  if (id === undefined) return null;
  const axes = read('axes', (pad) => pad.axes.map(steps)).map((axis) => Number(axis) / STEPS);
  const codes = read('buttons', (pad) => pad.buttons.map(buttonCode)).map(Number);
  const buttons = codes.map((code) => ({
    pressed: (code & 1) !== 0,
    touched: (code & 2) !== 0,
    value: (code >> 2) / STEPS,
  }));
  const state = `${axes} ${codes}`;
  if (changes[index]?.state !== state) changes[index] = { state, at: performance.now() };
  const timestamp = changes[index].at;
  return { id, index, mapping, connected: true, timestamp, axes, buttons, vibrationActuator: null };
}

function steps(value: number): number {
  return Math.round(value * STEPS) || 0;
}

function buttonCode({ pressed, touched, value }: GamepadButton): number {
  return (steps(value) << 2) | (touched ? 2 : 0) | (pressed ? 1 : 0);
}
