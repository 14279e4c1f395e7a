import { natively } from '../sources/deterministic-globals.ts';
import { ICONS, type IconName } from './icons.ts';

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number>;

/** Strings become text nodes, so nothing from a recording can turn into markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  setAttributes(made, attributes);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** An SVG of one path. */
export function shape(attributes: Attributes, path = ''): SVGElement {
  const [svg, line] = ['svg', 'path'].map((tag) =>
    document.createElementNS('http://www.w3.org/2000/svg', tag),
  );
  setAttributes(svg, { 'aria-hidden': 'true', ...attributes });
  line.setAttribute('d', path);
  svg.append(line);
  return svg;
}

export function icon(name: IconName): SVGElement {
  return shape({ class: `icon icon-${name}`, viewBox: '0 0 24 24' }, ICONS[name]);
}

/** Leaves alone what is right already, since the controls are set on every frame. */
export function setAttributes(target: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
  }
}

export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

type ButtonLook = { icon?: IconName; text?: boolean; key?: string; class?: string };

export function button(label: string, look: ButtonLook, act: () => void): HTMLButtonElement {
  const made = element('button', { type: 'button', class: look.class ?? '' });
  relabel(made, label, look);
  made.addEventListener('click', act);
  return unfocusable(made);
}

/** A click must not leave the focus here or in a text box, or Space would not pause. */
export function unfocusable<Control extends HTMLElement>(control: Control): Control {
  control.addEventListener('mousedown', (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  });
  return control;
}

/** Escape leaves it, so that the player's keys work again. */
export function textInput(label: string, placeholder = ''): HTMLInputElement {
  const literal = { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' };
  const input = element('input', { type: 'text', 'aria-label': label, placeholder, ...literal });
  input.addEventListener('keydown', ({ key }) => key === 'Escape' && input.blur());
  return input;
}

export function relabel(target: HTMLElement, label: string, look: ButtonLook): void {
  if (target.getAttribute('aria-label') === label) return;
  setAttributes(target, {
    'aria-label': label,
    title: look.key ? `${label} (${look.key})` : label,
  });
  target.replaceChildren(
    ...(look.icon ? [icon(look.icon)] : []),
    ...(look.text || !look.icon ? [element('span', {}, label)] : []),
  );
}

export function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}

export function download(bytes: Uint8Array, name: string): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** As `m:ss`, with hours if there are any, and with hundredths if asked for. */
export function clockText(ms: number, hundredths = false): string {
  const two = (value: number): string => String(Math.floor(value)).padStart(2, '0');
  const [hours, minutes] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60];
  const start = hours > 0 ? `${hours}:${two(minutes)}` : minutes;
  return `${start}:${two((ms / 1000) % 60)}${hundredths ? `.${two((ms / 10) % 100)}` : ''}`;
}

/** Natively, since a game's loader may have the globals while it waits for something. */
export function numberText(value: number): string {
  return natively(() => value.toLocaleString('en-US'));
}

export function tickText(tick: number): string {
  return `tick ${numberText(tick)}`;
}
