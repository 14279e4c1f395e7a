import { SCREEN } from '../../examples/garden/layout.ts';

/** About the mean width of a bold letter, as a part of its size. */
const LETTER_WIDTH = 0.55;
const ANCHORS = { left: 0, center: 0.5, right: 1 };

/** A canvas that paints nothing, and adds each text to `texts`. Its measures are in screen units. */
function notingCanvas(cssWidth, texts) {
  const saved = [];
  const gradient = () => ({ addColorStop() {} });
  const size = () => Number(/([\d.]+)px/.exec(known.font)[1]);
  const widthOf = (text) => text.length * size() * LETTER_WIDTH;
  const known = {
    globalAlpha: 1,
    save: () => saved.push(known.globalAlpha),
    restore: () => Object.assign(known, { globalAlpha: saved.pop() }),
    createLinearGradient: gradient,
    createRadialGradient: gradient,
    measureText: (text) => ({ width: widthOf(text) }),
    fillText(text, x, _, room = Infinity) {
      const width = Math.min(room, widthOf(text));
      const left = x - width * ANCHORS[known.textAlign];
      texts.push({ text, size: size(), left, right: left + width, opacity: known.globalAlpha });
    },
  };
  const context = new Proxy(known, { get: (_, key) => known[key] ?? (() => {}) });
  return {
    ...SCREEN,
    getContext: () => context,
    getBoundingClientRect: () => ({ width: cssWidth }),
    ownerDocument: { createElement: () => notingCanvas(cssWidth, []) },
  };
}

/** The texts that the garden draws on a canvas of this many CSS pixels across. */
export function lettering(run, cssWidth = SCREEN.width) {
  const texts = [];
  run.draw(notingCanvas(cssWidth, texts));
  return texts;
}
