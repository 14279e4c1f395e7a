// Canvas 2D: what is drawn goes into a check, and what is measured is journaled.

import { digestText } from '../../state/digest.ts';
import { CONTEXTS_2D, PAINTS_2D } from '../paint/calls.ts';
import { channelFor } from '../runtime/channel.ts';
import { drawing } from '../runtime/draw-hash.ts';
import { journalCalls, journalValue } from '../runtime/journaled.ts';
import {
  type Anything,
  eachMember,
  patchConstructor,
  patchGetter,
  patchMethods,
  patchSetter,
  type Table,
  words,
} from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { inGame } from '../runtime/tasks.ts';

const PATHS =
  'moveTo lineTo arc arcTo rect roundRect ellipse bezierCurveTo quadraticCurveTo closePath';
const STATE = `beginPath clip save restore reset translate rotate scale transform setTransform
  resetTransform setLineDash createLinearGradient createRadialGradient createConicGradient
  createPattern`;
const NUMBERS = `globalAlpha lineWidth miterLimit lineDashOffset shadowBlur shadowOffsetX
  shadowOffsetY`;
const STYLES = `${NUMBERS} fillStyle strokeStyle globalCompositeOperation lineCap lineJoin font
  textAlign textBaseline shadowColor`;
const METRICS = words(`width actualBoundingBoxLeft actualBoundingBoxRight actualBoundingBoxAscent
  actualBoundingBoxDescent fontBoundingBoxAscent fontBoundingBoxDescent`);
/** Few games read these, so they are stored only then. */
const BASELINES = words(
  'alphabeticBaseline hangingBaseline ideographicBaseline emHeightAscent emHeightDescent',
);
/** Text is measured in this many parts of a pixel. */
const PARTS = 64;

/** As the game last wrote it, since browsers give it back in different spellings. */
const fonts = new WeakMap<object, string>();

/** `hashed` picks what counts of the arguments. `paints` calls are left out while nobody looks. */
export function checkCalls(
  table: Table,
  paints: boolean,
  hashed?: (args: Anything[]) => unknown[],
): void {
  eachMember(table, (holder, key) => {
    const native = holder[key];
    if (!native) return;
    const [word] = digestText(key);
    // Not by patchMethod: a game makes thousands of these calls a frame.
    holder[key] = function checked(this: unknown, ...args: unknown[]): unknown {
      if (!inGame()) return native.apply(this, args);
      drawing.add(key, word, hashed ? hashed(args) : args);
      if (!paints || runtime.painting) return native.apply(this, args);
      // An image that cannot be drawn must still throw.
      return key === 'drawImage' ? native.call(this, args[0], 0, 0, 0, 0) : undefined;
    };
  });
}

export function installCanvas(): void {
  checkCalls({ [CONTEXTS_2D]: PAINTS_2D }, true);
  checkCalls({ [CONTEXTS_2D]: 'putImageData' }, true, ([image, ...rest]) => [image?.data, ...rest]);
  checkCalls(
    {
      [CONTEXTS_2D]: `${STATE} ${PATHS}`,
      Path2D: `${PATHS} addPath`,
      CanvasGradient: 'addColorStop',
    },
    false,
  );
  eachMember({ [CONTEXTS_2D]: STYLES }, (holder, key) => {
    const [word] = digestText(key);
    patchSetter(holder, key, (context, value, native) => {
      drawing.add(key, word, [value]);
      if (key === 'font') fonts.set(context, String(value));
      native(value);
    });
  });
  // Some browsers keep these in single precision, so the game reads back no more than that.
  eachMember({ [CONTEXTS_2D]: NUMBERS }, (holder, key) => {
    patchGetter(holder, key, (_context, native) => Number(Math.fround(native()).toPrecision(7)));
  });
  patchConstructor('Path2D', (args, native) => {
    drawing.add('Path2D', 0, args);
    return native(...args);
  });
  journalCalls('layout', { [CONTEXTS_2D]: 'isPointInPath isPointInStroke' });
  const channel = channelFor('layout', 'measureText');
  patchMethods({ [CONTEXTS_2D]: 'measureText' }, (context, [text], native) => {
    const question = `${fonts.get(context) ?? ''} ${text}`;
    const real = runtime.session.live && native(text);
    const parts = channel.read(() => partsOf(real), question) ?? [];
    const fields = METRICS.map((name, i) => [name, { value: Number(parts[i]) / PARTS }]);
    const rare = BASELINES.map((name) => [
      name,
      { get: () => journalValue('layout', name, () => real[name]) },
    ]);
    return Object.create(TextMetrics.prototype, Object.fromEntries([...fields, ...rare]));
  });
}

function partsOf(metrics: Anything): number[] {
  return METRICS.map((name) => Math.round(metrics[name] * PARTS) || 0);
}
