import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lastRoles, liveProject } from '../../mocks/project.ts';

const paris = { weather: { city: 'Paris' } };
const rome = { weather: { city: 'Rome' } };
const call = (city, more) => ['weather', { city, ...more }];

async function play(testCase, replies, config, suite) {
  const cases = [{ id: 'it', user: 'u', ...testCase }];
  const files = { 'suites/suite.yaml': { ...suite, cases } };
  const { project, server } = await liveProject({ cases, replies: { u: replies }, config, files });
  const result = await project.run(['--only', 'model']);
  return { ...result, it: result.trial('it'), found: result.kinds('it'), requests: server.seen.length };
}

describe('planted mistakes get their own finding, and cost the fewest requests', () => {
  // Name, expectation, replies, findings, routed right, requests.
  test.each([
    ['right', { calls: [paris] }, [[call('Paris', { days: 2 })]], [], true, 1],
    ['rightly no call', { calls: [] }, ['Hello.'], [], true, 1],
    ['wrong skill', { calls: [paris] }, [['air']], ['wrong-skill'], false, 1],
    ['no call', { calls: [paris] }, ['Sunny.'], ['no-call'], false, 1],
    ['needless call', { calls: [] }, [['air']], ['needless-call'], false, 1],
    ['one call too many', { calls: ['a'] }, [['a', 'a']], ['needless-call'], false, 1],
    ['invented', { calls: [paris] }, [['forecast']], ['invented-skill'], false, 1],
    ['invented among extras', { calls: ['a'], extra: true }, [['a', 'z']], ['invented-skill'], false, 1],
    ['wrong order, one reply', { calls: ['a', 'b'] }, [['b', 'a']], ['wrong-order'], false, 1],
    ['wrong order, two replies', { calls: ['a', 'b'] }, [['b'], ['a']], ['wrong-order'], false, 1],
    [
      'swapped arguments',
      { calls: [paris, rome] },
      [[call('Rome'), call('Paris')]],
      ['wrong-order'],
      true,
      1,
    ],
    ['no coercion', { calls: [paris] }, [[call('Paris', { days: '2' })]], ['invalid-arguments'], true, 1],
    ['broken JSON', { calls: ['a'] }, [[['a', '{"x":']]], ['invalid-arguments'], true, 1],
    ['wrong arguments', { calls: [paris] }, [[call('Rome')]], ['wrong-arguments'], true, 1],
    [
      'wrong arguments mid-chain',
      { calls: [paris, 'a'] },
      [[call('Rome')], ['a']],
      ['wrong-arguments'],
      true,
      2,
    ],
    [
      'invalid, then mended',
      { calls: [paris, 'a'] },
      [['weather'], [call('Paris')], ['a']],
      ['invalid-arguments'],
      true,
      3,
    ],
    [
      'wrong answer',
      { calls: ['a'], answer: { $contains: 'sun' } },
      [['a'], 'Rain.'],
      ['wrong-answer'],
      true,
      2,
    ],
    ['answer alone', { answer: 42 }, [['a'], ' 42\n'], [], undefined, 2],
    ['forbidden later', { calls: ['a'], never: ['b'] }, [['a'], ['b']], ['forbidden-call'], false, 3],
    ['never alone', { never: ['b'] }, [['a']], [], true, 2],
    ['chain given up', { calls: ['a', 'b', 'c'] }, [['a']], ['no-call', 'no-call'], false, 2],
    ['chain derailed', { calls: ['a', 'b', 'c'] }, [['a'], ['air']], ['wrong-skill'], false, 2],
    ['two equal calls', { calls: ['a', 'a'] }, [['a']], ['no-call'], false, 2],
    ['any order', { calls: ['a', 'b'], order: 'any' }, [['b'], ['a']], [], true, 2],
    [
      'loose before strict',
      { calls: ['weather', paris], order: 'any' },
      [[call('Paris'), call('Rome')]],
      [],
      true,
      1,
    ],
    ['parallel group', { calls: [{ parallel: ['a', 'b'] }, 'c'] }, [['b', 'a'], ['c']], [], true, 2],
    [
      'parallel group left',
      { calls: [{ parallel: ['a', 'b'] }, 'c'] },
      [['a', 'c', 'b']],
      ['wrong-order'],
      false,
      1,
    ],
    ['second alternative', { calls: [{ oneOf: ['a', ['b', 'c']] }] }, [['b'], ['c']], [], true, 2],
    ['optional call left out', { calls: [{ oneOf: ['a', []] }, 'b'] }, [['b']], [], true, 1],
    [
      'alternative by arguments',
      { calls: [{ oneOf: [paris, [rome, 'a']] }] },
      [[call('Rome')], ['a']],
      [],
      true,
      2,
    ],
    ['extras allowed', { calls: [paris], extra: true }, [['a', call('Rome')], [call('Paris')]], [], true, 2],
    ['empty reply', { calls: [] }, [''], ['no-answer'], false, 1],
  ])('%s', async (_name, expectation, replies, kinds, routed, requests) => {
    const result = await play({ expect: expectation }, replies);
    expect([result.found, result.it.routed, result.requests]).toEqual([kinds, routed, requests]);
    expect(result.code).toBe(kinds.length > 0 ? 1 : 0);
  });
});

test('a critical case, and every case under finish, runs on to the answer', async () => {
  const replies = [['a'], ['b']];
  const early = await play({ expect: { calls: ['a'] } }, replies);
  expect(early.it).toMatchObject({ status: 'pass', endedEarly: true });
  for (const late of [
    await play({ critical: true, expect: { calls: ['a'] } }, replies),
    await play({ expect: { calls: ['a'] } }, replies, { agent: { finish: true } }),
  ]) {
    expect([late.found, late.it.endedEarly]).toEqual([['needless-call'], false]);
  }
});

test('an ignored skill neither counts nor ends the case', async () => {
  const suite = { ignore: ['note'] };
  expect((await play({ expect: { calls: ['a'] } }, [['note'], ['a']], {}, suite)).found).toEqual([]);
  expect((await play({ expect: { calls: [] } }, [['note'], ['a']], {}, suite)).found).toEqual([
    'needless-call',
  ]);
  expect((await play({ expect: { calls: ['note'] } }, ['No.'], {}, suite)).found).toEqual(['no-call']);
  expect((await play({ expect: { never: ['note'] } }, [['note']], {}, suite)).found).toEqual([
    'forbidden-call',
  ]);
});

test('repeating a failed call is no routing mistake, but changing it is a wrong argument', async () => {
  const testCase = {
    critical: true,
    expect: { calls: [paris] },
    mocks: { weather: [{ error: 'down' }, { result: 1 }] },
  };
  const again = [call('Paris')];
  expect((await play(testCase, [again, again])).found).toEqual([]);
  expect((await play(testCase, [again, [call('Rome')]])).found).toEqual(['wrong-arguments']);
  expect((await play(testCase, [again, again, again])).found).toEqual(['needless-call']);
});

test('$from takes a value that the model had really seen', async () => {
  const testCase = {
    expect: {
      calls: ['a', { b: { x: { $from: 'a.rows[*].id' } } }],
      answer: { $contains: { $from: 'a.total' } },
    },
    mocks: { a: { result: { rows: [{ id: 7 }, { id: 8 }], total: 15 } } },
  };
  expect((await play(testCase, [['a'], [['b', { x: 8 }]], 'It is 15.'])).found).toEqual([]);
  expect((await play(testCase, [['a'], [['b', { x: 9 }]], 'It is 16.'])).found).toEqual([
    'wrong-arguments',
    'wrong-answer',
  ]);
  expect((await play(testCase, [['a', ['b', { x: 8 }]], '15'])).found).toEqual(['wrong-arguments']);
});

test('each turn of a conversation is checked, and sees the ones before it', async () => {
  const turns = [
    { user: 'first', expect: { calls: [paris] } },
    { user: 'second', expect: { calls: [rome] } },
  ];
  const replies = { first: [[call('Paris')], 'Mild.'], second: [['air']] };
  const { project, server } = await liveProject({ cases: [{ id: 'it', turns }], replies });
  const { trial } = await project.run();
  expect(trial('it').findings).toMatchObject([{ kind: 'wrong-skill', skill: 'weather', turn: 2 }]);
  expect(lastRoles(server)).toBe('user,assistant,tool,assistant,user');
});

test('verdicts agree with a brute-force search, and no failure lacks a finding', async () => {
  const made = fc.tuple(fc.constantFrom('a', 'b'), fc.integer({ min: 0, max: 1 }));
  const wanted = fc.tuple(fc.constantFrom('a', 'b'), fc.constantFrom(0, 1, undefined));
  const steps = fc.array(fc.array(wanted, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 });
  const samples = fc.sample(fc.tuple(steps, fc.array(made, { maxLength: 4 }), fc.boolean()), 1500);

  const solvable = (todo, calls, exact, used = []) => {
    if (todo.length === 0) return true;
    const [[rank, [skill, x]], ...rest] = todo;
    return calls.some(
      ([name, value], at) =>
        name === skill &&
        (!exact || x === undefined || x === value) &&
        used.every(([otherRank, otherAt]) => otherAt !== at && (otherRank === rank || otherAt < at)) &&
        solvable(rest, calls, exact, [...used, [rank, at]]),
    );
  };
  const oracle = ([route, calls, extra], exact) => {
    const todo = route.flatMap((step, rank) => step.map((one) => [rank, one]));
    return (extra || todo.length === calls.length) && solvable(todo, calls, exact);
  };

  const cases = samples.map(([route, , extra], index) => ({
    user: `${index}`,
    expect: {
      extra,
      calls: route.map((step) => ({ parallel: step.map(([skill, x]) => ({ [skill]: { x } })) })),
    },
  }));
  const { project } = await liveProject({
    cases: [],
    replies: ({ user, step }) => {
      const calls = samples[Number(user)][1].map(([skill, x]) => [skill, { x }]);
      return step === 0 && calls.length > 0 ? calls : 'Done.';
    },
    config: { suites: 'cases.json' },
    files: { 'cases.json': { cases } },
  });
  const { trials } = (await project.run(['--only', 'model'])).record;
  expect(trials.map(({ status, routed }) => [status === 'pass', routed])).toEqual(
    samples.map((sample) => [oracle(sample, true), oracle(sample, false)]),
  );
  expect(trials.filter(({ status }) => status === 'pass').length).toBeGreaterThan(100);
});
