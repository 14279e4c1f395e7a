import type { InputEvent } from './input.ts';

type Screen = { width: number; height: number };

export type DomInput = {
  /** Sends the pointer moves that are waiting, and any change of a gamepad. Call before a step. */
  poll(): void;
  /** For a caller that cannot say when it steps. */
  pollEachFrame(): void;
  detach(): void;
};

const PIXELS_PER_LINE = 16;
const GAMEPAD_STEPS = 128;
// These would scroll the page under the game, or open Firefox's quick find.
const PAGE_KEYS = /^(Arrow|Page|( |Home|End|\/|')$)/;
const MODIFIER_KEYS = /^(Shift|Control|Alt|Meta)$/;

const rounded = (value: number): number => Math.round(value) || 0;

/** Turns DOM events into inputs. All rounding happens here, before the game or the file sees them. */
export function listenForInput(
  canvas: HTMLCanvasElement,
  screen: Screen | undefined,
  deliver: (event: InputEvent) => void,
): DomInput {
  const listening = new AbortController();
  const { signal } = listening;
  const window = canvas.ownerDocument.defaultView as Window;
  const moves = new Map<number, InputEvent>();
  const fingers: (number | undefined)[] = [];
  const lastSeen = new Map<number, PointerEvent>();
  /** For each `code`, its `key`. */
  const keysDown = new Map<string, string>();
  const isApple = /^(Mac|iP)/.test(window.navigator.platform);
  const pads = new Map<number, string>();

  const sendMoves = (): void => {
    for (const move of moves.values()) deliver(move);
    moves.clear();
  };
  const send = (event: InputEvent): void => {
    sendMoves();
    deliver(event);
  };
  const pointer = (type: 'pointermove' | 'pointerdown' | 'pointerup', event: PointerEvent) => {
    // A cancelled pointer comes with no position.
    const seen = (event.type === 'pointercancel' && lastSeen.get(event.pointerId)) || event;
    if (type === 'pointerup') lastSeen.delete(event.pointerId);
    else lastSeen.set(event.pointerId, event);
    const input = { type, ...positionOf(seen, canvas, screen), button: Math.max(0, event.button) };
    if (type !== 'pointermove') Object.assign(input, modifiersOf(event));
    if (!event.pointerType || event.pointerType === 'mouse') return input;
    let pointerId = fingers.indexOf(event.pointerId);
    if (pointerId < 0) pointerId = [...fingers, undefined].indexOf(undefined);
    if (type !== 'pointermove') {
      fingers[pointerId] = type === 'pointerdown' ? event.pointerId : undefined;
    }
    return { ...input, pointerType: event.pointerType, pointerId };
  };
  const onCanvas = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => canvas.addEventListener(type, listener, { signal, passive: false });

  onCanvas('pointerdown', (event) => {
    // Capture makes the release arrive even if it happens off the canvas.
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    send(pointer('pointerdown', event));
  });
  onCanvas('pointermove', (event) => {
    // A second mouse button comes as a move that names it.
    const changed = event.isTrusted && event.button >= 0;
    const held = event.buttons & ([1, 4, 2][event.button] ?? 1 << event.button);
    if (changed) send(pointer(held ? 'pointerdown' : 'pointerup', event));
    else moves.set(event.pointerId, pointer('pointermove', event));
  });
  onCanvas('pointerup', (event) => send(pointer('pointerup', event)));
  onCanvas('pointercancel', (event) => send(pointer('pointerup', event)));
  onCanvas('contextmenu', (event) => event.preventDefault());
  onCanvas('wheel', (event) => {
    event.preventDefault();
    const scale = [1, PIXELS_PER_LINE, canvas.clientHeight][event.deltaMode];
    const [deltaX, deltaY] = [rounded(event.deltaX * scale), rounded(event.deltaY * scale)];
    send({ type: 'wheel', ...positionOf(event, canvas, screen), deltaX, deltaY });
  });

  // While Command is held, macOS sends no keyup for any but a modifier. A key that is still down
  // comes back with its next repeat.
  const letGo = new Set<string>();
  const letGoOfKeys = (): void => {
    for (const [code, key] of keysDown) {
      if (MODIFIER_KEYS.test(key)) continue;
      keysDown.delete(code);
      letGo.add(code);
      send({ type: 'keyup', code, key });
    }
  };
  const onKey = (event: KeyboardEvent): void => {
    const type = event.type as 'keydown' | 'keyup';
    const { code, key } = event;
    const forControl = isForControl(event);
    // The game gets the release of a key that it saw pressed, wherever the focus has gone.
    const owed = type === 'keyup' && keysDown.delete(code);
    if (forControl && !owed) return;
    const isRepeat = !letGo.delete(code) && event.repeat;
    if (type === 'keydown') keysDown.set(code, key);
    else if (key === 'Meta' && isApple) letGoOfKeys();
    const shortcut = event.ctrlKey || event.altKey || event.metaKey;
    if (PAGE_KEYS.test(key) && !forControl && !shortcut) event.preventDefault();
    if (!isRepeat) send({ type, code, key, ...modifiersOf(event) });
    // AltGr arrives as Control and Alt together.
    const typing = !event.metaKey && (!event.ctrlKey || event.altKey) && !event.isComposing;
    if (type === 'keydown' && typing && [...key].length === 1) send({ type: 'text', text: key });
  };
  window.addEventListener('keydown', onKey, { signal });
  window.addEventListener('keyup', onKey, { signal });
  window.addEventListener('focus', () => send({ type: 'focus' }), { signal });
  window.addEventListener('blur', () => send({ type: 'blur' }), { signal });
  window.addEventListener('pagehide', () => send({ type: 'close' }), { signal });
  const { touchAction } = canvas.style;
  canvas.style.touchAction = 'none';

  const poll = (): void => {
    sendMoves();
    const present = gamepadsOf(window);
    for (let index = 0; index < Math.max(present.length, pads.size); index++) {
      const state = gamepadState(index, present[index]);
      const text = state.connected ? JSON.stringify(state) : '';
      if (text !== (pads.get(index) ?? '')) deliver(state);
      pads.set(index, text);
    }
  };
  const pollEachFrame = (): void => {
    if (signal.aborted) return;
    poll();
    window.requestAnimationFrame(pollEachFrame);
  };
  return {
    poll,
    pollEachFrame,
    detach() {
      listening.abort();
      canvas.style.touchAction = touchAction;
    },
  };
}

/** In the game's screen units, wherever the canvas is and however it is scaled. */
function positionOf(
  event: MouseEvent,
  canvas: HTMLCanvasElement,
  { width, height }: Screen = canvas,
): { x: number; y: number } {
  const box = pictureBox(canvas);
  return {
    x: rounded(((event.clientX - box.left) * width) / (box.width || width)),
    y: rounded(((event.clientY - box.top) * height) / (box.height || height)),
  };
}

/** Where the picture is: inside any border and padding, and any bars that `object-fit` adds. */
function pictureBox(canvas: HTMLCanvasElement): Screen & { left: number; top: number } {
  const outer = canvas.getBoundingClientRect();
  const style = getComputedStyle(canvas);
  const zoom = outer.width / canvas.offsetWidth || 1;
  const [left, right, top, bottom] = (['Left', 'Right', 'Top', 'Bottom'] as const).map((side) => {
    const edges = [style[`border${side}Width`], style[`padding${side}`]];
    return zoom * edges.reduce((sum, edge) => sum + (Number.parseFloat(edge) || 0), 0);
  });
  const room = { width: outer.width - left - right, height: outer.height - top - bottom };
  const fit = Math.min(room.width / canvas.width, room.height / canvas.height);
  const { width, height } =
    style.objectFit === 'contain'
      ? { width: fit * canvas.width, height: fit * canvas.height }
      : room;
  return {
    left: outer.left + left + (room.width - width) / 2,
    top: outer.top + top + (room.height - height) / 2,
    width,
    height,
  };
}

function modifiersOf({ shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent | MouseEvent): object {
  const all = { shift: shiftKey, control: ctrlKey, alt: altKey, meta: metaKey };
  return Object.fromEntries(Object.entries(all).filter(([, held]) => held));
}

/** Keys typed into the page's own fields, or that press its buttons, are not for the game. */
function isForControl(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0] as Partial<HTMLElement>;
  if (target.isContentEditable || target.matches?.('input, textarea, select')) return true;
  return ['Enter', 'Space'].includes(event.code) && Boolean(target.matches?.('button, a[href]'));
}

function gamepadsOf({ navigator }: Window): (Gamepad | null)[] {
  try {
    return navigator.getGamepads();
  } catch {
    // An embedding page may forbid them, and an insecure one may lack them.
    return [];
  }
}

function gamepadState(
  index: number,
  pad: Gamepad | null | undefined,
): InputEvent & { type: 'gamepad' } {
  // A stick at rest trembles in its last bits, which would fill the file.
  const coarse = (value: number): number => rounded(value * GAMEPAD_STEPS) / GAMEPAD_STEPS;
  return {
    type: 'gamepad',
    index,
    connected: Boolean(pad?.connected),
    buttons: pad?.buttons.map((button) => coarse(button.value)) ?? [],
    axes: pad?.axes.map(coarse) ?? [],
  };
}
