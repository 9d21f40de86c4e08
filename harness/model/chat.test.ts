import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { liveProject } from '../../mocks/project.ts';

const reply = (message, finish_reason = 'stop', more = {}) => ({
  body: { choices: [{ finish_reason, message }], ...more },
});
const calling = (name, args, id = 'c1') => ({ tool_calls: [{ id, function: { name, arguments: args } }] });

async function play(calls, first, params) {
  const cases = [{ id: 'it', user: 'u', critical: true, expect: { calls } }];
  const { project, server } = await liveProject({
    cases,
    replies: { u: [first] },
    config: { model: { params } },
  });
  return { ...(await project.run()), server };
}

describe("a server's quirk is repaired, and the repair recorded", () => {
  test.each([
    [calling('a', { x: 1 }), 'arguments not sent as text'],
    [calling('a', ''), 'empty arguments'],
    [calling('a', '"{\\"x\\":1}"'), 'arguments encoded twice'],
    [calling('a', '{}', ''), 'empty call id'],
    [calling('functions.a', '{}'), 'marker in a name'],
    [calling('a<|channel|>commentary', '{}'), 'marker in a name'],
  ])('%j', async (message, repair) => {
    const { trial } = await play([{ a: { x: { $optional: 1 } } }], reply(message));
    expect(trial('it')).toMatchObject({ status: 'pass', repairs: [repair] });
  });

  test('a repeated id', async () => {
    const tool_calls = [...calling('a', '{}').tool_calls, ...calling('b', '{}').tool_calls];
    const { code, server } = await play(['a', 'b'], reply({ tool_calls }));
    expect([
      code,
      new Set(server.seen[1].body.messages.slice(2).map((tool) => tool.tool_call_id)).size,
    ]).toEqual([0, 2]);
  });
});

describe('a broken reply never passes as "no call needed"', () => {
  const atCap = { usage: { prompt_tokens: 9, completion_tokens: 16 } };
  test.each([
    [reply({ content: 'Let me' }, 'length'), 'truncated'],
    [reply(calling('a', '{}'), 'tool_calls', atCap), 'truncated'],
    [reply({ content: '<tool_call>{"name":"a"}</tool_call>' }), 'malformed-call'],
    [reply({ content: '```json\n{"name":"a","arguments":{}}\n```' }), 'malformed-call'],
    [
      { body: { choices: [{ finish_reason: 'error', native_finish_reason: 'MALFORMED_FUNCTION_CALL' }] } },
      'malformed-call',
    ],
    [
      { status: 400, body: { error: { code: 'tool_use_failed', failed_generation: 'a(' } } },
      'malformed-call',
    ],
    [reply({ content: null }, 'content_filter'), 'no-answer'],
  ])('%j', async (first, kind) => {
    const { kinds, trial, server } = await play([], first, { max_tokens: 16 });
    expect([kinds('it'), trial('it').routed, server.seen.length]).toEqual([[kind], false, 1]);
  });
});

test('reasoning goes back to the provider, and missing usage is unknown rather than zero', async () => {
  const message = { ...calling('a', '{}'), reasoning_content: '' };
  message.tool_calls[0].extra_content = { google: { thought_signature: 's' } };
  const { server, record } = await play(['a'], reply(message));
  expect(server.seen[1].body.messages[1]).toMatchObject(message);
  expect(record.usage).toMatchObject({ requests: 2, inputTokens: null, outputTokens: null });
});

test('a compressed reply is read', async () => {
  const body = gzipSync(JSON.stringify(reply({ content: '你好' }).body));
  const { trial } = await play([], (response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(body),
  );
  expect(trial('it').turns[0].answer).toBe('你好');
});
