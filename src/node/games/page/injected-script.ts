import type { InjectedSetup } from '../../../page/setup.ts';
import { OWN_PATH } from '../../../upload/protocol.ts';
import { builtFile } from '../../files/paths.ts';
import { type Reply, scriptReply } from '../../http/exchange.ts';

export const INJECTED_PATH = `${OWN_PATH}page.js`;

/** The recorder or the replayer, which a served page gets as its first script. A string is code that gives the setup. */
export function injectedCode(setup: InjectedSetup | string): string {
  const given =
    typeof setup === 'string' ? setup : `JSON.parse(${JSON.stringify(JSON.stringify(setup))})`;
  return `((RETICK_SETUP)=>{${builtFile('retick-page-served.js')}\n})(${given});`;
}

export function injectedScript(setup: InjectedSetup): Reply {
  return scriptReply(injectedCode(setup));
}
