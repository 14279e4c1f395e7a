import { show } from '../format/text.ts';
import type { Cause } from './diagnosis.ts';

/** A proven cause in a sentence or two. `part` is the field of it whose values are given. */
export function wordCause(facts: Omit<Cause, 'message'>, part?: string): string {
  const { kind, tick, expression, entity, expected, actual, writtenTick } = facts;
  const name = `\`${expression}\`${entity ? ` (${entity})` : ''}`;
  const [first, second] = [show(expected, 80), show(actual, 80)];
  if (kind === 'generator-in-draw') {
    return (
      `draw takes numbers from the game's generator, which has given ${first} in one run and ` +
      `${second} in the other before tick ${tick}. In play, ctx refuses that and draw throws.`
    );
  }
  if (kind === 'pairs-order') {
    return (
      'The game depends on the order of `pairs`, which stock Lua changes from run to run: ' +
      `in another order, tick ${tick} comes out otherwise.`
    );
  }
  const reader = tick === 0 ? 'setup' : `tick ${tick}`;
  const values =
    first === second
      ? `${reader} finds another object there, or another order, in each run`
      : `${reader} finds ${first} in one run and ${second} in the other`;
  const since = writtenTick === undefined ? 'from the start' : `since tick ${writtenTick}`;
  const openings: Record<string, string | undefined> = {
    'draw-changes-state': `draw changes ${name}, which is part of the state`,
    'draw-changes-hidden-state': `draw changes ${name}, which lies outside the state and steers update`,
    'left-over-state': `${name} keeps its value from an earlier match`,
    'missing-from-snapshot': `${name} is not brought back by a snapshot of tick ${facts.snapshotTick}`,
    local: `The logic depends on ${name}, which is each viewer's own`,
    'weak-reference': `${name} depends on when the garbage collector runs`,
    'between-ticks': `A timer or a promise changes ${name} between ticks`,
    'hidden-state': `${name} lies outside the state, and has differed ${since}`,
  };
  return `${openings[kind]}: ${part ? `in \`${part}\`, ` : ''}${values}.`;
}

export const SEE_RECIPES = 'docs/libraries.md in the retick package has recipes.';

export const REMEDIES: Record<string, string | undefined> = {
  'draw-changes-state': 'Make the change in update, or let draw work on a copy.',
  'draw-changes-hidden-state':
    'Keep what update needs in the state and change it only there. Give draw a copy of its own.',
  'generator-in-draw': 'Use Math.random() in draw, which leaves the game alone.',
  'context-in-draw': 'Put what draw needs into the state.',
  'left-over-state': 'Move it into the state, or reset it in setup.',
  'missing-from-snapshot':
    'Move it into the state. For a library, name it in `globals`; for a class, save it in `types`.',
  local:
    'Let ctx.local decide only what is seen and heard. Shared facts belong in params or inputs.',
  'weak-reference': 'Keep an id or an ordinary reference, and drop it in update.',
  'between-ticks': 'Count ticks in the state, or use ctx.task().',
  'changed-constant': 'Take it out of `constant`, or put a new object in its place.',
  'pairs-order': 'Collect the keys, sort them, and go through that list.',
  result: 'Keep what result() reports in the state.',
  unrepeatable: 'Wrap what it reads from outside in ctx.sync(), so that it is recorded.',
};
