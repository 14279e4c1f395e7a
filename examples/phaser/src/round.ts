// The rules. The config's `watch` names `round`, so that is what the tests compare.

const STAR_POINTS = 10;
const STARS_FOR_A_PULSE = 5;

export const round = { score: 0, best: 0, stars: 0, lives: 3, pulses: [] as { reach: number }[] };
Object.assign(globalThis, { round });

export function startRound(): void {
  Object.assign(round, { score: 0, stars: 0, lives: 3, pulses: [{ reach: 260 }, { reach: 260 }] });
}

export function catchStar(): void {
  round.score += STAR_POINTS;
  round.best = Math.max(round.best, round.score);
  if (++round.stars % STARS_FOR_A_PULSE === 0) round.pulses.push({ reach: 340 });
}

/** Gives how far it reaches. */
export function firePulse(): number {
  const pulse = round.pulses.pop();
  return pulse ? pulse.reach : 0;
}

/** Gives whether the round is over. */
export function hitRock(): boolean {
  return --round.lives === 0;
}
