import { expect, test } from 'vitest';
import { natives } from './games/natives.js';
import { gameOf, inGame } from './in-game.js';

const { verify } = await import('../../src/index.ts');
const { retick, scratch } = await import('../support/cli.js');
const { recordTicks } = await import('../support/runs.js');

class Percent extends Intl.NumberFormat {
  constructor() {
    super('en', { style: 'percent' });
  }
}
const madeOutside = new Intl.DateTimeFormat('fi', { timeZone: 'UTC' });
const { format } = new Intl.NumberFormat('fr');

function survey() {
  const words = new Intl.Segmenter('en', { granularity: 'word' }).segment('Two words');
  const failure = (attempt) => {
    try {
      return attempt();
    } catch (error) {
      return error instanceof RangeError;
    }
  };
  return [
    ['ä'.localeCompare('z', 'sv'), 'ä'.localeCompare('z', 'de'), 'I'.toLocaleLowerCase('tr')],
    [0, -0, Number.NaN, 5n, 1234.5].map((value) => value.toLocaleString('de')),
    [1234.5, new Date(0)].toLocaleString('de', { timeZone: 'UTC' }),
    ['sv', 'de'].map((tag) => (1234.5).toLocaleString(new Intl.Locale(tag))),
    [0, 2].map((digits) =>
      (1).toLocaleString('en', Object.create({ minimumFractionDigits: digits })),
    ),
    [new Date(0).toLocaleDateString('ja'), new Date(0).toLocaleTimeString('en')],
    [
      madeOutside.format(0),
      madeOutside.formatToParts(new Date(0)),
      madeOutside.formatRange(0, 1e9),
    ],
    [[1000.5, 2000.5].map(format), new Percent().format(0.5), Intl.NumberFormat('hi').format(1e6)],
    natives.earlyFormats.map((early) => early.format(1234.5)),
    [new Intl.PluralRules('pl').select(22), new Intl.RelativeTimeFormat('es').format(-1, 'day')],
    [['a', 'b'], ['c']].map((list) => new Intl.ListFormat('en').format(list.values())),
    [
      new Intl.DisplayNames('en', { type: 'region' }).of('SE'),
      `${new Intl.Locale('sv').maximize()}`,
    ],
    [[...words], words.containing(5), words.containing(9)],
    [new Intl.Collator().resolvedOptions(), Intl.Collator.supportedLocalesOf(['sv', 'zz'])],
    [Intl.getCanonicalLocales('EN-us'), failure(() => (1).toLocaleString('no such locale'))],
  ];
}

test('locale calls answer as they natively do, and each is journaled once', async () => {
  const { run, bytes } = await recordTicks(gameOf(survey), 5);
  expect(run.state.value).toEqual(survey());
  const { status, result, journal } = await verify(gameOf(survey), bytes);
  expect([status, result]).toEqual(['match', survey()]);
  expect(new Set(Object.values(journal))).toEqual(new Set([1]));
  expect(Object.keys(journal)).toEqual(
    expect.arrayContaining([
      'locale:localeCompare("ä","z","sv")',
      'locale:Date.toLocaleDateString(0,"ja")',
      'locale:NumberFormat("fr").format(2000.5)',
      'locale:NumberFormat("en",{style:"percent"}).format(0.5)',
      'locale:NumberFormat#1.format(1234.5)',
      'locale:Collator().resolvedOptions()',
    ]),
  );
});

test('this machine answers a question that the recording lacks, and the verdict says so', async () => {
  const asking = (late) => gameOf((ctx) => 'b'.localeCompare(ctx.tick < 7 ? 'c' : late));
  const { bytes } = await recordTicks(asking('c'), 10);
  const findings = [{ message: expect.stringContaining('localeCompare("b","d")') }];
  expect(await verify(asking('d'), bytes)).toMatchObject({ status: 'match', findings });
  expect(await verify(asking('a'), bytes)).toMatchObject({ status: 'diverged', tick: 7 });
});

test("a date format with no date shows the game's time", async () => {
  const startTime = Date.UTC(2001, 1, 3);
  expect(await inGame(() => madeOutside.format(), { startTime })).toBe('3.2.2001');
});

test('a turn order sorted under a Swedish locale replays under a German one', async () => {
  const cwd = scratch({
    'game.js': `
      const { compare } = new Intl.Collator();
      const names = ['Ärla', 'Zed', 'anna'];
      export default {
        setup: () => ({}),
        update(state) {
          state.order = [names.toSorted((a, b) => a.localeCompare(b)), names.toSorted(compare)];
        },
        result: (state) => state.order.map(String),
      };`,
  });
  const under = (LC_ALL, ...args) => retick([...args, '--json'], { cwd, env: { LC_ALL } });
  const recordUnder = async (locale, file) =>
    (await under(locale, 'record', 'game.js', '--ticks', 5, '-o', file)).json[0].result;
  const swedish = ['anna,Zed,Ärla', 'anna,Zed,Ärla'];
  expect(await recordUnder('sv_SE.UTF-8', 'sv.retick')).toEqual(swedish);
  expect(await recordUnder('de_DE.UTF-8', 'de.retick')).toEqual(['anna,Ärla,Zed', 'anna,Ärla,Zed']);
  const { json } = await under('de_DE.UTF-8', 'verify', 'game.js', 'sv.retick');
  expect(json[0]).toMatchObject({ status: 'match', result: swedish });
});
