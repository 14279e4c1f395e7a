import { printable } from '../format/text.ts';
import { button, element, icon } from './dom.ts';

export type Notice = {
  tone: 'good' | 'warning' | 'bad';
  title: string;
  detail?: string;
  /** Buttons by label. */
  actions?: Record<string, () => void>;
  /** It goes away by itself. */
  brief?: boolean;
};

const BRIEF_MS = 4000;

/** Messages over the foot of the stage, at most one on each topic. */
export class Notices {
  readonly element = element('div', { class: 'notices', role: 'status' });
  private readonly cards = new Map<string, HTMLElement>();

  show(topic: string, { tone, title, detail, actions = {}, brief }: Notice): void {
    const text = element(
      'div',
      { class: 'text' },
      element('strong', {}, printable(title)),
      ...(detail?.split('\n', 8) ?? []).map((line) => element('p', {}, printable(line, 1000))),
    );
    const buttons = Object.entries(actions).map(([label, act]) =>
      button(label, { class: 'outlined' }, act),
    );
    const card = element(
      'div',
      { class: `notice ${topic} ${tone}` },
      icon(tone === 'good' ? 'good' : 'warning'),
      text,
      buttons.length > 0 && element('div', { class: 'actions' }, ...buttons),
      button('Dismiss', { icon: 'close', class: 'dismiss' }, () => card.remove()),
    );
    this.hide(topic);
    this.cards.set(topic, card);
    this.element.append(card);
    // On a small stage only the newest may fit.
    this.element.scrollTop = this.element.scrollHeight;
    if (brief) setTimeout(() => card.remove(), BRIEF_MS);
  }

  hide(topic: string): void {
    this.cards.get(topic)?.remove();
  }

  clear(): void {
    this.element.replaceChildren();
  }
}
