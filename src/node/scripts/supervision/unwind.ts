// For a watchdog thread. Through the inspector, it can look at the main thread's stack and unwind
// it even in the middle of an endless loop, in JavaScript or in WebAssembly.
import { Session } from 'node:inspector/promises';

const WHOLE_STACK = 'Error.stackTraceLimit = 1000; new Error().stack';
// Once unwound, the main thread has nothing to wait for, and might end before it hears why.
const STAY_ALIVE = 'void setTimeout(() => {}, 10_000)';

/** Gives the stack that it unwound. It leaves a main thread alone that is busy with retick's own work. */
export async function unwindIfInGame(scriptName: string): Promise<string | undefined> {
  const session = new Session();
  session.connectToMainThread();
  const { result } = await session.post('Runtime.evaluate', { expression: WHOLE_STACK });
  const isInGame = String(result.value).includes(scriptName);
  if (isInGame) {
    await session.post('Runtime.evaluate', { expression: STAY_ALIVE });
    await session.post('Runtime.terminateExecution');
  }
  session.disconnect();
  return isInGame ? result.value : undefined;
}
