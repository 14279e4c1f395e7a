// A node is stored as the way to it from the document: for each step, the child's position among
// the elements, or `s` to enter a shadow root.

/** Closed ones too, which their host does not give away. */
const shadowRoots = new WeakMap<Node, ShadowRoot>();
const observers: [MutationObserver, MutationObserverInit][] = [];

/** Observes the document, and each shadow root that the game makes. */
export function observeTrees(changed: MutationCallback, what: MutationObserverInit): void {
  const [observer, options] = [new MutationObserver(changed), { ...what, subtree: true }];
  observer.observe(document, options);
  observers.push([observer, options]);
}

export function addShadowRoot(root: ShadowRoot): ShadowRoot {
  shadowRoots.set(root.host, root);
  for (const [observer, options] of observers) observer.observe(root, options);
  return root;
}

export function shadowRootOf(host: Node): ShadowRoot | undefined {
  return shadowRoots.get(host);
}

export function isNodeOrWindow(value: unknown): value is Node | Window {
  return value === window || value instanceof Node;
}

/** Undefined for a node that is not in the document. */
export function pathOf(place: Node | Window): string | undefined {
  if (place === window) return 'window';
  const steps: (number | string)[] = [];
  let node: Node | null = place as Node;
  while (node && node !== document) {
    if (node instanceof ShadowRoot) steps.push('s');
    else if (node instanceof Element && node.parentNode) {
      steps.push(Array.prototype.indexOf.call(node.parentNode.children, node));
    }
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return node ? steps.reverse().join('/') : undefined;
}

/** A path that leads nowhere gives an element of no consequence, when recording too. */
export function nodeAt(path: unknown): Node | Window {
  if (path === 'window') return window;
  let node: ParentNode | null | undefined = typeof path === 'string' ? document : undefined;
  for (const step of path ? String(path).split('/') : []) {
    if (step !== 's') node = node?.children[Number(step)];
    else node = node && (shadowRootOf(node) ?? (node as Element).shadowRoot);
  }
  return node ?? document.createElement('div');
}
