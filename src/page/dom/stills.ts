// A page cannot run backwards, but it can show what it looked like. A still holds a tick's canvases
// and texts, and is shown by putting those in the page. So it lasts only while all else is the same.

import { interceptAll } from '../paint/intercept.ts';
import { shadowRootOf } from './nodes.ts';
import { isPlaceholder } from './offscreen.ts';

type Still<Facts> = { facts: Facts; canvases: HTMLCanvasElement[]; texts: string[]; bytes: number };

/** The parts of the page that a still replaces, and a description of the rest. */
type Survey = { canvases: HTMLCanvasElement[]; texts: Text[]; rest: string };

/** These show something that their attributes do not tell. */
const UNTOLD =
  'iframe,frame,object,embed,video,audio[controls],marquee,[popover],animate,animateMotion,animateTransform,set';
const UNSHOWN = 'script,style,noscript';
const LIVE_PROPERTIES = [
  'scrollLeft',
  'scrollTop',
  'value',
  'checked',
  'indeterminate',
  'selected',
  'complete',
];

/** The stills of a page's last ticks, the present one included. `Facts` is what else a tick had. */
export class Stills<Facts> {
  private readonly maxBytes: number;
  private readonly observers = new Set<MutationObserver>();
  private stills: Still<Facts>[] = [];
  private survey: Survey | undefined;
  /** How many ticks before the present the one on show is. */
  private back = 0;

  /** Must be made before anything observes the document. */
  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
    interceptAll({ MutationObserver: 'observe' }, (each) => void this.observers.add(each));
    interceptAll({ MutationObserver: 'disconnect' }, (each) => void this.observers.delete(each));
  }

  /** How many ticks back it can go. */
  get reach(): number {
    return Math.max(0, this.stills.length - 1);
  }

  /** Those of the still on show, unless the page shows itself. */
  get shown(): Facts | undefined {
    return this.back > 0 ? this.stills.at(-1 - this.back)?.facts : undefined;
  }

  /** Either this or `forget` must follow each tick. */
  take(facts: Facts): void {
    const survey = surveyPage();
    if (survey?.rest !== this.survey?.rest) this.forget();
    this.survey = survey;
    if (!survey) return;
    const texts = survey.texts.map(({ data }) => data);
    const bytes =
      sum(survey.canvases.map(({ width, height }) => 4 * width * height)) +
      sum(texts.map(({ length }) => 2 * length));
    this.stills.push({ facts, canvases: survey.canvases.map(copyOf), texts, bytes });
    while (sum(this.stills.map((still) => still.bytes)) > this.maxBytes) {
      release(this.stills.shift());
    }
  }

  forget(): void {
    for (const still of this.stills) release(still);
    this.stills = [];
    this.survey = undefined;
  }

  /** Goes back as far as it can. With 0 or less the page is as it was, and may run on. */
  show(ticksBack: number): void {
    const back = Math.max(0, Math.min(ticksBack, this.reach));
    if (back === this.back || !this.survey) return;
    const [before, after] = [this.back, back].map((each) => this.canvasesAt(each));
    for (const [i, canvas] of before.entries()) canvas.replaceWith(after[i]);
    const { texts } = this.stills[this.reach - back];
    for (const [i, text] of this.survey.texts.entries()) {
      if (text.data !== texts[i]) text.data = texts[i];
    }
    this.back = back;
    // Neither the game nor its checks may notice, and a canvas must not make its entrance again.
    for (const observer of this.observers) observer.takeRecords();
    for (const animation of document.getAnimations()) animation.cancel();
  }

  private canvasesAt(back: number): HTMLCanvasElement[] {
    return (back > 0 ? this.stills[this.reach - back] : this.survey)?.canvases ?? [];
  }
}

/** Undefined for a page of which no still can be taken. */
function surveyPage(): Survey | undefined {
  if (document.getAnimations().length > 0) return undefined;
  const survey: Survey = { canvases: [], texts: [], rest: '' };
  const rest: unknown[] = [document.fonts.size, document.fonts.status];
  const visit = (element: Element): boolean => {
    if (element.matches(UNTOLD) || shadowRootOf(element) || isPlaceholder(element)) return false;
    rest.push(
      element.localName,
      element === document.activeElement,
      Array.from(element.attributes, ({ name, value }) => [name, value]),
      // Of a custom element, they would run the game's own getters.
      element.localName.includes('-') || LIVE_PROPERTIES.map((key) => Reflect.get(element, key)),
    );
    if (element instanceof HTMLCanvasElement) survey.canvases.push(element);
    if (element instanceof HTMLCanvasElement || element.matches(UNSHOWN)) return true;
    for (const node of element.childNodes) {
      if (node instanceof Element && !visit(node)) return false;
      if (node instanceof Text) rest.push(survey.texts.push(node));
    }
    rest.push('end');
    return true;
  };
  if (!visit(document.documentElement)) return undefined;
  for (const { disabled, cssRules } of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    rest.push(disabled || Array.from(cssRules, ({ cssText }) => cssText));
  }
  return { ...survey, rest: JSON.stringify(rest) };
}

function copyOf(canvas: HTMLCanvasElement): HTMLCanvasElement {
  const copy = canvas.cloneNode() as HTMLCanvasElement;
  if (canvas.width > 0 && canvas.height > 0) copy.getContext('2d')?.drawImage(canvas, 0, 0);
  return copy;
}

/** Frees its pixels now, which the garbage collector is slow to do. */
function release(still: Still<unknown> | undefined): void {
  for (const canvas of still?.canvases ?? []) canvas.width = 0;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
