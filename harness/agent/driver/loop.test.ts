import { expect, test } from 'vitest';
import { LAST_WORDS, liveProject, toolTexts } from '../../../mocks/project.ts';

const ANY = { id: 'it', user: 'u', expect: { answer: LAST_WORDS } };

test('errors go back to the model in one shape, each under its call id', async () => {
  const { project, server } = await liveProject({
    cases: [
      { ...ANY, mocks: { a: { error: { code: 'DOWN', message: 'No.' } }, b: { result: { error: 'Bad.' } } } },
    ],
    replies: { u: [[['weather', { days: 9 }], 'multi.tool', ['air', '{'], 'a', 'b']] },
  });
  await project.run();
  expect(toolTexts(server).map((text) => JSON.parse(text))).toEqual(
    [
      ['INVALID_ARGUMENTS', 'city is required; days must be <= 3, not 9'],
      ['UNKNOWN_SKILL', 'There is no skill named "multi.tool".'],
      ['INVALID_ARGUMENTS', 'arguments must be a JSON object, not "{"'],
      ['DOWN', 'No.'],
      ['SKILL_ERROR', 'Bad.'],
    ].map(([error_code, message]) => ({ status: 'error', error_code, message })),
  );
  const [, assistant, ...tools] = server.seen[1].body.messages;
  expect(tools.map((tool) => tool.tool_call_id)).toEqual(assistant.tool_calls.map(({ id }) => id));
  expect(assistant.tool_calls.slice(1, 3).map((call) => call.function)).toEqual([
    { name: 'multi_tool', arguments: '{}' },
    { name: 'air', arguments: '{}' },
  ]);
});

test('a call gets its mock, else a golden result, else a value that fits returns', async () => {
  const returns = {
    type: 'object',
    properties: { day: { type: 'string', format: 'date' }, n: { type: 'integer', minimum: 5 } },
  };
  const { project, server } = await liveProject({
    cases: [
      {
        ...ANY,
        expect: { answer: 'Other.' },
        mocks: { a: [{ result: 'one' }, { result: { error: null } }] },
      },
    ],
    replies: { u: [['a', 'a', 'a', ['b', { x: 2 }], 'b', 'd']] },
    files: {
      'skills/main/tests/golden.yaml': [
        { skill: 'b', arguments: { x: 0 }, error: 'NO' },
        { skill: 'b', arguments: { x: 1 }, result: 'first' },
        { skill: 'b', arguments: { x: 2 }, result: 'second' },
      ],
      'skills/more/skill.yaml': { name: 'd', description: 'D.', returns },
    },
  });
  const { stdout } = await project.run();
  expect(toolTexts(server)).toEqual([
    'one',
    '{"error":null}',
    '{"error":null}',
    'second',
    'first',
    '{"day":"2025-01-15","n":5}',
  ]);
  expect(stdout).toContain('d returned an empty stand-in, so a mock may be missing.');
});

test('after maxCalls the model is offered no tools, and must answer', async () => {
  const config = {
    agent: { maxCalls: 3, system: 'Be brief.' },
    model: { params: { parallel_tool_calls: true } },
  };
  const { project, server } = await liveProject({ cases: [ANY], replies: () => ['a', 'a'], config });
  expect((await project.run()).kinds('it')).toEqual(['call-limit']);
  expect(server.seen.map(({ body }) => [Boolean(body.tools), body.parallel_tool_calls])).toEqual([
    [true, true],
    [true, true],
    [false, undefined],
  ]);
  expect(toolTexts(server).at(-1)).toContain('CALL_LIMIT');
  expect(server.seen[0].body.messages[0]).toEqual({ role: 'system', content: 'Be brief.' });
});

test('a case with its own tools is offered only those', async () => {
  const tools = ['air', { name: 'own.tool', description: 'Own.' }];
  const { project, server } = await liveProject({
    cases: [{ id: 'it', user: 'u', tools, expect: { calls: ['own.tool'] } }],
    replies: { u: [['own_tool', 'weather']] },
  });
  expect((await project.run()).kinds('it')).toEqual(['invented-skill']);
  expect(server.seen[0].body.tools.map((tool) => tool.function.name)).toEqual(['air', 'own_tool']);
});
