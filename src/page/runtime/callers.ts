// Tells the game's code from the console's, an extension's or a test driver's, by the call stack.

import { parseStack, type StackFrame } from '../../format/stack.ts';
import { OWN_PATH } from '../../upload/protocol.ts';
import { here } from './runtime.ts';

const NO_FILE = /<anonymous>:\d|pptr:|-extension:|webkit-masked-url:|debugger eval code/;

function stackFrames(): string[] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Number.POSITIVE_INFINITY;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return String(stack).trim().split('\n');
}

/** Where a frame is, if it is in a script that was served. Code that `eval` runs is in none. */
function servedFrame(text: string): StackFrame | undefined {
  const [frame] = /\beval\b/.test(text) ? [] : parseStack(text);
  return frame && /^(blob:)?https?:/.test(frame.file) ? frame : undefined;
}

function isOwn({ file }: StackFrame): boolean {
  return file === here.realm.ownScript || file.includes(OWN_PATH) || file.endsWith('/@vite/client');
}

/** The file and line at which the browser entered this call, if that is in a script of the page's. */
export function entryInPage(): string | undefined {
  const frame = servedFrame(stackFrames().at(-1) ?? '');
  if (!frame || isOwn(frame)) return undefined;
  const { pathname } = new URL(frame.file.replace(/^blob:/, ''));
  return `${pathname.replace(/\/$/, '/index.html')}:${frame.line}`;
}

/** Whether this call comes by way of a script of the page's. */
export function pageIsOnStack(): boolean {
  return stackFrames()
    .map(servedFrame)
    .some((frame) => frame && !isOwn(frame));
}

/** True only where it is plain that no code of the page's has a part in this call. */
export function calledByOutsider(): boolean {
  const frames = stackFrames().filter((text) => {
    const frame = servedFrame(text);
    return !frame || !isOwn(frame);
  });
  return (
    frames.some((frame) => NO_FILE.test(frame)) &&
    !frames.some((frame) => /https?:\/\//.test(frame))
  );
}
