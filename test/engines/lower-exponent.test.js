import { runInNewContext } from 'node:vm';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { expect, test } from 'vitest';
import { lowerExponent } from '../../src/node/build/lower-exponent.ts';

/** Each script, with how many powers it works out. */
const SCRIPTS = [
  ['2 ** 3 ** 2', 2],
  ['(2 ** 3) ** 2 * 2 ** -1', 3],
  ['(1, 2) ** (3, 4)', 1],
  ['2 /* ** */ ** // **\n 3', 1],
  ['2/**/**3', 1],
  ['2**/**/3', 1],
  ['let a = 2n, b = 70n; a **= b; a ** b', 2],
  ['2n ** 64n', 0],
  ['let x = 2; x **= x **= 3; x', 2],
  ['let x = 2; (x) **= 3', 1],
  ['let a = 2\nlet b = a\na ** b', 1],
  ['const o = { p: 2 }\no.p **= 3\no.p', 1],
  ['const o = { p: 2 }; if (!o) o.p **= 3; else o.p **= 2; o.p', 1],
  ['const o = { p: 2 }; switch (1) { case 1: o.p\no.p **= 3 } o.p', 1],
  ['const o = [2, 3]; let i = 0; o[i++] **= o[i++]; [o, i]', 1],
  ['const o = [2, 3]; o[0, 1] **= 2; ((o)\n[(2 ** 0)])\n**=\n2 ** 1; o', 4],
  ['let n = 0; const o = { p: 2 }; (() => (n++, o))().p **= (o.p = 5); [o, n]', 1],
  ['const o = { e: 3, v: 2, k: 2 }, e = 2, k = "k"; o.v **= e; o[k] **= o.e; o', 2],
  ['new (class { #p = 3; f() { return this.#p **= 2; } })().f()', 1],
  ['({ __proto__: { p: 3 }, f() { super.p **= 2; super["p"] **= 3; return this.p; } }).f()', 2],
  [
    'function* g(o) { (yield o).p **= yield; } const o = { p: 2 }, i = g(o); i.next(i.next().value); i.next(5); o',
    1,
  ],
  ['(async (o) => { o[await "p"] **= await 3; return (await o.p) ** 2; })({ p: 2 })', 2],
  ['"use strict"; try { Object.freeze({ p: 2 }).p **= 2; } catch (error) { error.name; }', 1],
  ['const Math = {}; with ({ a: 3 }) a ** 2', 1],
  ['const [a = 2 ** 2, { [2 ** 1]: b }] = [undefined, { 2: "2 ** 3" }]; [a, b]', 2],
];

test.each(SCRIPTS)('lowering keeps the meaning and the lines of %j', async (script, powers) => {
  const { code } = lowerExponent(script);
  let calls = 0;
  const __retickPow = (base, exponent) => {
    calls++;
    return base ** exponent;
  };
  const expected = await runInNewContext(script);
  expect(await runInNewContext(code, { __retickPow })).toEqual(expected);
  expect(calls).toBe(powers);
  expect(await runInNewContext(code), 'where retick is absent').toEqual(expected);
  expect(code.split('\n').length).toBe(script.split('\n').length);
});

test('code with no such operator is left as it is', () => {
  const code = '/** A comment. */ export const stars = "a ** b"; // c ** d';
  const lowered = lowerExponent(code);
  expect([lowered.code, lowered.map()]).toEqual([code, undefined]);
});

test('the source map leads back to the original column', () => {
  const original = 'import a from "a";\nexport const b = a ** 2 + fail();';
  const { code, map } = lowerExponent(original, { source: 'b.js' });
  const column = (text) => text.split('\n')[1].indexOf('fail');
  expect(column(code)).not.toBe(column(original));
  expect(originalPositionFor(new TraceMap(map()), { line: 2, column: column(code) })).toMatchObject(
    { source: 'b.js', line: 2, column: column(original) },
  );
});
