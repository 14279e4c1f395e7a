import { element } from './dom.ts';
import type { Size } from './replay.ts';

/** Shows one screen as large as fits. It is scaled and not resized, so a game never notices. */
export class Stage {
  readonly element = element('div', { class: 'stage' });
  private shown: { screen: HTMLElement; size: Size } | undefined;

  constructor() {
    new ResizeObserver(() => this.fit()).observe(this.element);
  }

  /** A screen that stays unseen until it is shown, so that a failed load leaves the old one. */
  addScreen(): HTMLElement {
    const screen = element('div', { class: 'screen' });
    this.element.prepend(screen);
    return screen;
  }

  show(screen: HTMLElement, size: Size, blank = false): void {
    this.shown?.screen.remove();
    this.shown = { screen, size };
    screen.classList.add('shown');
    this.element.classList.toggle('blank', blank);
    this.resize(size);
  }

  /** For a page whose window was resized while it was recorded. */
  resize(size: Size): void {
    if (!this.shown) return;
    this.shown.size = size;
    const { screen } = this.shown;
    screen.style.width = `${size.width}px`;
    screen.style.height = `${size.height}px`;
    this.fit();
  }

  private fit(): void {
    if (!this.shown) return;
    const { screen, size } = this.shown;
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.min(clientWidth / size.width, clientHeight / size.height);
    screen.style.setProperty('--scale', String(scale));
  }
}
