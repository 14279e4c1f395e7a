import { printable } from '../format/text.ts';
import { element, setText } from './dom.ts';
import { Notices } from './notices.ts';
import { Stage } from './stage.ts';

/** What playing and watching have in common: a heading, tools, the stage and its notices. */
export class Layout {
  readonly stage = new Stage();
  readonly notices = new Notices();
  readonly tools = element('div', { class: 'tools' });
  readonly main = element(
    'main',
    {},
    element('div', { class: 'view' }, this.stage.element, this.notices.element),
  );
  readonly element: HTMLElement;
  private readonly title = element('h1', {}, 'retick');
  private readonly subtitle = element('p');

  constructor() {
    const heading = element('div', { class: 'heading' }, this.title, this.subtitle);
    const header = element('header', {}, heading, this.tools);
    this.element = element('div', { class: 'app' }, header, this.main);

    document.body.append(this.element);
  }

  setTitle(title: string, subtitle: string): void {
    setText(this.title, printable(title, 80));
    setText(this.subtitle, printable(subtitle));
    document.title = `${this.title.textContent} · retick`;
  }
}
