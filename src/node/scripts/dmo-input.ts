import type { DmoCommand } from '../../format/dmo/types.ts';
import type { InputEvent } from '../../sources/input.ts';
import { modifiersOf, namedKey } from './virtual-keys.ts';

const PIXELS_PER_NOTCH = 100;
/** A double-click is one more press of its button. */
const DOM_BUTTONS = new Map([
  [1, 0],
  [2, 0],
  [3, 1],
  [-1, 2],
  [-2, 2],
]);

/** Turns the commands of one demo, in order, into the events that a browser would have given. */
export class DmoInput {
  private x = 0;
  private y = 0;
  private readonly held = new Set<number>();

  /** The event, or for a command that has none, what to call it among those skipped. */
  translate(command: DmoCommand): InputEvent | string {
    const { x, y } = this;
    switch (command.op) {
      case 'mousePosition':
      case 'mouseDelta':
        this.x = command.x as number;
        this.y = command.y as number;
        return { type: 'pointermove', x: this.x, y: this.y, button: 0 };
      case 'mouseButton': {
        const button = DOM_BUTTONS.get(command.button);
        if (button === undefined) return 'mouseButton of an unknown button';
        const type = command.down ? 'pointerdown' : 'pointerup';
        return { type, x, y, button, ...modifiersOf(this.held) };
      }
      case 'mouseWheel':
        // A notch away from the player is positive here, and negative in the DOM.
        return { type: 'wheel', x, y, deltaX: 0, deltaY: 0 - command.delta * PIXELS_PER_NOTCH };
      case 'keyDown':
      case 'keyUp':
        return this.keyEvent(command.op === 'keyDown', command.key);
      case 'keyChar': {
        // Windows reports Enter and Backspace as characters too. Their keyDown stands for them.
        const text = String.fromCharCode(command.char);
        return /\p{Cc}/u.test(text) ? 'keyChar of a control character' : { type: 'text', text };
      }
      case 'keyText':
        return command.text === '' ? 'empty keyText' : { type: 'text', text: command.text };
      case 'activate':
        // The release of a key goes to whichever window has the focus by then.
        if (!command.active) this.held.clear();
        return { type: command.active ? 'focus' : 'blur' };
      default:
        return command.op;
    }
  }

  private keyEvent(down: boolean, virtualKey: number): InputEvent {
    const named = namedKey(virtualKey);
    const repeat = down && named && this.held.has(virtualKey);
    if (down) this.held.add(virtualKey);
    else this.held.delete(virtualKey);
    const modifiers = modifiersOf(this.held);
    const names = named
      ? { code: named.code, key: (modifiers.shift && named.shifted) || named.key }
      : { code: 'Unidentified', key: 'Unidentified', keyCode: virtualKey };
    return { type: down ? 'keydown' : 'keyup', ...names, ...modifiers, ...(repeat && { repeat }) };
  }
}
