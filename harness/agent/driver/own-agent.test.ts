import { expect, test } from 'vitest';
import { lastRoles, liveProject, toolTexts } from '../../../mocks/project.ts';

const TOOL_RUNNER = `export default ({ messages, tools, model, callSkill }) =>
  model.client.chat.completions
    .runTools({
      model: model.name,
      messages,
      temperature: 0.5,
      tools: tools.map(({ function: tool }) => ({
        type: 'function',
        function: { ...tool, parse: JSON.parse, function: (args: unknown) => callSkill(tool.name, args) },
      })),
    })
    .finalContent();`;

function withAgent(code, testCase, replies, agent) {
  const cases = [{ id: 'it', ...(testCase.turns ? {} : { user: 'u' }), ...testCase }];
  return liveProject({
    cases,
    replies,
    config: { agent: { module: './agent.ts', ...agent } },
    files: { 'agent.ts': code },
  });
}

test("the SDK's tool runner gets mocks, its own settings and recordings", async () => {
  const testCase = {
    expect: { calls: ['a', { b: { x: { $from: 'a.id' } } }], answer: 'Seven.' },
    mocks: { a: { result: { id: 7 } }, b: { error: 'Down.' } },
  };
  const { project, server } = await withAgent(TOOL_RUNNER, testCase, {
    u: [['a'], [['b', { x: 7 }]], 'Seven.'],
  });
  expect((await project.run()).code).toBe(0);
  expect(toolTexts(server)).toEqual(['{"id":7}', expect.stringContaining('Down.')]);
  expect(server.seen[0].body.temperature).toBe(0.5);
  expect((await project.run()).record.usage).toMatchObject({ requests: 0, replayed: 3 });

  project.write({
    'other.ts': TOOL_RUNNER.replace('0.5', '0.9'),
    'skillgauge.yaml': project.read('skillgauge.yaml').replace('agent.ts', 'other.ts'),
  });
  expect((await project.run(['--mode', 'replay'])).code).toBe(3);
});

test.each([
  [[['a']], [], 1],
  [[['a', 'b']], ['needless-call'], 1],
  [[['z'], ['a']], ['invented-skill'], 1],
  [[[['a', '{']]], ['invalid-arguments'], 1],
  [[''], ['no-call', 'no-answer'], 1],
])('the replies %j give %j, even where the runner hides the mistake', async (replies, kinds, requests) => {
  const { project, server } = await withAgent(TOOL_RUNNER, { expect: { calls: ['a'] } }, { u: replies });
  expect([(await project.run()).kinds('it'), server.seen.length]).toEqual([kinds, requests]);
});

test('a later turn carries the calls of the earlier one', async () => {
  const turns = [
    { user: 'u', expect: { calls: ['a'] } },
    { user: 'v', expect: { calls: [] } },
  ];
  const { project, server } = await withAgent(TOOL_RUNNER, { turns }, { u: [['a']] });
  expect((await project.run()).code).toBe(0);
  expect(lastRoles(server)).toBe('user,assistant,tool,assistant,user');
});

test('an outage that the agent swallows is still an error', async () => {
  const code = `export default ({ messages, model }) => model.client.chat.completions.create({ messages }).catch(() => 'Sorry.');`;
  const { project } = await withAgent(code, { expect: { calls: [] } }, () => ({ status: 401, body: {} }));
  expect((await project.run()).trial('it').status).toBe('error');
});

test('an agent that throws fails, one that hangs is an error, and a broken module is bad input', async () => {
  const run = async (code) =>
    (await withAgent(code, { expect: { calls: [] } }, {}, { timeout: 0.2 })).project.run();
  expect(
    (await run('export default () => { throw new Error("Oops."); }')).trial('it').findings,
  ).toMatchObject([{ kind: 'agent-crash', message: expect.stringContaining('Oops.') }]);
  expect((await run('export default () => new Promise(() => {});')).code).toBe(3);
  expect((await run('export const agent = 1;')).stderr).toMatch(
    /skillgauge.yaml:\d+: the agent module exports no default/,
  );
});

test('maxCalls takes the tools away from it too', async () => {
  const { project, server } = await withAgent(TOOL_RUNNER, { expect: { answer: 'Done.' } }, () => ['a'], {
    maxCalls: 2,
  });
  expect([(await project.run()).kinds('it'), server.seen.map(({ body }) => Boolean(body.tools))]).toEqual([
    ['call-limit'],
    [true, true, false],
  ]);
});

test("a classifier's replies do not pass for the agent having asked the model", async () => {
  const { project, server } = await withAgent(
    'export default () => "Hi.";',
    { expect: { calls: [] } },
    {},
    { router: 'classifier' },
  );
  expect([(await project.run()).code, server.seen.length]).toEqual([3, 1]);
});
