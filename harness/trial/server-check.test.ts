import { describe, expect, test } from 'vitest';
import { completion } from '../../mocks/model-server.ts';
import { liveProject, numberedCases, SKILLS } from '../../mocks/project.ts';

const NEGATIVE = { user: 'hello', expect: { calls: [] } };
const LEAK = '<tool_call>{"name":"a","arguments":{}}</tool_call>';
const isProbe = ({ user }) => user.includes('Paris');
const flat = (text) => text.replace(/\s+/g, ' ');
const counting = (said, prompt_tokens) => ({
  body: { ...completion(said), usage: { prompt_tokens, completion_tokens: 5 } },
});
const wordy = (words) => ({
  'skills/main/skill.yaml': SKILLS.with(0, { ...SKILLS[0], description: 'forecast '.repeat(words) }),
});

/** The run and its replay are undecided for this cause, and a run after the server is mended passes. */
async function expectFault(setup, message) {
  let isMended = false;
  const replies = (seen) =>
    isMended ? (seen.user === 'hello' || seen.step ? 'Hi.' : ['a']) : setup.replies(seen);
  const { project, server } = await liveProject({ ...setup, replies });
  const { code, stdout, record } = await project.run();
  expect([code, record.metrics]).toEqual([3, {}]);
  expect(flat(stdout)).toContain(message);

  const asked = server.seen.length;
  const replayed = await project.run(['--mode', 'replay']);
  expect([replayed.code, replayed.record.metrics, server.seen.length]).toEqual([3, {}, asked]);
  expect(flat(replayed.stdout)).toContain(message);
  isMended = true;
  expect((await project.run()).code).toBe(0);
  return asked;
}

describe('a server that cuts the prompt', () => {
  test('is noticed from one reply, even one that would pass', () =>
    expectFault(
      { cases: [NEGATIVE], files: wordy(9000), replies: () => counting('Hi.', 2050) },
      'cut the prompt: it read only 2050 tokens',
    ));

  const growing = [0, 10, 20, 30].map((length) => ({
    user: `c${'!'.repeat(length)}`,
    expect: { calls: ['a'] },
  }));

  test('is noticed when prompts of all lengths get one count', () =>
    expectFault(
      { cases: growing, files: wordy(1000), replies: () => counting('What?', 2050) },
      'OLLAMA_CONTEXT_LENGTH',
    ));

  test('is noticed when a conversation shrinks as it grows', () =>
    expectFault(
      {
        cases: [{ user: 'u', critical: true, expect: { calls: ['a'] } }],
        replies: ({ step }) => (step ? counting('What?', 2051) : counting(['a'], 4000)),
      },
      'it read only 2051 tokens',
    ));

  test.each([
    ['a small made-up count', 9000, () => 100],
    ['a large made-up count for a small library', 1, () => 2048],
    ['a round made-up count', 1000, () => 1000],
    ['a true count near a window', 1900, ({ user }) => 2044 + user.length / 10],
  ])('is not suspected for %s', async (_name, words, count) => {
    const { project } = await liveProject({
      cases: growing,
      files: wordy(words),
      replies: (seen) => counting(['a'], count(seen)),
    });
    expect((await project.run()).code).toBe(0);
  });

  test('is believed with checkServer off', async () => {
    const { project } = await liveProject({
      cases: [NEGATIVE],
      files: wordy(9000),
      replies: () => counting('Hi.', 2050),
      config: { model: { checkServer: false } },
    });
    expect((await project.run()).code).toBe(0);
  });
});

describe('a server that cannot call tools', () => {
  test.each([
    [400, { error: { message: 'registry.ollama.ai/library/gemma:2b does not support tools' } }],
    [400, { object: 'error', message: '"auto" tool choice requires --enable-auto-tool-choice to be set' }],
    [400, [{ error: { message: 'Function calling is not enabled for models/gemma' } }]],
    [404, { error: { message: 'No endpoints found that support tool use.' } }],
    [500, { error: { message: 'tools param requires --jinja flag' } }],
  ])('and says so stops the run: %i %j', async (status, body) => {
    const { project, server } = await liveProject({
      cases: numberedCases(9),
      replies: () => ({ status, body }),
    });
    const { code, stdout } = await project.run(['--concurrency', '1']);
    expect([code, server.seen.length]).toEqual([3, 1]);
    expect(flat(stdout)).toContain('the model cannot call tools');
  });

  test.each(['chat', 'responses', 'anthropic'])(
    'and ignores them costs one request more: %s',
    async (api) => {
      const setup = {
        cases: [...numberedCases(6), NEGATIVE],
        replies: () => 'Hi.',
        config: { model: { api } },
      };
      expect(await expectFault(setup, 'the server ignores them')).toBe(8);
    },
  );

  test('and leaves calls in the text is noticed from one case', () =>
    expectFault({ cases: numberedCases(1), replies: () => LEAK }, 'it leaves calls in the text'));

  test('is no baseline to be better than', async () => {
    const { project, server } = await liveProject({
      cases: numberedCases(8),
      replies: ({ body }) => (body.model === 'old' ? 'Hi.' : ['a']),
    });
    project.write({ 'old.yaml': { model: { name: 'old', baseUrl: server.baseUrl } } });
    const { code, record } = await project.command(['compare', 'old.yaml']);
    expect([code, record.comparison.outcome]).toEqual([3, 'undecided']);
  });
});

describe('a model that is merely bad fails', () => {
  test.each([
    ['a few answers in plain text', 5, () => 'Hi.', 5],
    ['one call among many such answers', 9, ({ user }) => (user === 'c8' ? ['b'] : 'Hi.'), 9],
    ['no call but the trivial one', 9, (seen) => (isProbe(seen) ? ['get_weather'] : 'Hi.'), 10],
    ['calls in the text, but not the trivial one', 2, (seen) => (isProbe(seen) ? ['get_weather'] : LEAK), 3],
    [
      'bad calls that the server reports',
      9,
      () => ({ status: 400, body: { error: { code: 'tool_use_failed' } } }),
      9,
    ],
  ])('%s', async (_name, count, replies, requests) => {
    const { project, server } = await liveProject({ cases: numberedCases(count), replies });
    const { code, record } = await project.run(['--prune']);
    expect([code, record.errored, record.usage.requests]).toEqual([1, 0, requests]);
    expect((await project.run(['--mode', 'replay'])).record.trials).toEqual(record.trials);
    expect(server.seen).toHaveLength(requests);
  });

  test('with a note when the test request gets no answer', async () => {
    const replies = (seen) => (isProbe(seen) ? { status: 400, body: {} } : 'Hi.');
    const { project } = await liveProject({ cases: numberedCases(6), replies });
    const { code, trial } = await project.run();
    expect([code, trial('c0').notes]).toEqual([1, [expect.stringContaining('may be unable to call tools')]]);
  });
});

test('an empty reply that cost tokens fails, with a note on where they may have gone', async () => {
  const { project } = await liveProject({ cases: numberedCases(1), replies: () => '' });
  expect((await project.run()).trial('c0')).toMatchObject({
    status: 'fail',
    notes: [expect.stringContaining('did not pass on')],
  });
});
