import { createTrajectoryMatchEvaluator } from 'agentevals';
import { ask } from './ask.mjs';
import { countPasses } from './job.mjs';

const evaluate = createTrajectoryMatchEvaluator({ trajectoryMatchMode: 'strict' });

await countPasses(async ({ user, call }) => {
  const expected = { function: { name: call.name, arguments: JSON.stringify(call.arguments) } };
  const { score } = await evaluate({
    outputs: [await ask(user)],
    referenceOutputs: [{ role: 'assistant', content: null, tool_calls: [expected] }],
  });
  return score;
});
