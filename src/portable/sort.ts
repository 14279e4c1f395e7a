// A stable merge sort. The order of its calls to the comparator is part of the file format.

export type Compare = (left: unknown, right: unknown) => number;
export type Sortable = { length: number; [index: number]: unknown };

/** As the language demands, undefined goes last without being compared, and holes after that. */
export function sortInPlace<List extends Sortable>(list: List, compare: Compare): List {
  const length = Math.trunc(list.length);
  const items: unknown[] = [];
  let present = 0;
  for (let i = 0; i < length; i++) {
    const item = list[i];
    if (item !== undefined) items.push(item);
    if (item !== undefined || i in list) present++;
  }
  sortRange(items, [], 0, items.length, compare);
  for (let i = 0; i < present; i++) list[i] = items[i];
  for (let i = present; i < length; i++) delete list[i];
  return list;
}

/**
 * Returns whether the range was in order already. The earlier item is always the comparator's
 * first, so that even the faulty `a > b` sorts.
 */
function sortRange(
  items: unknown[],
  spare: unknown[],
  start: number,
  end: number,
  compare: Compare,
): boolean {
  if (end - start < 2) return true;
  const middle = (start + end) >>> 1;
  const leftWasInOrder = sortRange(items, spare, start, middle, compare);
  const rightWasInOrder = sortRange(items, spare, middle, end, compare);
  // Games sort the same list on every tick. A wider short cut would spoil a sort that shuffles.
  if (leftWasInOrder && rightWasInOrder) {
    const last = items[middle - 1];
    if (!(+compare(last, items[middle]) > 0)) return true;
    if (end - start === 2) {
      items[start] = items[middle];
      items[middle] = last;
      return false;
    }
  }
  const count = middle - start;
  for (let i = 0; i < count; i++) spare[i] = items[start + i];
  for (let left = 0, right = middle, at = start; left < count; at++) {
    const takeRight = right < end && +compare(spare[left], items[right]) > 0;
    items[at] = takeRight ? items[right++] : spare[left++];
  }
  return false;
}
