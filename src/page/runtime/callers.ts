// Tells the game's code from the console's, an extension's or a test driver's, by the call stack.
import { OWN_PATH } from './schema.ts';

const FRAME_URL = /(https?:\/\/[^\s()]+):(\d+):\d+\)?$/;
const NO_FILE = /<anonymous>:\d|pptr:|-extension:|debugger eval code/;
const ownScript = (document.currentScript as HTMLScriptElement | null)?.src;

function stackFrames(): string[] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Number.POSITIVE_INFINITY;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return String(stack).trim().split('\n');
}

function isOwn(url: string | undefined): boolean {
  return url !== undefined && (url === ownScript || url.includes(OWN_PATH));
}

/** The file and line at which the browser entered this call, if that is in a script of the page's. */
export function entryInPage(): string | undefined {
  const outermost = stackFrames().at(-1) ?? '';
  const [, url, line] = FRAME_URL.exec(outermost) ?? [];
  if (!url || isOwn(url) || /\beval\b/.test(outermost)) return undefined;
  return `${new URL(url).pathname.replace(/\/$/, '/index.html')}:${line}`;
}

/** True only where it is plain that no code of the page's has a part in this call. */
export function calledByOutsider(): boolean {
  const frames = stackFrames().filter((frame) => !isOwn(FRAME_URL.exec(frame)?.[1]));
  return (
    frames.some((frame) => NO_FILE.test(frame)) &&
    !frames.some((frame) => /https?:\/\//.test(frame))
  );
}
