import { nativeOf } from '../runtime/natives.ts';
import { nodeAt, pathOf } from './nodes.ts';

// An event's target, described so that it can be found again in a page that has been edited.

const LABELLED = 'button,a,summary,[role=button]';
const closest = nativeOf('Element', 'closest');

/** Such as `button#start`, or `button.buy "Sword"` for one with no id. */
export function describeTarget(target: Node | Window): string {
  if (!(target instanceof Element)) return '';
  if (target.id) return `${target.localName}#${target.id}`;
  const [firstClass] = target.parentElement === document.documentElement ? [] : target.classList;
  const control: Element | null = closest.call(target, LABELLED);
  const label = control?.textContent?.trim().replace(/\s+/g, ' ').slice(0, 24);
  return target.localName + (firstClass ? `.${firstClass}` : '') + (label ? ` "${label}"` : '');
}

/** The node at the path if it fits the description, or else the most alike of those that do. */
export function findTarget(path: string, description: string): Node | Window | undefined {
  const atPath = nodeAt(path);
  if (describeTarget(atPath) === description && (atPath === window || (atPath as Node).isConnected))
    return atPath;
  const ends = path.split('/').reverse();
  const likeness = (element: Element): number => {
    const steps = (pathOf(element) ?? '').split('/').reverse();
    const index = ends.findIndex((step, i) => step !== steps[i]);
    return index < 0 ? ends.length : index;
  };
  const tag = /^[^#. ]*/.exec(description)?.[0] ?? '';
  const fitting = [...document.getElementsByTagName(tag)].filter(
    (each) => describeTarget(each) === description,
  );
  return fitting.sort((a, b) => likeness(b) - likeness(a))[0];
}

/** Why nobody could click it, if that is so. */
export function obstacleTo(target: Node | Window): string | undefined {
  if (!(target instanceof Element)) return undefined;
  if (closest.call(target, 'button:disabled,input:disabled,select:disabled')) return 'disabled';
  for (let each: Element | null = target; each; each = each.parentElement) {
    if (getComputedStyle(each).display === 'none') return showsOnHover() ? undefined : 'hidden';
  }
  return undefined;
}

/** Nothing is hovered over or focused in a rerun. */
function showsOnHover(): boolean {
  const texts = [...document.styleSheets].flatMap(({ cssRules }) =>
    Array.from(cssRules, ({ cssText }) => cssText),
  );
  return texts.some((text) => /:(hover|focus|checked)[^{]*\{[^}]*display/.test(text));
}
