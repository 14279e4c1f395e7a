import { messageOf } from '../format/errors.ts';
import { button, element, setText, textInput, tickText } from './dom.ts';
import { PinnedValue } from './pinned-value.ts';
import type { Transport } from './transport.ts';
import { answerText } from './value-history.ts';

const COLORS = ['#7dd3fc', '#f9a8d4', '#c4b5fd', '#fdba74', '#bef264'];
const MAX_ANSWER = 4000;

/** Evaluates expressions, and keeps the ones that are pinned in view. */
export class WatchList {
  readonly element: HTMLElement;
  private readonly transport: Transport;
  private readonly pinned = new Map<string, PinnedValue>();
  private readonly list = element('ul', { class: 'pins-list' });
  private readonly answer = element('output', { class: 'answer' });
  private readonly input = textInput('Expression', 'Evaluate at this tick');
  private evaluations = 0;

  constructor(transport: Transport) {
    this.transport = transport;
    const { input } = this;
    const pin = button('Pin this expression', { icon: 'pin' }, () => {
      this.pin(input.value.trim(), input.value.trim());
      this.clear();
    });
    const form = element('form', {}, input, pin);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      void this.evaluate(input.value.trim());
    });
    this.element = element(
      'section',
      { class: 'watch' },
      form,
      element('div', {}, this.answer, this.list),
    );
  }

  get plotted(): PinnedValue[] {
    return [...this.pinned.values()].filter(({ isPlotted }) => isPlotted);
  }

  pin(label: string, expression: string): void {
    const { pinned } = this;
    if (expression === '' || pinned.has(expression)) return;
    const used = Array.from(pinned.values(), ({ color }) => color);
    const color =
      COLORS.find((each) => !used.includes(each)) ?? COLORS[pinned.size % COLORS.length];
    const value = new PinnedValue(this.transport, { label, expression, color }, () => {
      value.close();
      pinned.delete(expression);
    });
    pinned.set(expression, value);
    this.list.prepend(value.element);
  }

  update(): void {
    for (const value of this.pinned.values()) value.update(this.transport.tick);
  }

  close(): void {
    this.clear();
    for (const value of this.pinned.values()) value.close();
  }

  private clear(): void {
    this.evaluations++;
    this.input.value = '';
    setText(this.answer, '');
  }

  private async evaluate(expression: string): Promise<void> {
    if (expression === '') return this.clear();
    const evaluation = ++this.evaluations;
    const { replay, tick } = this.transport;
    const say = (text: string): void => {
      if (evaluation === this.evaluations) setText(this.answer, text);
    };
    say('Replaying to find out…');
    try {
      for await (const { answers, done, tick: reached } of replay.ask({
        kind: 'at',
        expression,
        from: 0,
        to: tick,
      })) {
        if (evaluation !== this.evaluations) return;
        if (answers.length > 0) say(`At ${tickText(tick)}: ${answerText(answers[0], MAX_ANSWER)}`);
        else if (done) say(`The replay ends at ${tickText(reached)}, before this one.`);
      }
    } catch (error) {
      say(messageOf(error));
    }
  }
}
