import { active } from '../ambient.ts';
import { replace } from './replace.ts';

export function installChance(): void {
  replace(Math, 'random', (native) => () => active.ambient?.generator.float() ?? native());
}
