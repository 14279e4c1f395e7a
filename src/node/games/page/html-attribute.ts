import type { DefaultTreeAdapterTypes as Tree } from 'parse5';

export function attributeOf({ attrs }: Tree.Element, name: string): string | undefined {
  return attrs.find((each) => each.name === name)?.value;
}
