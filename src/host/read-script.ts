import { openScript } from './open-script.ts';
import type { Script } from './script.ts';

export function readScript(path: string): Script {
  const script = openScript(path);
  return { ...script, events: [...script.events] };
}
