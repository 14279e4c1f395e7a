import { titledDialog } from './dialog.ts';
import { element } from './dom.ts';

/** Each command's keys, as `KeyboardEvent.key` has them in lower case. */
const KEYS = {
  toggle: [' ', 'k'],
  back: ['arrowleft', 'j'],
  on: ['arrowright', 'l'],
  stepBack: [','],
  stepOn: ['.'],
  markerBack: ['[', 'p'],
  markerOn: [']', 'n'],
  slower: ['-', '<'],
  faster: ['+', '=', '>'],
  start: ['home'],
  end: ['end'],
  tenth: [...'0123456789'],
  mute: ['m'],
  panel: ['i'],
  goTo: ['g'],
  search: ['/'],
  takeOver: ['t'],
  link: ['c'],
  video: ['v'],
  open: ['o'],
  fullScreen: ['f'],
  cancel: ['escape'],
  help: ['?'],
};
export type Command = keyof typeof KEYS;
export type Commands = Partial<Record<Command, (key: string) => void>>;

const REPEATING: Command[] = ['back', 'on', 'stepBack', 'stepOn', 'markerBack', 'markerOn'];

/** As they are listed on screen. The first few stand under the controls too. */
const LISTED: [keys: string[], meaning: string][] = [
  [['Space'], 'play or pause'],
  [['←', '→'], '5 seconds'],
  [[',', '.'], 'one tick'],
  [['[', ']'], 'marker'],
  [['-', '+'], 'speed'],
  [['I'], 'state and inputs'],
  [['?'], 'all keys'],
  [['Home', 'End'], 'start, end'],
  [['0', '9'], 'from 0% to 90%'],
  [['G'], 'go to a tick'],
  [['/'], 'search the state'],
  [['M'], 'mute'],
  [['T'], 'take over'],
  [['C'], 'copy a link to this tick'],
  [['V'], 'export a video'],
  [['O'], 'open a recording'],
  [['F'], 'full screen'],
  [['Esc'], 'cancel a seek'],
];
const HINTED = 7;

function listOf(rows: typeof LISTED, name: string): HTMLElement {
  const items = rows.map(([keys, meaning]) => {
    const caps = element('span', {}, ...keys.map((key) => element('kbd', {}, key)));
    return element('li', {}, caps, meaning);
  });
  return element('ul', { class: name }, ...items);
}

export function keyHints(): HTMLElement {
  return listOf(LISTED.slice(0, HINTED), 'hints');
}

/** `unused` are keys that do nothing for this game. */
export function keyDialog(unused: string[]): HTMLDialogElement {
  const rows = LISTED.filter(([[key]]) => !unused.includes(key));
  return titledDialog('Keys', listOf(rows, 'keys'));
}

export function runKey(event: KeyboardEvent, commands: Commands): void {
  // AltGr, which some layouts need for brackets, arrives as Control and Alt together.
  const browsers = event.metaKey || (event.ctrlKey !== event.altKey && /^\w+$/.test(event.key));
  const zooms = event.ctrlKey && !event.altKey;
  if (browsers || zooms || belongsToControl(event)) return;
  const key = event.key.toLowerCase();
  const command = (Object.keys(KEYS) as Command[]).find((name) => KEYS[name].includes(key));
  if (!command || !commands[command]) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(command)) commands[command](key);
}

function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('dialog, input')) return true;
  return key === ' ' && target.matches(':is(button, summary):focus-visible');
}
