import { RetickError } from '../../../format/errors.ts';
import type { FileReader } from '../../../format/file-reader.ts';
import { printable, show } from '../../../format/text.ts';
import { CRASH } from '../../../journal/journal.ts';
import {
  factsOf,
  UNSTORED_PIXELS,
  type Warning,
  warningsIn,
  watchDigest,
} from '../../../page/runtime/schema.ts';
import type { Progress } from '../../../page/setup.ts';
import { JournalTally } from '../../../run/journal-tally.ts';
import { enforcePolicy } from '../../../run/policy.ts';
import { type Change, type Finding, failedVerdict, type Verdict } from '../../../run/verdict.ts';
import type { VerifyOptions } from '../../../run/verify.ts';
import type { Engine } from '../../browsers/engines.ts';
import type { Verifier } from '../../verify/verifier.ts';
import type { Target } from '../open-game.ts';
import { openPageRecording } from './replay-site.ts';
import { PageRunner } from './runner.ts';

export async function openPageVerifier(target: Target, engine: Engine): Promise<Verifier> {
  if (engine === 'node') {
    throw new RetickError(
      'usage',
      'A page replays in a browser: use --engine chromium, firefox or webkit.',
    );
  }
  const runner = await PageRunner.open(target, engine);
  return {
    verify: (...given) => verifyPage(runner, ...given),
    close: () => runner.close(),
  };
}

/** Whatever the file holds, this gives a verdict. */
export async function verifyPage(
  runner: PageRunner,
  bytes: Uint8Array,
  options: VerifyOptions,
  onChanged?: (changed: Change[]) => unknown,
  onTick?: (tick: number) => void,
): Promise<Verdict> {
  let reader: FileReader | undefined;
  try {
    reader = openPageRecording(bytes);
    const { header } = reader;
    enforcePolicy(reader, options);
    const tally = tallyOf(reader, options);
    const changed = await runner.replays.changes(reader, options.strict);
    if (changed.length > 0) await onChanged?.(changed);
    const warnings = warningsIn(reader);
    const painting = paintsFor(warnings);
    const { tick, stop, result } =
      reader.lastTick < 0
        ? CUT_AT_START
        : await runner.run(reader, bytes, { checks: options.checks, painting }, onTick);
    const { status = 'error', message = '' } = stop ?? {};
    const at = runner.locationIn(stop?.stack);
    const findings = findingsOf(reader, warnings, runner.watch);
    return {
      status,
      ticks: Math.max(0, tick),
      ...(status !== 'match' && { tick: stop?.tick, message: printable(message, 1000) }),
      ...(at && { at }),
      ...(result !== undefined &&
        ['match', 'incomplete', 'crashed'].includes(status) && { result }),
      header,
      ...tally.summary(),
      ...(changed.length > 0 && { changed }),
      ...(findings.length > 0 && { findings }),
    };
  } catch (error) {
    return failedVerdict(error, reader?.header);
  }
}

const CUT_AT_START: Progress = {
  tick: 0,
  stop: { status: 'incomplete', tick: 0, message: 'The file was cut short before its first tick.' },
};

/** Throws for an answer that is not allowed, before any of the file runs. */
function tallyOf(reader: FileReader, { allow }: VerifyOptions): JournalTally {
  const tally = new JournalTally(allow, reader.header);
  for (const record of reader.records()) tally.add(record);
  return tally;
}

/** The recorder's own warnings, and what else a reader of the verdict should know. */
function findingsOf(reader: FileReader, warnings: Warning[], watch?: string): Finding[] {
  const messages = warnings.map(({ message }) => message);
  for (const { tick, entries } of reader.records()) {
    const crash = entries.find(({ kind }) => kind === CRASH);
    if (!crash) continue;
    messages.push(`When recorded, the page threw at tick ${tick}: ${show(crash.value)}`);
    break;
  }
  if (watch !== undefined && factsOf(reader.header).watch !== watchDigest(watch)) {
    messages.push(
      'It was not recorded with this --watch, so that gives the result but is not checked.',
    );
  }
  return messages.map((text) => ({
    kind: 'warning',
    message: printable(text, 1000),
    proven: false,
  }));
}

/** Nothing needs to be painted where every pixel that the game reads back is in the file. */
export function paintsFor(warnings: Warning[]): boolean {
  return warnings.some(({ topic }) => topic === UNSTORED_PIXELS);
}
