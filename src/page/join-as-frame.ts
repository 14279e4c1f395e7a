import { windowRealm } from './dom/window-realm.ts';
import { runtime } from './runtime/runtime.ts';
import { enter } from './runtime/start.ts';

/** Puts this frame under its page's recorder or replayer. The page holds the task while it loads. */
export function joinAsFrame(): void {
  const page = runtime.realms[0].global;
  enter(windowRealm(), () => {});
  Object.defineProperty(window, 'retick', {
    value: page.retick,
    configurable: true,
    writable: true,
  });
}
