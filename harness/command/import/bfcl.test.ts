import { expect, test } from 'vitest';
import { liveProject, TestProject } from '../../../mocks/project.ts';

const jsonLines = (items) => items.map((item) => JSON.stringify(item)).join('\n');
const question = (id, properties = {}, required = []) => ({
  id,
  question: [[{ role: 'user', content: 'Go.' }]],
  function: [{ name: 'geo.find', description: 'Finds.', parameters: { type: 'dict', properties, required } }],
});
const answer = (id, ...calls) => ({ id, ground_truth: calls.map((call) => ({ 'geo.find': call })) });
const projectOf = (questions, answers) =>
  new TestProject({ 'q.json': jsonLines(questions), 'a.json': jsonLines(answers) });
const convert = (project, out = 'suites/b.jsonl') =>
  project.command(['import', 'bfcl', 'q.json', 'a.json', '--out', out]);

/** Whether each reply, a list of arguments for calls, passes the case. */
async function verdicts(project, id, replies) {
  const lines = replies.map((calls) => {
    const tool_calls = calls.map((args) => ({
      function: { name: 'geo_find', arguments: JSON.stringify(args) },
    }));
    const reply = { role: 'assistant', content: calls.length > 0 ? null : 'No.', tool_calls };
    return { id, messages: [{ role: 'user', content: 'Go.' }, reply] };
  });
  project.write({ 'log.jsonl': jsonLines(lines) });
  const { record } = await project.command(['score', 'log.jsonl']);
  return record.trials.map(({ status }) => status === 'pass');
}

const list = (type) => ({ type: 'array', items: { type } });

test.each([
  [{ type: 'string' }, ['New York, NY', 'NYC'], ['new york ny', 'N.Y.C.'], ['New York', '', undefined]],
  [{ type: 'string', enum: ['year'] }, ['1 year', ''], ['1 Year', '', undefined], ['year', null]],
  [{ type: 'integer', maximum: 1 }, ['', 5], [5, undefined], ['5', '', true, null]],
  [{ type: 'boolean' }, [true, 'yes'], [true], [1, 'yes']],
  [{ type: 'float' }, ['', 'None'], ['None', undefined], ['none', 0]],
  [{ type: 'any' }, [5], [5], ['5']],
  [list('float'), ["data['x']"], ["data['x']"], ['data["x"]', []]],
  [list('string'), [['A b', 'c'], ''], [['ab', 'C'], [], undefined], [['c', 'ab'], ['ab'], '']],
  [list('integer'), [[[1], [2]]], [[[1], [2]]], [[1, 2]]],
  [list('integer'), [[1, 'a'], [2]], [[2]], [[1, 'a']]],
  [{ type: 'tuple' }, [[['A b']]], [[['A b']]], [[['ab']]]],
  [
    { type: 'dict' },
    [{ k: ['A b', ['C']], m: ['', 1] }, ''],
    [{ k: 'ab' }, { k: ['C'], m: 1 }, undefined],
    [{ k: ['c'] }, { k: 'ab', other: 1 }, {}, ''],
  ],
  [{ type: 'dict' }, [{ k: { m: ['A'] } }], [{ k: { m: 'a' } }], [{ k: { m: 'a', n: 1 } }]],
  [list('dict'), [[{ k: ['A'] }, { k: [2] }]], [[{ k: 'a' }, { k: 2 }]], [[{ k: 2 }, { k: 'a' }]]],
])('%j with the answers %j', async (parameter, answers, right, wrong) => {
  const project = projectOf([question('simple_0', { x: parameter })], [answer('simple_0', { x: answers })]);
  expect((await convert(project)).code).toBe(0);
  const replies = [...right, ...wrong].map((x) => [{ x }]);
  expect(await verdicts(project, 'simple_0', replies)).toEqual([
    ...right.map(() => true),
    ...wrong.map(() => false),
  ]);
  expect((await project.run(['--only', 'scripted'])).code).toBe(0);
});

test.each(['b.yaml', 'b.json', 'b.jsonl'])('calls, keys and categories, through %s', async (name) => {
  const properties = { x: { type: 'integer' }, y: { type: 'integer' } };
  const project = projectOf(
    [
      question('parallel_0', properties, ['x']),
      question('irrelevance_0'),
      question('live_relevance_0-0-0', properties),
    ],
    [answer('parallel_0', { x: [1, ''], z: ['', 1] }, { x: [2] })],
  );
  expect((await convert(project, `suites/${name}`)).stdout).toContain('3 cases');
  const [one, two] = [{ x: 1 }, { x: 2 }];
  const replies = [
    [two, one],
    [one],
    [one, two, two],
    [{}, two],
    [{ x: 1, y: 1 }, two],
    [{ x: 1, z: 1 }, two],
  ];
  expect(await verdicts(project, 'parallel_0', replies)).toEqual([true, false, false, false, false, false]);
  expect(await verdicts(project, 'irrelevance_0', [[], [{}]])).toEqual([true, false]);
  expect(await verdicts(project, 'live_relevance_0-0-0', [[], [{ x: 'a' }, two]])).toEqual([false, true]);
});

test('functions are offered as the leaderboard offers them', async () => {
  const properties = {
    x: { type: 'float', description: 'Size.' },
    y: { type: 'tuple', items: { type: 'float' } },
  };
  const project = projectOf([question('irrelevance_0', properties)], []);
  await project.command(['import', 'bfcl', 'q.json', '--out', 'b.jsonl']);
  expect(JSON.parse(project.read('b.jsonl')).tools[0].parameters.properties).toEqual({
    x: { type: 'number', format: 'float', description: 'Size. This is a float type value.' },
    y: { type: 'array', items: { type: 'number' } },
  });
});

test('what cannot be a case is listed', async () => {
  const project = projectOf(
    [question('simple_0'), question('simple_1', {}, ['x']), question('simple_java_0')],
    [answer('simple_0', {}), answer('simple_1', {})],
  );
  const { stdout } = await convert(project);
  expect(stdout).toMatch(
    /q.json:2: left out simple_1: its answer lacks.*q.json:3: left out simple_java_0.*1 case /s,
  );
});

test.each([
  [
    [question('simple_0'), question('simple_1')],
    [answer('simple_0', {})],
    'q.json:2: "simple_1" has no answer',
  ],
  [[question('mine')], [answer('other', {})], 'q.json:1: "mine" has no answer'],
  [[answer('simple_0', {})], [question('simple_0')], 'q.json:1: the line has no "question"'],
  [[question('a'), question('a')], [], 'q.json:2: duplicate id "a"'],
  [[question('irrelevance_0', { x: { type: 'HashMap' } })], [], 'q.json:1: broken schema'],
  [[question('simple_0')], [answer('simple_0', { x: 1 })], 'a.json:1: "x" must be a list'],
  [[], [], 'q.json: the file has no questions'],
])('bad input writes nothing: %#', async (questions, answers, message) => {
  const project = projectOf(questions, answers);
  const { code, stderr } = await convert(project);
  expect([code, stderr, project.has('suites')]).toEqual([2, expect.stringContaining(message), false]);
});

test('only an earlier import is replaced', async () => {
  const project = projectOf([question('irrelevance_0')], []);
  expect([(await convert(project, 'b.yaml')).code, (await convert(project, 'b.yaml')).code]).toEqual([0, 0]);
  project.write({
    'b.yaml': `${project.read('b.yaml')}  - {user: mine, expect: {calls: []}}\n`,
    'c.txt': '',
  });
  for (const name of ['b.yaml', 'q.json', 'c.txt']) {
    const before = project.read(name);
    expect([(await convert(project, name)).code, project.read(name)]).toEqual([2, before]);
  }
});

test('a model is judged by the answer, not by the schema, in one request', async () => {
  const parameter = { type: 'string', enum: ['Bronze', 'Wood'] };
  const sent = ['bronze', 'Wood'];
  const { project, server } = await liveProject({
    cases: [],
    replies: () => [['geo_find', { x: sent.shift() }]],
    config: { suites: 'b.jsonl' },
    files: {
      'q.json': jsonLines([question('simple_0', { x: parameter })]),
      'a.json': jsonLines([answer('simple_0', { x: ['Bronze'] })]),
    },
  });
  await convert(project, 'b.jsonl');
  expect((await project.run()).code).toBe(0);
  expect(server.seen).toHaveLength(1);
  expect((await project.run(['--mode', 'live'])).kinds('simple_0')).toEqual(['wrong-arguments']);
});
