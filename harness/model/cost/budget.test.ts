import { expect, test } from 'vitest';
import { completion } from '../../../mocks/model-server.ts';
import { liveProject, numberedCases } from '../../../mocks/project.ts';

/** The first reply is short, and the rest would be `length` tokens. A thousand tokens cost a cent. */
async function wordy(length, { heedsCap = true, longest = Number.POSITIVE_INFINITY } = {}) {
  const bill = { tokens: 0 };
  const replies = ({ native, user }) => {
    if (native.max_tokens > longest)
      return { status: 400, body: { error: { message: `max_tokens is too large: ${native.max_tokens}` } } };
    const output = Math.min(user === 'c0' ? 10 : length, (heedsCap && native.max_tokens) || length);
    bill.tokens += output;
    return { body: { ...completion(['a']), usage: { prompt_tokens: 100, completion_tokens: output } } };
  };
  const config = { model: { price: { input: 0, output: 10 } } };
  return { bill, ...(await liveProject({ cases: numberedCases(10), replies, config })) };
}

test.each([
  [800, true],
  [800, false],
  [50_000, true],
])(
  'replies of %i tokens after a short one stay within --max-cost (cap heeded: %s)',
  async (length, heedsCap) => {
    const { project, bill } = await wordy(length, { heedsCap });
    const { code, record } = await project.run(['--max-cost', '0.02']);
    expect(bill.tokens).toBeLessThanOrEqual(2000);
    expect([code, record.usage.spent.outputTokens]).toEqual([3, bill.tokens]);
    // A reply that the budget cut short says nothing about the model, so it is not recorded.
    expect((await project.run()).code).toBe(0);
  },
);

test('a long reply that the budget has room for is not cut short', async () => {
  const { project } = await wordy(20_000);
  expect((await project.run(['--max-cost', '5'])).code).toBe(0);
  expect((await project.run(['--mode', 'replay'])).code).toBe(0);
});

test('a model that refuses the cap as too high is asked without it', async () => {
  const { project } = await wordy(800, { longest: 4096 });
  expect((await project.run(['--max-cost', '1'])).code).toBe(0);
});

test('an ample budget changes no request', async () => {
  const { project, server } = await wordy(800);
  await project.run(['--max-cost', '100']);
  expect(server.seen.map(({ native }) => native.max_tokens)).toEqual(Array(10).fill(undefined));
});
