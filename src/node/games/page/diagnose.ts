import type { Diagnosis } from '../../../diagnose/diagnosis.ts';
import { differencesOf, type Found, type Look } from '../../../diagnose/page/differences.ts';
import type { TraceTarget } from '../../../page/inspect-tick.ts';
import { warningsIn } from '../../../page/runtime/schema.ts';
import type { Finding, Verdict } from '../../../run/verdict.ts';
import type { BrowserEngine } from '../../browsers/engines.ts';
import { findBrowser } from '../../browsers/find.ts';
import { DEFAULT_LIMITS } from '../../verify/pool/protocol.ts';
import type { Target } from '../open-game.ts';
import { compareFiles } from './compare-files.ts';
import { openPageRecording } from './replay-site.ts';
import { PageRunner } from './runner.ts';
import { paintsFor, verifyPage } from './verifier.ts';

type Options = {
  /** A second recording of the same play. */
  other?: Uint8Array;
  /** An older build of the page. */
  against?: Target;
  /** The browsers to try. Chromium and Firefox, where installed, unless given. */
  engines?: readonly BrowserEngine[];
  /** Seconds. A replay that does not move for so long has hung. */
  tickTimeout?: number;
  /** A line of progress. */
  say?(message: string): void;
};

/** One build in one browser, and what it made of the recording. */
type Side = { label: string; engine: BrowserEngine; runner: PageRunner; verdict: Verdict };

/** Each line costs a replay. */
const MAX_TRACED = 3;
const NO_SECOND_SIDE =
  'No other replay gets past that tick, and a recording holds only hashes of what was drawn and watched. ' +
  'Name the build that made it with --against, to see the draw call or the field and its line.';

/** Gives `differences` and `findings` for a recording that diverges, or else its plain verdict. */
export async function diagnosePage(
  target: Target,
  bytes: Uint8Array,
  options: Options = {},
): Promise<Diagnosis> {
  const { other, against, engines = usualEngines(), say = () => {} } = options;
  const { tickTimeout = DEFAULT_LIMITS.tickTimeout } = options;
  const parting = other && compareFiles(openPageRecording(bytes), openPageRecording(other));
  if (parting && parting.finding.kind !== 'build') {
    const { tick, finding } = parting;
    return { status: 'diverged', ticks: tick, tick, message: finding.message, findings: [finding] };
  }
  const runners: PageRunner[] = [];
  const tried: string[] = [];
  const replay = async (game: Target, engine: BrowserEngine, file: Uint8Array): Promise<Side> => {
    const label = `${game.path} in ${engine}`;
    say(`Replaying ${label}.`);
    const runner = await PageRunner.open({ ...game, watch: target.watch }, engine);
    runners.push(runner);
    tried.push(label);
    return { label, engine, runner, verdict: await verifyUnlessHung(runner, file, tickTimeout) };
  };
  try {
    // Of two files with the same inputs, the one to explain is the one that this build does not give.
    let file = bytes;
    const sides = [await replay(target, engines[0], file)];
    if (other && parting && !diverges(sides[0])) {
      file = other;
      sides[0].verdict = await verifyUnlessHung(sides[0].runner, file, tickTimeout);
    }
    if (against && diverges(sides[0])) sides.push(await replay(against, engines[0], file));
    for (const engine of engines.slice(1)) {
      if (pairIn(sides) || (against && diverges(sides[0]))) break;
      sides.push(await replay(target, engine, file));
    }
    const wrong = sides.find(diverges);
    if (!wrong) return { ...sides[0].verdict, engine: sides[0].engine, tried };
    const [right, worst] = pairIn(sides) ?? [against && sides[1], wrong];
    const message = `It leaves the recording at tick ${worst.verdict.tick}. ${worst.verdict.message}`;
    const verdict = { ...worst.verdict, message, engine: worst.engine, tried };
    if (!right) return { ...verdict, reproduced: false, notes: [NO_SECOND_SIDE] };
    say(`Comparing tick ${verdict.tick} of the two.`);
    return { ...verdict, ...(await compare(right, worst, file)) };
  } finally {
    for (const runner of runners) await runner.close();
  }
}

function verifyUnlessHung(
  runner: PageRunner,
  bytes: Uint8Array,
  seconds: number,
): Promise<Verdict> {
  return new Promise((resolve) => {
    let ticks = 0;
    const message = `The game hung: no tick ended within the limit of ${seconds} s (--tick-timeout).`;
    const timer = setTimeout(() => resolve({ status: 'rejected', ticks, message }), seconds * 1000);
    const onTick = (tick: number): void => {
      ticks = tick;
      timer.refresh();
    };
    verifyPage(runner, bytes, {}, undefined, onTick).then((verdict) => {
      clearTimeout(timer);
      resolve(verdict);
    });
  });
}

function usualEngines(): BrowserEngine[] {
  const installed = (['chromium', 'firefox'] as const).filter((engine) => findBrowser(engine));
  return installed.length > 0 ? installed : ['chromium'];
}

function diverges({ verdict }: Side): boolean {
  return verdict.status === 'diverged';
}

/** A side that agrees with the recording at the tick where another does not, and that other. */
function pairIn(sides: Side[]): [right: Side, wrong: Side] | undefined {
  const reach = ({ verdict: { status, tick = 0, ticks } }: Side): number =>
    status === 'diverged' || status === 'error' ? tick - 1 : ticks;
  const [wrong] = sides.filter(diverges).sort((a, b) => reach(a) - reach(b));
  const right =
    wrong && sides.find((side) => side.verdict.status !== 'error' && reach(side) > reach(wrong));
  return right && [right, wrong];
}

async function compare(right: Side, wrong: Side, bytes: Uint8Array): Promise<Partial<Diagnosis>> {
  const { tick = 0, findings = [] } = wrong.verdict;
  const reader = openPageRecording(bytes);
  const painting = paintsFor(warningsIn(reader));
  const look = async (
    { runner }: Side,
    at: number,
    traceTarget?: TraceTarget,
  ): Promise<Look | undefined> => {
    const { inspection } = await runner.run(reader, bytes, {
      painting,
      inspect: { tick: at, traceTarget },
    });
    return inspection && { seen: inspection, locationIn: (stack) => runner.locationIn(stack) };
  };
  const [expected, actual] = [await look(right, tick), await look(wrong, tick)];
  const found: Found[] = expected && actual ? differencesOf(expected, actual) : [];
  for (const difference of found.filter(({ traceTarget }) => traceTarget).slice(0, MAX_TRACED)) {
    // If this side did not write it at all, the line to see is the one at which the other did.
    for (const side of [wrong, right]) {
      const writer = difference.writtenAt
        ? undefined
        : (await look(side, tick, difference.traceTarget))?.seen.writer;
      if (writer) difference.writtenAt = side.runner.locationOf(writer);
    }
  }
  const differences = found.map(({ traceTarget: _, ...difference }) => difference);
  const reproduced = pairIn([right, wrong]) !== undefined;
  const cause: Finding = {
    kind: right.engine === wrong.engine ? 'build' : 'engine',
    message: `At tick ${tick}, ${right.label} agrees with the recording and ${wrong.label} does not.`,
    proven: true,
    writtenAt: differences.find(({ writtenAt }) => writtenAt)?.writtenAt,
  };
  return {
    compared: { tick, expected: right.label, actual: wrong.label, fields: differences.length },
    differences,
    reproduced,
    findings: reproduced ? [cause, ...findings] : findings,
    ...(!reproduced && { notes: [`${right.label} does not agree with the recording either.`] }),
  };
}
