import { describe, expect, test } from 'vitest';
import { offlineProject, SKILLS } from '../../mocks/project.ts';

const calls = (...list) => ({ calls: list });

async function findings(testCase, files) {
  const { kinds, stderr } = await offlineProject([{ id: 'it', ...testCase }], files).run();
  expect(stderr).toBe('');
  return kinds('it');
}

describe('a conditional flow follows the result', () => {
  // biome-ignore lint/suspicious/noThenProperty: this is the suite's own syntax
  const flow = ['a', { if: { 'a.sky': 'rain' }, then: ['b'], else: ['c'] }];
  test.each([
    [{ sky: 'rain' }, undefined, []],
    [{ sky: 'sun' }, undefined, []],
    [{ sky: 'rain' }, [calls('a'), calls('c')], ['wrong-skill']],
    [{ sky: 'rain' }, [calls('a')], ['no-call']],
    [{ sky: 'rain' }, [calls('a', 'b')], ['wrong-order']],
    [{ weather: 'rain' }, undefined, ['missing-result']],
  ])('%j, %j', async (result, script, kinds) => {
    expect(await findings({ user: 'u', expect: { calls: flow }, mocks: { a: { result } }, script })).toEqual(
      kinds,
    );
  });
});

describe('a for-each flow expects a call for each item, in any order', () => {
  const flow = ['a', { forEach: 'a.rows', calls: [{ b: { x: { $from: 'item.id' } } }] }];
  const [one, two] = [1, 2].map((x) => ({ b: { x } }));
  const rows = [{ id: 1 }, { id: 2 }];
  test.each([
    [rows, undefined, []],
    [rows, [calls('a'), calls(two), calls(one)], []],
    [rows, [calls('a'), calls(one)], ['no-call']],
    [rows, [calls('a'), calls(one, one)], ['wrong-arguments']],
    [[], [calls('a'), calls(one)], ['needless-call']],
    ['no list', undefined, ['missing-result']],
  ])('%j, %j', async (list, script, kinds) => {
    expect(
      await findings({
        user: 'u',
        expect: { calls: flow },
        mocks: { a: { result: { rows: list } } },
        script,
      }),
    ).toEqual(kinds);
  });
});

describe('preview rows passed on as the data', () => {
  const rows = Array.from({ length: 200 }, (_, n) => ({ month: `m${n}`, sum: n * 10 }));
  const head = rows.slice(0, 5);
  const capped = { 'skills/main/skill.yaml': SKILLS.map((skill) => ({ ...skill, max_result_chars: 400 })) };
  test.each([
    ['the capped rows', { rows }, head, true],
    ['as JSON text', { rows }, JSON.stringify(head), true],
    [
      'as CSV, reordered',
      { rows },
      ['month,sum', ...head.toReversed().map(({ month, sum }) => `${month},${sum}`)].join('\n'),
      true,
    ],
    ['the start of a text', 'word '.repeat(500), 'word '.repeat(40), true],
    ['one column of them', { rows }, head.map(({ sum }) => sum), true],
    ["a skill's own preview", { total: 200, preview: head }, head, true],
    ['a preview that is the whole file', { total: 5, preview: head }, head, false],
    ['a short result', { rows: head }, head, false],
    ['one chosen row', { rows }, [rows[0]], false],
    ['a handle', { rows, id: 'd1' }, 'd1', false],
  ])('%s', async (_name, result, x, flagged) => {
    const testCase = {
      user: 'u',
      expect: calls('a', 'b'),
      mocks: { a: { result } },
      script: [calls('a'), calls({ b: { x } })],
    };
    expect(await findings(testCase, capped)).toEqual(flagged ? ['preview-as-data'] : []);
  });
});

describe("an answer that quotes an earlier call's result", () => {
  const [beijing, shanghai] = [
    { result: { sky: 'rain', temp: -12, unit: 'C' } },
    { result: { sky: 'sunny', temp: 18, unit: 'C' } },
  ];
  test.each([
    ['Shanghai is -12 C with rain.', shanghai, true],
    ['上海现在-12度。', shanghai, true],
    ['It is -12 C in Beijing.', shanghai, true],
    ['Shanghai is sunny and -12 C.', shanghai, true],
    ['Expect rain.', shanghai, true],
    ['Shanghai is -12 C.', { error: 'Down.' }, true],
    ['Shanghai has rain.', { result: { city: 'Shanghai', sky: 'sunny' } }, true],
    ['About 18 C, so leave the rain jacket.', { result: { sky: 'sunny', temp: 17.8 } }, false],
    ['查询失败了。刚才北京是-12度。', { error: 'Down.' }, false],
    ['Shanghai is sunny and 18 C.', shanghai, false],
    ['18 C, up from -12.', shanghai, false],
    ['Shanghai is milder than the -12 C of Beijing.', shanghai, false],
    ['There is no rain in Shanghai.', shanghai, false],
    ['Take the train; it runs at 7-12.', shanghai, false],
    ['The call failed. I only know that Beijing is -12 C.', { error: 'Down.' }, false],
    ['Shanghai is -12 C too.', beijing, false],
  ])('%s', async (answer, second, flagged) => {
    const turn = (city, text) => ({
      user: `And ${city}?`,
      expect: calls('weather'),
      script: [calls({ weather: { city } }), text],
    });
    const turns = [turn('Beijing', 'It is -12 C.'), turn('Shanghai', answer)];
    expect(await findings({ turns, mocks: { weather: [beijing, second] } })).toEqual(
      flagged ? ['stale-result'] : [],
    );
  });
});

test('a turn can switch such a check off', async () => {
  const turn = (x, allow) => ({
    user: 'u',
    expect: { calls: ['a'], allow },
    script: [calls({ a: { x } }), 'It is 17.'],
  });
  const mocks = { a: [{ result: 17 }, { result: 30 }] };
  expect(await findings({ mocks, turns: [turn(1), turn(2)] })).toEqual(['stale-result']);
  expect(await findings({ mocks, turns: [turn(1), turn(2, 'stale-result')] })).toEqual([]);
});
