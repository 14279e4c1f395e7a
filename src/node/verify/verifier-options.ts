import { RetickError } from '../../format/errors.ts';
import { show } from '../../format/text.ts';
import { asRecorded, isPlainObject } from '../../format/values.ts';
import type { VerifyOptions } from '../../run/playback.ts';
import { checkPolicy } from '../../run/policy.ts';
import type { VerifierOptions } from '../../run/verifier.ts';
import { ENGINES } from '../browsers/engines.ts';
import { MAX_JOBS } from './pool/protocol.ts';

/** What a value must be, in words and as a test. */
type Rule = { mustBe: string; test(value: unknown): boolean };
/** An option with `null` has its check in `checkOptions`. */
type Rules<Options> = Record<keyof Options, Rule | null>;

const wholeNumber = (min: number, max = Infinity): Rule => ({
  mustBe: `a whole number from ${min} ${max === Infinity ? 'up' : `to ${max}`}`,
  test: (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
});
const oneOf = (words: readonly unknown[]): Rule => ({
  mustBe: `one of ${words.join(', ')}`,
  test: (value) => words.includes(value),
});
const text: Rule = { mustBe: 'a string', test: (value) => typeof value === 'string' };
const seconds: Rule = {
  mustBe: 'a number of seconds above 0',
  test: (value) => typeof value === 'number' && value > 0,
};

const FILE_RULES: Rules<VerifyOptions> = {
  expect: null,
  allow: null,
  maxTicks: null,
  strict: null,
  checks: oneOf(['all', 'asserts', 'none']),
  local: null,
};

const VERIFIER_RULES: Rules<VerifierOptions> = {
  ...FILE_RULES,
  jobs: wholeNumber(1, MAX_JOBS),
  maxQueue: wholeNumber(0),
  engine: oneOf(ENGINES),
  timeout: seconds,
  tickTimeout: {
    mustBe: 'a finite number of seconds above 0',
    test: (value) => seconds.test(value) && value !== Infinity,
  },
  maxMemory: wholeNumber(128, 1_000_000),
  watch: text,
  root: text,
};

/** Checks them, and gives a copy. */
export function verifierOptions(options: VerifierOptions): VerifierOptions {
  return checkOptions(options, VERIFIER_RULES);
}

/** Checks one file's options, and lays a copy of them over the verifier's. */
export function fileOptions(defaults: VerifyOptions, options: VerifyOptions): VerifyOptions {
  const given = checkOptions(options, FILE_RULES);
  const expect = given.expect && { expect: { ...defaults.expect, ...given.expect } };
  return { ...defaults, ...given, ...expect };
}

function checkOptions<Options extends VerifyOptions>(
  options: Options,
  rules: Rules<Options>,
): Options {
  if (!isPlainObject(options)) refuse('options', 'The options must be an object', options);
  const known = new Map<string, Rule | null>(Object.entries(rules));
  const copy: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    const rule = known.get(name);
    if (rule === undefined) refuse(name, `The options are ${[...known.keys()].join(', ')}`, name);
    // It must not take away what the verifier demands.
    if (value === undefined) continue;
    if (rule && !rule.test(value)) refuse(name, `${name} must be ${rule.mustBe}`, value);
    try {
      // A file may wait for its turn while the caller changes the object.
      copy[name] = structuredClone(name === 'local' ? asRecorded(value, name) : value);
    } catch {
      refuse(name, `${name} must be plain data`, value);
    }
  }
  checkPolicy(options);
  return copy as Options;
}

function refuse(argument: string, rule: string, given: unknown): never {
  throw new RetickError('usage', `${rule}, not ${show(given)}.`, { argument });
}
