import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { traceWrites } from '../../src/node/build/trace-writes.ts';
import { rewriteHtml } from '../../src/node/games/page/rewrite-html.ts';
import { rewriteScript } from '../../src/node/games/page/rewrite-script.ts';
import { WRITE_HOOK } from '../../src/portable/hooks.ts';

const INJECTED = '<script src="/__retick/page.js"></script>';
const rewrite = (html, options) =>
  rewriteHtml(html, { injected: '/__retick/page.js', lowered: true, replaying: false, ...options });

test.each([
  ['<!DOCTYPE html>\r\n<HTML><HEAD lang=en>|<script>a</script>'],
  ['<!-- <head> --><!doctype html>|<script>a</script>'],
  ['<html>|<body><script>a</script>'],
  ['|<canvas></canvas><script>a</script>'],
  ['<!doctype html>|<script>a</script><html><head></head>'],
])('the script goes first, but after the doctype: %j', (marked) => {
  expect(rewrite(marked.replace('|', ''))).toBe(marked.replace('|', INJECTED));
});

test('lowers ** in scripts and handlers only, and keeps every line', () => {
  const page = `<p onclick="x = a ** b && '&quot;'">2 ** 3</p><script type="x-shader">a ** b</script>
    <script integrity="sha256-x\n" async src="a.js"></script><script>\nx = a ** b</script>`;
  const served = rewrite(page);
  expect(served.match(/\(a, b\)/g)).toHaveLength(2);
  expect(served).toMatch(/>2 \*\* 3<.*x-shader">a \*\* b</);
  expect(served).not.toMatch(/integrity|async/);
  expect(served.split('\n')).toHaveLength(page.split('\n').length);
  expect(rewrite(page, { lowered: false })).not.toContain('(a, b)');
});

test('a replay makes no early connection and is not sent elsewhere', () => {
  const page =
    '<link rel="preconnect" href="//a.test"><meta http-equiv="Refresh" content="0;//a.test">';
  expect(rewrite(page)).toMatch(/preconnect.*Refresh/);
  expect(rewrite(page, { replaying: true })).not.toMatch(/preconnect|Refresh/);
});

test('traced code does what it did on the same lines, and tells of each write', () => {
  const code = 'var a = [], n = 0\nn++\nif (n) a.push(n += 2)\nelse++n\n;[n] = [n ** 2]';
  const keys = [];
  const page = { [WRITE_HOOK]: (value, key) => keys.push(key) && value };
  const traced = traceWrites(code).toString();
  runInNewContext(traced, page);
  expect([page.n, [...page.a], keys]).toEqual([9, [3], ['n', 'n', undefined, undefined]]);
  expect(traced.split('\n')).toHaveLength(5);
});

test('leaves code that does not parse to the browser', () => {
  expect(rewriteScript('a ** import(', { lowered: true })).toBe('a ** import(');
});

test.each([
  ['location.port', 2],
  ['let a = 1\nlocation.port', 2],
  ['window["location"].port', 2],
  ['({ location }).location.port', 2],
  ['new location.Box().size', 3],
  ['window.absent?.location.port', undefined],
  ['((location) => location.port)({ port: 7 })', 7],
  ['const level = {}; level.location = 4; level.location++; level.location', 5],
  ['const { location: where = 6 } = {}; where', 6],
  ['({ location() { return this.n }, n: 8 }).location()', 8],
  ['typeof missing === "undefined" && typeof location', 'object'],
])('a replay gets the recorded location, and all else as it was: %s', (code, value) => {
  const location = { port: 1 };
  const recorded = {
    port: 2,
    Box: class {
      size = 3;
    },
  };
  const __retickPlace = (read) => (read === location ? recorded : read);
  const rewritten = rewriteScript(code, { lowered: true, hooksAddress: true });
  const page = { location, window: { location }, __retickPlace };
  expect(runInNewContext(rewritten, page)).toBe(value);
  expect(rewritten.split('\n')).toHaveLength(code.split('\n').length);
});

test('code that reads location out of reach tells the recorder', () => {
  const warned = [];
  const run = (code) =>
    runInNewContext(rewriteScript(code, { lowered: true, warnsAs: code }), {
      location: {},
      __retickUnreached: (name) => warned.push(name),
    });
  run('location.href');
  run('eval("location.href")');
  expect(warned).toEqual(['eval("location.href")']);
});
