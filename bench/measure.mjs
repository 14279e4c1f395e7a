/**
 * Microseconds a call for each contender: the median of rounds that take turns, so that whatever
 * else the machine is doing falls on all alike.
 */
export function race(contenders, { calls, rounds = 15 }) {
  const times = Object.keys(contenders).map((name) => [name, []]);
  for (let round = -2; round < rounds; round++) {
    for (const [name, samples] of times) {
      const run = contenders[name];
      const start = performance.now();
      for (let call = 0; call < calls; call++) run();
      if (round >= 0) samples.push(((performance.now() - start) * 1000) / calls);
    }
  }
  const median = (samples) => samples.sort((a, b) => a - b)[samples.length >> 1];
  return Object.fromEntries(times.map(([name, samples]) => [name, median(samples)]));
}
