// Vite's client is no part of the game, so it gets timers and a socket that are not recorded.

import { DEV_CLIENT_HOOK } from '../../page/runtime/schema.ts';

const GLOBALS =
  'WebSocket,SharedWorker,fetch,setTimeout,clearTimeout,setInterval,clearInterval,Math,Date';

export function isViteClient(path: string): boolean {
  return /\/@vite\/client$|\/vite\/dist\/client\/client\.mjs$/.test(path);
}

/** Every line keeps its number. */
export function setClientAside(code: string): string {
  if (code.includes(DEV_CLIENT_HOOK)) return code;
  const opening = `const __retickAside=globalThis.${DEV_CLIENT_HOOK}?.(),{${GLOBALS}}=__retickAside??globalThis;`;
  return `${opening}${code}\n;__retickAside?.evaluated();`;
}
