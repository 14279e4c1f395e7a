/** A list in a file's top object, an item a line, of any length. Another member must follow it. */
export function* jsonListLines<Item>(
  key: string,
  items: Iterable<Item>,
  stringify: (item: Item) => string,
): Generator<string, void> {
  yield `  "${key}": [`;
  let held: string | undefined;
  for (const item of items) {
    if (held !== undefined) yield `${held},`;
    held = `    ${stringify(item)}`;
  }
  if (held !== undefined) yield held;
  yield '  ],';
}
