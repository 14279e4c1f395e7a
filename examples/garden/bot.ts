// A scripted player for tests and benchmarks. It reads the state as a person reads the screen, and
// plays only by input events. It has no randomness, so the same seed gives the same game.
import type { InputEvent } from 'retick';
import { type Action, buttonsOf } from './buttons.ts';
import { middleOf, type Plot, type Point, plotMiddle } from './layout.ts';
import { priceOf } from './rules/planting.ts';
import { isThirsty } from './rules/pots.ts';
import { whyNotSold } from './rules/shop.ts';
import type { PlantKind } from './species.ts';
import type { Field, State } from './state.ts';

/** What it wants in each column, and the order in which it fills them. */
const BEDS: [column: number, kind: PlantKind][] = [
  [2, 'tuffet'],
  [0, 'glowbell'],
  [3, 'emberpod'],
  [5, 'bristle'],
  [1, 'dewcap'],
  [4, 'tuffet'],
];
const LANE_ORDER = [2, 1, 3, 0, 4];
const TICKS_PER_MOVE = 2;
const PAUSE_TICKS = 12;

type Errand = { to: Point; click: boolean };

/** Makes a player. Call it before each step, and give the run the events that it returns. */
export function createBot(): (state: State) => InputEvent[] {
  let hand: Point = { x: 560, y: 360 };
  let errand: Errand | undefined;
  let restUntil = 0;
  return (state) => {
    if (state.tick < restUntil || state.tick % TICKS_PER_MOVE !== 0) return [];
    errand ??= nextErrand(state);
    const { to, click } = errand ?? { to: hand, click: false };
    if (hand.x !== to.x || hand.y !== to.y) {
      hand = { x: approach(hand.x, to.x), y: approach(hand.y, to.y) };
      return [{ type: 'pointermove', ...hand, button: 0 }];
    }
    errand = undefined;
    restUntil = state.tick + PAUSE_TICKS;
    if (!click) return [];
    return [
      { type: 'pointerdown', ...hand, button: 0 },
      { type: 'pointerup', ...hand, button: 0 },
    ];
  };
}

function approach(from: number, to: number): number {
  return from + Math.sign(to - from) * Math.ceil(Math.abs(to - from) * 0.4);
}

function nextErrand(state: State): Errand | undefined {
  const { dialog, field, profile, today } = state;
  const go = ({ x, y }: Point, click: boolean): Errand => ({
    to: { x: Math.round(x), y: Math.round(y) },
    click,
  });
  const press = (wanted: (action: Action) => boolean): Errand | undefined => {
    const button = buttonsOf(state).findLast(({ action }) => wanted(action));
    return button && go(middleOf(button.box), true);
  };
  const ware = field.light <= 5 ? 'oil' : 'swarm';
  const shopping =
    !whyNotSold(state, ware) &&
    (ware === 'oil' || (field.wave > purchasesMade(state) && field.glow < 30));

  if (dialog?.kind === 'shop' && shopping) {
    return press((action) => action.type === 'choose' && action.ware === ware);
  }
  // The last button of a dialog is the one that goes on with the game.
  if (dialog) return press(() => true);
  if (shopping) return press((action) => action.type === 'open' && action.dialog === 'shop');
  const pot = profile.pots.findIndex((each) => isThirsty(each, today));
  if (pot >= 0 && field.wave > 0) {
    return press((action) => action.type === 'water' && action.pot === pot);
  }

  const wish = nextPlanting(field);
  if (wish && wish.price <= field.glow) {
    if (state.tool === wish.kind) return go(plotMiddle(wish), true);
    return press((action) => action.type === 'tool' && action.tool === wish.kind);
  }
  const firefly = field.fireflies.find(({ worth }) => worth === 0);
  return firefly && go(firefly, false);
}

function purchasesMade({ profile, today }: State): number {
  return profile.boughtOn === today ? profile.bought : 0;
}

/** Empty plots come first, and then the plants that have grown least. */
function nextPlanting(field: Field): (Plot & { kind: PlantKind; price: number }) | undefined {
  for (const level of [0, 1, 2]) {
    for (const [column, kind] of BEDS) {
      for (const lane of LANE_ORDER) {
        const plant = field.lanes[lane].plants[column];
        const price = priceOf(kind, plant);
        if (price && (plant?.level ?? 0) === level) return { lane, column, kind, price };
      }
    }
  }
  return undefined;
}
