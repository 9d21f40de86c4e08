import { createHarness, describeEval, toolCalls } from 'vitest-evals';
import { ask } from './ask.mjs';
import { job } from './job.mjs';

const harness = createHarness({
  name: 'bench',
  run: async ({ input }) => ({
    events: (await ask(input)).tool_calls.map(({ id, function: call }) => ({
      type: 'tool_call',
      id,
      name: call.name,
      arguments: JSON.parse(call.arguments),
    })),
  }),
});

describeEval('bench', { harness }, (it) => {
  it.concurrent.for(job.cases)('$user', async ({ user, call }, { run, expect }) => {
    expect(toolCalls(await run(user))).toMatchObject([call]);
  });
});
