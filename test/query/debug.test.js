import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generatedPositionFor, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { gameOf } from '../diagnose/support.js';
import { noticeWith, servedPlayer, useBrowser } from '../player/support.js';
import { ROOT, startRetick, until } from '../support/cli.js';

const SOURCE = readFileSync(join(ROOT, 'test/vectors/faults/breakpoint.ts'), 'utf8');

/** Speaks the inspector protocol, as DevTools and VS Code do. */
async function attach(url) {
  const socket = new WebSocket(url);
  await once(socket, 'open');
  let calls = 0;
  socket.on('message', (text) => {
    const { id, method, params, result } = JSON.parse(text);
    socket.emit(method ?? `answer ${id}`, params ?? result);
  });
  const call = async (method, params) => {
    socket.send(JSON.stringify({ id: ++calls, method, params }));
    return (await once(socket, `answer ${calls}`))[0];
  };
  return { socket, call };
}

test('a breakpoint and a debugger statement each stop once, on their lines of the .ts file', async () => {
  const game = gameOf(SOURCE.replace(/console\.log.*/, 's.n += 10;'));
  const running = startRetick(['debug', game.path, await game.record(20), '--port', 0]);
  const { socket, call } = await attach(
    await until(() => /ws:\S+/.exec(running.output.stdout)?.[0]),
  );
  let script;
  socket.on('Debugger.scriptParsed', (parsed) => {
    if (parsed.url.startsWith('retick-game')) script = parsed;
  });
  await call('Debugger.enable');
  const map = new TraceMap(await (await fetch(script.sourceMapURL)).text());
  const source = map.sources.find((each) => each.endsWith('/game.ts'));
  const { line, column } = generatedPositionFor(map, { source, line: 5, column: 24 });
  await call('Debugger.setBreakpoint', {
    location: { scriptId: script.scriptId, lineNumber: line - 1, columnNumber: column },
  });
  const stops = [];
  socket.on('Debugger.paused', async ({ callFrames: [{ callFrameId, location }] }) => {
    const { result } = await call('Debugger.evaluateOnCallFrame', {
      callFrameId,
      expression: 'ctx.tick',
    });
    const at = originalPositionFor(map, {
      line: location.lineNumber + 1,
      column: location.columnNumber,
    });
    stops.push([result.value, at.source, at.line]);
    await call('Debugger.resume');
  });
  await call('Runtime.runIfWaitingForDebugger');
  await until(() => running.output.stdout.includes('match'));
  socket.close();
  expect((await running.ended).code).toBe(0);
  expect(stops).toEqual([
    [5, source, 4],
    [6, source, 5],
  ]);
});

const openTab = useBrowser();

test('the player stops once, when that tick is shown, and never in a copy that answers', async () => {
  const game = gameOf(SOURCE, 'game.ts');
  const file = await game.record(20);
  const page = await openTab('about:blank');
  const session = await page.createCDPSession();
  let stops = 0;
  session.on('Debugger.paused', () => {
    stops++;
    void session.send('Debugger.resume');
  });
  await session.send('Debugger.enable');
  await page.goto(`${await servedPlayer(game.folder, file, 'game.ts')}#tick=2`);
  await (await page.waitForSelector('.row[data-path=n]')).click();
  await page.waitForSelector('.plots svg');
  await sleep(300);
  expect(stops).toBe(0);
  await page.keyboard.press('Space');
  await noticeWith(page, 'matches');
  expect(stops).toBe(1);
});
