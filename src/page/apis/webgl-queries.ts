// Drivers drop unused variables and number the rest, each in its own way. The game gets the
// recorder's answers, and what it hands back is translated for this browser's driver.

import { channelFor } from '../runtime/channel.ts';
import { journalCalls, journalValue } from '../runtime/journaled.ts';
import { type Anything, eachMember, patchMethods, type Table } from '../runtime/patch.ts';
import { runtime, warn } from '../runtime/runtime.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { checkCalls } from './canvas.ts';

const QUERIES = `getActiveUniforms getUniformIndices getActiveUniformBlockParameter getFragDataLocation
  getTransformFeedbackVarying getBufferParameter getTexParameter getRenderbufferParameter getSamplerParameter`;
/** Every driver has this attribute, and a program that lacks one seldom uses it. */
const SPARE_ATTRIBUTE = 15;

/** Locations of uniforms that the recorder's driver kept and this one dropped. */
const madeUp = new WeakSet<object>();
/** For each program, its uniform blocks' names by their recorded numbers. */
const blockNames = new WeakMap<object, Map<number, string>>();

export function journalWebglQueries(contexts: string, uniformSetters: string): void {
  const named = (keys: string): Table => ({ [contexts]: keys });
  journalCalls('device', named(`${QUERIES} getUniform getVertexAttribOffset`));
  patchMethods(
    named('getVertexAttrib getIndexedParameter getFramebufferAttachmentParameter'),
    valueOrOwnObject,
  );
  patchMethods(named('getUniformLocation'), getUniformLocation);
  patchMethods(named('getAttribLocation'), (_context, args, native, key) => {
    const real = native(...args);
    if (!wasFound(key, args[1], real >= 0)) return -1;
    return real >= 0 ? real : SPARE_ATTRIBUTE;
  });
  patchMethods(
    named('getUniformBlockIndex getActiveUniformBlockName'),
    (_context, args, native, key) => {
      const answer = journalValue('device', key, () => native(...args));
      const [program, asked] = args;
      const [index, name] = key === 'getUniformBlockIndex' ? [answer, asked] : [asked, answer];
      blockNames.set(program, (blockNames.get(program) ?? new Map()).set(index, name));
      return answer;
    },
  );
  patchMethods(named('getBufferSubData'), (_context, args, native, key) => {
    warn('readback', key, `What ${key} reads is not stored, and may differ in another browser.`);
    return native(...args);
  });
  // Answers are handed out in order, so a replay must be held to the same questions.
  checkCalls(named(`${QUERIES} getUniformBlockIndex getActiveUniformBlockName`), false);
  if (!runtime.session.live) translateForDriver(named, uniformSetters);
}

function translateForDriver(named: (keys: string) => Table, uniformSetters: string): void {
  patchMethods(named('uniformBlockBinding'), (context, [program, index, binding], native) => {
    const name = blockNames.get(program)?.get(index);
    const own = name ? withoutRecording(() => context.getUniformBlockIndex(program, name)) : index;
    if (own !== context.INVALID_INDEX) native(program, own, binding);
  });
  eachMember(named(uniformSetters), (holder, key) => {
    const native = holder[key];
    if (!native) return;
    // Not by patchMethod: a game makes thousands of these calls a frame.
    holder[key] = function (this: unknown, ...args: object[]): void {
      if (!madeUp.has(args[0])) native.apply(this, args);
    };
  });
}

function wasFound(key: string, name: unknown, isFound: boolean): boolean {
  const [recorded = isFound] =
    channelFor('device', key, [true]).read(() => [isFound], String(name)) ?? [];
  return recorded === true;
}

function getUniformLocation(
  _context: object,
  args: Anything[],
  native: Anything,
  key: string,
): unknown {
  const real = native(...args);
  if (!wasFound(key, args[1], real !== null)) return null;
  if (real) return real;
  const location = Object.create(WebGLUniformLocation.prototype);
  madeUp.add(location);
  return location;
}

/** One of the game's own objects, such as a bound buffer, needs no journal. */
export function isOwnObject(answer: unknown): boolean {
  return typeof answer === 'object' && answer !== null && !('length' in answer);
}

function valueOrOwnObject(
  _context: object,
  args: Anything[],
  native: Anything,
  key: string,
): unknown {
  const real = native(...args);
  return isOwnObject(real) ? real : journalValue('device', `${key}(${args.at(-1)})`, () => real);
}
