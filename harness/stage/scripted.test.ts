import { describe, expect, test } from 'vitest';
import { liveProject, offlineProject } from '../../mocks/project.ts';

async function play(parameters, args) {
  const files = { 'skills/main/skill.yaml': { name: 's', description: 'S.', parameters } };
  const result = await offlineProject(
    [{ id: 'it', user: 'u', expect: { calls: [{ s: args }] } }],
    files,
  ).run();
  return { code: result.code, ...result.trial('it') };
}

test('it yields no accuracy, and says that no model ran', async () => {
  const { code, record, stdout } = await offlineProject([
    { user: 'u', expect: { calls: ['weather'] } },
  ]).run();
  expect([code, record.metrics, record.confusion]).toEqual([0, {}, []]);
  expect(record.stages).toContainEqual({ name: 'model', status: 'no model' });
  expect(stdout).toContain('no model is configured');
  expect(stdout).not.toContain('%');
});

describe('a suite that agrees with the library is proved', () => {
  const node = {
    type: 'object',
    required: ['id'],
    properties: { id: { type: 'integer' }, next: { $ref: '#/$defs/node' } },
  };
  test.each([
    [
      {
        q: { type: 'string', format: 'email', required: true },
        n: { type: 'number', exclusiveMinimum: 7, required: true },
      },
      {},
    ],
    [{ q: { type: 'string', pattern: '^[A-Z]{3}-\\d{2}$', required: true } }, {}],
    [{ q: { enum: ['low', 'high'] } }, { q: { $oneOf: ['urgent', 'high'] } }],
    [{ q: { enum: ['low', 'high'] } }, { q: { $regex: '^h' } }],
    [{ q: { enum: ['low', 'high'] } }, { q: { $not: 'low' } }],
    [{ q: { enum: ['low'] } }, { q: { $equals: 'LOW', $ignoreCase: true } }],
    [{ q: { type: 'string' } }, { q: { $regex: '^\\d{4}-[a-z]+$' } }],
    [{ q: { type: 'integer' } }, { q: { $near: 9.6, $tolerance: 1 } }],
    [{ q: { type: 'array', items: { type: 'string' } } }, { q: { $contains: ['x', 'y'] } }],
    [{ q: { type: 'array', items: { type: 'integer' }, minItems: 2, required: true } }, {}],
    [
      { q: { anyOf: [{ type: 'null' }, { type: 'object', properties: { k: { type: 'string' } } }] } },
      { q: { k: 'v' } },
    ],
    [
      { type: 'object', $defs: { node }, properties: { q: { $ref: '#/$defs/node' } } },
      { q: { next: { id: 2 } } },
    ],
    [{ type: 'object', additionalProperties: { type: 'string' } }, { anything: 'v' }],
    [{ 'a/b c': { type: 'string' } }, { 'a/b c': 'v' }],
  ])('%j with %j', async (parameters, args) => {
    const { code, status, notes } = await play(parameters, args);
    expect([code, status, notes]).toEqual([0, 'pass', undefined]);
  });
});

describe('expected arguments that no longer fit fail', () => {
  test.each([
    [{ days: { type: 'integer', maximum: 3 } }, { days: 5 }, 'days must be <= 3, not 5'],
    [{ days: { type: 'string' } }, { days: { $optional: 5 } }, 'days must be string'],
    [{ day: { type: 'integer' } }, { days: 1 }, 'days is not a parameter (did you mean "day"?)'],
    [{ q: { enum: ['a'] } }, { q: { $oneOf: ['b', 'c'] } }, 'q must be one of ["a"]'],
    [{ q: { enum: ['a'] } }, { q: { $contains: 'b' } }, 'q can never be'],
    [{ force: { type: 'boolean' } }, { forse: { $absent: true } }, 'did you mean "force"'],
    [{ q: { type: 'integer' } }, { q: { $regex: '1' } }, 'q can never be'],
    [{ q: { type: 'string', required: true } }, { q: { $absent: true } }, 'q is required'],
    [{ q: { type: 'string', required: true } }, { $exact: {} }, 'q is required'],
    [
      { q: { type: 'array', maxItems: 1 }, r: { type: 'string', required: true } },
      { q: [1, 2] },
      'q must NOT have more than 1',
    ],
    [{ q: { type: 'array', items: { type: 'string' } } }, { q: ['a', 2] }, 'q[1] must be string'],
    [{ q: { type: 'string' } }, { q: { $from: 's.id' } }, 'no earlier call returns'],
  ])('%j with %j', async (parameters, args, message) => {
    const { code, findings } = await play(parameters, args);
    expect(findings).toMatchObject([
      { kind: 'invalid-arguments', skill: 's', message: expect.stringContaining(message) },
    ]);
    expect(code).toBe(1);
  });
});

test('a value too hard to derive is reported as not proved, and fails nothing', async () => {
  const { code, notes } = await play({ q: { type: 'string', format: 'uuid' } }, { q: { $contains: 'abc' } });
  expect([code, notes]).toEqual([0, [expect.stringContaining('Not proved')]]);
});

test('every alternative is checked', async () => {
  const calls = [{ oneOf: ['a', { weather: { days: 9 } }] }];
  expect((await offlineProject([{ id: 'it', user: 'u', expect: { calls } }]).run()).kinds('it')).toEqual([
    'invalid-arguments',
  ]);
});

test('an expected skill that is gone fails the run whatever the gates, and costs no request', async () => {
  const cases = [
    { id: 'it', user: 'u', expect: { calls: ['wether'] } },
    { user: 'v', expect: { calls: [] } },
  ];
  const { project, server } = await liveProject({
    cases,
    replies: {},
    config: { gates: { pass: { min: 0 } } },
  });
  const { code, stdout } = await project.run();
  expect([code, server.seen.length]).toEqual([1, 1]);
  expect(stdout).toContain('suites/suite.yaml:6');
  expect(stdout).toContain('Did you mean "weather"?');
  expect((await project.run(['--only', 'model'])).code).toBe(2);
});

test('a case that needs more calls than maxCalls fails', async () => {
  const project = offlineProject([{ id: 'it', user: 'u', expect: { calls: ['a', 'b'] } }], {
    'skillgauge.yaml': 'agent: {maxCalls: 1}',
  });
  expect((await project.run()).kinds('it')).toContain('call-limit');
});

test('a misbehaving script fails, unless the case lists what it must bring about', async () => {
  const base = {
    user: 'u',
    expect: { calls: ['a'], answer: 'Yes.' },
    script: [{ calls: [{ a: '{"x' }] }, 'No.'],
  };
  const { kinds } = await offlineProject([
    { id: 'plain', ...base },
    { id: 'listed', ...base, caught: ['invalid-arguments', 'wrong-answer'] },
    { id: 'missed', ...base, caught: ['invalid-arguments', 'wrong-answer', 'wrong-order'] },
  ]).run();
  expect(['plain', 'listed', 'missed'].map(kinds)).toEqual([
    ['invalid-arguments', 'wrong-answer'],
    [],
    ['not-caught'],
  ]);
});

test('a made-up result proves a $from path, but not its value', async () => {
  const returns = {
    type: 'object',
    properties: {
      items: { type: 'array', items: { properties: { owner: { properties: { id: { type: 'string' } } } } } },
    },
  };
  const taking = (id, path) => ({
    id,
    user: id,
    expect: { order: 'any', calls: [{ get: { id: { $from: path } } }, 'find'] },
  });
  const skills = [
    { name: 'find', description: 'F.', returns },
    { name: 'get', description: 'G.', parameters: { id: { type: 'string', format: 'uuid' } } },
  ];
  const { trial } = await offlineProject(
    [taking('sound', 'find.items[0].owner.id'), taking('typo', 'find.itmes')],
    { 'skills/main/skill.yaml': skills },
  ).run();
  expect([trial('sound').status, trial('typo').status]).toEqual(['pass', 'fail']);
});

test('a check that could never fail is found: a dead $from path, or arguments beside a script', async () => {
  const { kinds } = await offlineProject([
    {
      id: 'path',
      user: 'u',
      mocks: { a: { result: { token: 't' } } },
      expect: { calls: ['a'], answer: { $not: { $contains: { $from: 'a.tokn' } } } },
    },
    {
      id: 'script',
      user: 'v',
      script: [{ calls: [{ a: { nope: 1 } }] }],
      expect: { calls: [{ a: { nope: 1 } }] },
    },
  ]).run();
  expect(['path', 'script'].map(kinds)).toEqual([['missing-result'], ['invalid-arguments']]);
});
