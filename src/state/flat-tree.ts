import { damaged } from '../format/errors.ts';
import { emptyNode, isTreeNode, type StateTree, type TreeNode } from './tree.ts';

export type Token = Exclude<StateTree, TreeNode>;

// A node is referred to by this sign and its number. The game's own strings get the other sign.
const REFERENCE = '#';
const TEXT = "'";
/** Between a node's type and its name. */
const NAMED = ':';

/**
 * A state tree as a list of primitives: the root, then for each node its type, the number of its
 * fields and of its items, each key and value, and each item. Little of it changes in a tick.
 */
export function flatten(root: StateTree): Token[] {
  const nodes = new Map<TreeNode, string>();
  const tokenOf = (value: StateTree): Token => {
    if (!isTreeNode(value)) return typeof value === 'string' ? TEXT + value : value;
    if (!nodes.has(value)) nodes.set(value, REFERENCE + nodes.size);
    return nodes.get(value);
  };
  const tokens = [tokenOf(root)];
  for (const { type, name, keys, values, items } of nodes.keys()) {
    tokens.push(name ? `${type}${NAMED}${name}` : type, keys.length, items.length);
    for (let index = 0; index < keys.length; index++) {
      tokens.push(keys[index], tokenOf(values[index]));
    }
    for (const item of items) tokens.push(tokenOf(item));
  }
  return tokens;
}

/** The tokens may come from a file, so any list gives a tree or an error. */
export function unflatten(tokens: readonly Token[]): StateTree {
  const nodes: TreeNode[] = [];
  let at = 0;
  const next = (): Token => {
    if (at >= tokens.length) throw damaged('a stored state is cut short');
    return tokens[at++];
  };
  const value = (): StateTree => {
    const token = next();
    if (typeof token !== 'string') return token;
    if (token.startsWith(TEXT)) return token.slice(1);
    const number = Number(token.slice(1));
    if (number === nodes.length) nodes.push(emptyNode(''));
    return nodes[number];
  };
  const root = value();
  for (const node of nodes) {
    [node.type, node.name] = String(next()).split(NAMED);
    const [fields, items] = [Number(next()), Number(next())];
    for (let index = 0; index < fields; index++) {
      node.keys.push(String(next()));
      node.values.push(value());
    }
    for (let index = 0; index < items; index++) node.items.push(value());
  }
  return root;
}
