import { servedCss } from '../apis/addresses.ts';
import { nativeOf } from '../runtime/natives.ts';
import { patchMethods } from '../runtime/patch.ts';
import { runtime } from '../runtime/runtime.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { servedUrl } from '../runtime/urls.ts';
import { observeTrees } from './nodes.ts';

// Under a server, a relative URL in a style or in written markup needs no help. In an exported page it does.

const getAttribute = nativeOf('Element', 'getAttribute');
const setAttribute = nativeOf('Element', 'setAttribute');
const STYLED = 'style,[style*="url("]';
const WRITTEN_URL = /(\b(?:src|href)\s*=\s*["']?)([^\s"'>]+)/gi;

export function installEmbeddedUrls(): void {
  if (!runtime.embedded) return;
  const options = { childList: true, attributeFilter: ['style'] };
  observeTrees((records) => withoutRecording(() => records.forEach(serveStylesOf)), options);
  patchMethods({ Document: 'write writeln' }, (_self, pieces, native) =>
    native(pieces.join('').replace(WRITTEN_URL, (_, before, url) => before + servedUrl(url))),
  );
}

function serveStylesOf({ target, addedNodes }: MutationRecord): void {
  if (target instanceof Element && target.matches(STYLED)) serveStyle(target);
  for (const node of addedNodes) {
    if (!(node instanceof Element)) continue;
    if (node.matches(STYLED)) serveStyle(node);
    node.querySelectorAll(STYLED).forEach(serveStyle);
  }
}

function serveStyle(element: Element): void {
  const isSheet = element instanceof HTMLStyleElement;
  const css: string = isSheet ? element.textContent : getAttribute.call(element, 'style');
  const served = servedCss(css);
  if (served === css) return;
  if (isSheet) element.textContent = served;
  else setAttribute.call(element, 'style', served);
}
