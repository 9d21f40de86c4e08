import { readFileSync } from 'node:fs';

// These scripts are copied into each contender's folder. They are plain JavaScript so that no time goes to a compiler.

export const job = JSON.parse(readFileSync('job.json', 'utf8'));

/** The runner of the contenders that bring none. */
export async function countPasses(passes) {
  const cases = job.cases.values();
  let passed = 0;
  const lane = async () => {
    for (const item of cases) if (await passes(item)) passed++;
  };
  await Promise.all(Array.from({ length: job.concurrency }, lane));
  console.log(`${passed} passed`);
}

export function isCall(message, call) {
  const [{ function: made }] = message.tool_calls;
  return made.name === call.name && JSON.parse(made.arguments).query === call.arguments.query;
}
