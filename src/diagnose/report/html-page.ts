// The fixed parts of the HTML report.
import type { DisplayList, DivergenceHistory } from '../history.ts';

export const STYLE = `
:root { color-scheme: light dark; --line: #8884; --bad: #d9463b; --good: #23935a; --doubt: #b97d00 }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.3rem; overflow-wrap: anywhere } h2 { font-size: 1.05rem; margin-top: 2rem }
code, pre, td { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere }
pre { margin: .25rem 0; padding: .5rem 0; background: #8881; overflow-x: auto }
pre span { display: block; padding: 0 .5rem; opacity: .65 } pre .marked { opacity: 1; background: #d9463b22 }
section { border-left: 4px solid var(--doubt); padding-left: 1rem; margin: 1rem 0 }
section.proven { border-color: var(--bad) } p { margin: .5rem 0 } small { display: block; opacity: .7 }
.frames { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem } figure { margin: 0; min-width: 0 }
canvas { width: 100%; border: 1px solid var(--line) } .expected { color: var(--good) } .actual { color: var(--bad) }
button { font: inherit; margin: 0 .25rem .5rem 0 } button[aria-pressed=true] { font-weight: 700 }
table { border-collapse: collapse; width: 100% } th { text-align: left }
td, th { border-bottom: 1px solid var(--line); padding: .2rem .75rem .2rem 0 }
.plot { display: grid; grid-template-columns: auto 1fr; gap: .2rem .4rem; font-size: 13px }
.plot svg { width: 100%; height: 150px; border: solid #888; border-width: 0 0 1px 1px }
.plot div { display: flex; justify-content: space-between; gap: .5rem }
.plot .counts { flex-direction: column; text-align: right } .plot .ticks { grid-column: 2 }
@media (max-width: 640px) {
  body { margin: 1rem auto } h1 { font-size: 1.1rem } .frames { grid-template-columns: 1fr }
  button { min-height: 2.5rem } pre { white-space: pre-wrap } tr:first-child { display: none }
  tr, td { display: block } tr { border-bottom: 1px solid var(--line); padding: .4rem 0 }
  td { border: 0; padding: 0; font-size: 14px } td:first-child { font-weight: 700 } td:empty { display: none }
  td[data-column]::before { content: attr(data-column) ": "; opacity: .7 }
}`;

/** Runs in the report, so it may use nothing outside itself. */
export function showFrames(frames: DivergenceHistory['frames'], first: number): void {
  type Pen = Record<string, (...values: unknown[]) => unknown>;
  const paint = (displayList: DisplayList): HTMLCanvasElement => {
    const made: unknown[] = [];
    const helper = document.createElement('canvas').getContext('2d') as unknown as Pen;
    const decode = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(decode);
      return typeof value === 'object' && value !== null
        ? make((value as { id: number }).id)
        : value;
    };
    const make = (id: number): unknown => {
      if (id in made) return made[id];
      const { maker, values, commands } = displayList[id];
      const given = values.map(decode);
      if (maker === 'canvas') {
        const [width, height] = given;
        made[id] = Object.assign(document.createElement('canvas'), { width, height });
      } else {
        made[id] = maker === 'Path2D' ? new Path2D(given[0] as string) : helper[maker](...given);
      }
      const pen = (maker === 'canvas' ? (made[id] as Pen).getContext('2d') : made[id]) as Pen;
      for (const [name, isCall, parts] of commands) {
        try {
          if (isCall) pen[name](...parts.map(decode));
          else Reflect.set(pen, name, decode(parts[0]));
        } catch {
          // Such as an image, which a run with no screen never loaded.
        }
      }
      return made[id];
    };
    return make(0) as HTMLCanvasElement;
  };
  const buttons = [...document.querySelectorAll('button')];
  const show = (index: number): void => {
    for (const [at, button] of buttons.entries()) button.ariaPressed = String(at === index);
    for (const [side, holder] of document.querySelectorAll('.frame').entries()) {
      const displayList = frames[index].displayLists[side];
      holder.replaceChildren(
        displayList ? paint(displayList) : 'This side cannot be run, so it has no picture.',
      );
    }
  };
  for (const [index, button] of buttons.entries()) button.onclick = () => show(index);
  show(first);
}
