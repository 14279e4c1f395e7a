import { defined } from '../format/assert.ts';
import { show } from '../format/text.ts';
import { setOwn } from '../format/values.ts';
import { GENERATOR, KEY_TYPE } from './describe.ts';

type Fields = Record<string, unknown>;

const NAME = /^[A-Za-z_]\w*$/;
const KEYWORD =
  /^(?:and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;

/**
 * A description with every table as an object whose keys read as a Lua path, such as
 * `units[1].hp`, `seen[true]` or `owner[{id = 7}]`. It is too slow to hash on every tick.
 */
export function explain(description: object): unknown {
  const copies = new Map<object, Fields>();
  const waiting: object[] = [];
  const objectKeys: [holder: Fields, name: string, key: object][] = [];
  const copyOf = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (!copies.has(value)) {
      copies.set(value, {});
      waiting.push(value);
    }
    return copies.get(value);
  };
  const fill = (table: object): void => {
    const copy = defined(copies.get(table), 'a table is given its copy when it is first met');
    let place = 0;
    for (const [key, value] of entriesOf(table)) {
      let name: string;
      if (typeof key !== 'object' || key === null) name = nameOf(key);
      else {
        const brief = briefOf(key, ++place);
        name = verbatim(verbatim(brief) in copy ? `${brief} #${place}` : brief);
        if (!(KEY_TYPE in key)) objectKeys.push([copy, verbatim(`key #${place}`), key]);
      }
      setOwn(copy, name, copyOf(value));
    }
  };

  const root = copyOf(description);
  for (let filled = 0, next = 0; filled < waiting.length || next < objectKeys.length; ) {
    if (filled < waiting.length) fill(waiting[filled++]);
    else {
      // Keys come last, so that one which has a home elsewhere is named by that.
      const [holder, name, key] = objectKeys[next++];
      if (!copies.has(key)) holder[name] = copyOf(key);
    }
  }
  return root;
}

function entriesOf(table: object): Iterable<[unknown, unknown]> {
  if (table instanceof Map) return table;
  return Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [/^\d+$/.test(key) ? Number(key) : key, value]);
}

/** A diff puts such a name in a path as it stands between the angle brackets. */
function verbatim(key: string): string {
  return `<[${key}]>`;
}

function nameOf(key: unknown): string {
  if (key === GENERATOR) return verbatim('math.random');
  if (typeof key === 'number' && Number.isSafeInteger(key) && key >= 0) return String(key);
  if (typeof key !== 'string') return verbatim(String(key));
  if (NAME.test(key) && !KEYWORD.test(key)) return key;
  return verbatim(key.startsWith('"') ? key : JSON.stringify(key));
}

function briefOf(key: object, place: number): string {
  const fields = key as Fields;
  if (KEY_TYPE in key) return `${String(fields[KEY_TYPE]).slice(1, -1)} #${place}`;
  const field = ['id', 'name'].find((each) => ['number', 'string'].includes(typeof fields[each]));
  return field ? `{${field} = ${show(fields[field], 40)}}` : `table #${place}`;
}
