// How far the others may run ahead of one slow item, whose result they must wait for.
const MAX_HELD = 2000;

/** Works on `lanes` items at a time, and hands over the results in the items' order. */
export async function inOrder<Item, Result extends object>(
  items: readonly Item[],
  lanes: number,
  work: (item: Item) => Promise<Result>,
  onResult: (result: Result) => void,
): Promise<void> {
  const held = new Map<number, Result>();
  const paused: (() => void)[] = [];
  let started = 0;
  let delivered = 0;
  const lane = async (): Promise<void> => {
    while (started < items.length) {
      const index = started++;
      held.set(index, await work(items[index]));
      for (let next = held.get(delivered); next !== undefined; next = held.get(delivered)) {
        held.delete(delivered++);
        onResult(next);
      }
      if (held.size >= MAX_HELD) await new Promise<void>((resume) => paused.push(resume));
      else for (const resume of paused.splice(0)) resume();
    }
  };
  await Promise.all(Array.from({ length: Math.min(lanes, items.length) }, lane));
}
