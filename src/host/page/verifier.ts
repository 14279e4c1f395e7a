import { RetickError } from '../../format/errors.ts';
import type { FileReader } from '../../format/file-reader.ts';
import { printable, show } from '../../format/text.ts';
import { CRASH } from '../../journal/journal.ts';
import {
  factsOf,
  MAX_WARNINGS,
  UNSTORED_PIXELS,
  type Warning,
  warningOf,
  watchDigest,
} from '../../page/schema.ts';
import type { Progress } from '../../page/setup.ts';
import { admit } from '../../run/admission.ts';
import { Tally } from '../../run/tally.ts';
import { type Change, failedVerdict, type Verdict } from '../../run/verdict.ts';
import type { VerifyOptions } from '../../run/verify.ts';
import type { Engine } from '../browsers/engines.ts';
import type { Target } from '../target.ts';
import type { Verifier } from '../verifier.ts';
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
    admit(reader, options);
    const { tally, warnings } = survey(reader, options);
    const changed = await runner.replays.changes(reader, options.strict);
    if (changed.length > 0) await onChanged?.(changed);
    if (runner.watch !== undefined && factsOf(header).watch !== watchDigest(runner.watch)) {
      const message =
        'It was not recorded with this --watch, so that gives the result but is not checked.';
      warnings.push({ topic: 'watch', subject: '', message });
    }
    const painting = paintsFor(warnings);
    const { tick, stop, result } =
      reader.lastTick < 0
        ? CUT_AT_START
        : await runner.run(reader, bytes, { checks: options.checks, painting }, onTick);
    const { status = 'error', message = '' } = stop ?? {};
    const at = runner.placeIn(stop?.stack);
    const findings = warnings.map(({ message }) => ({
      kind: 'warning',
      message: printable(message, 1000),
      proven: false,
    }));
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
    const changed = (error as { changes?: Change[] } | null)?.changes;
    return {
      ...failedVerdict(error),
      ...(reader && { header: reader.header }),
      ...(changed && { changed }),
    };
  }
}

const CUT_AT_START: Progress = {
  tick: 0,
  stop: { status: 'incomplete', tick: 0, message: 'The file was cut short before its first tick.' },
};

/** Goes through the file once, before any of it runs. Throws for an answer that is not allowed. */
function survey(
  reader: FileReader,
  { allow }: VerifyOptions,
): { tally: Tally; warnings: Warning[] } {
  const tally = new Tally(allow, reader.header);
  const warnings: Warning[] = [];
  let threw = false;
  for (const record of reader.records()) {
    tally.add(record);
    for (const entry of record.entries) {
      const warning = warningOf(entry);
      if (warning && warnings.length < MAX_WARNINGS) warnings.push(warning);
      if (entry.kind !== CRASH || threw) continue;
      threw = true;
      const message = `When recorded, the page threw at tick ${record.tick}: ${show(entry.value)}`;
      warnings.push({ topic: CRASH, subject: '', message });
    }
  }
  return { tally, warnings };
}

/** Nothing needs to be painted where every pixel that the game reads back is in the file. */
export function paintsFor(warnings: Warning[]): boolean {
  return warnings.some(({ topic }) => topic === UNSTORED_PIXELS);
}
