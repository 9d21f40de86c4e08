import { createInterface } from 'node:readline';
import { createJiti } from 'jiti';
import { type Job, MARKER, type Report } from './worker-protocol.ts';

// The entry point of a child process that runs JavaScript and TypeScript skills, one call at a time.

type SkillFunction = (args: unknown) => unknown;

const jiti = createJiti(import.meta.url);
// Bound now, in case a skill replaces it to silence its own output.
const write = process.stdout.write.bind(process.stdout);

function report(message: Report): void {
  write(`\n${MARKER}${JSON.stringify(message)}\n`);
}

async function load({ file, name }: Job['code']): Promise<SkillFunction> {
  const module = await jiti.import<Record<string, unknown> & { default?: Record<string, unknown> }>(file);
  const found = module[name] ?? module.default?.[name];
  if (typeof found !== 'function') throw new Error(`it exports no function named "${name}"`);
  return found as SkillFunction;
}

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line) as Job;
  let failure: 'unloadable' | 'threw' = 'unloadable';
  try {
    process.chdir(job.folder);
    const skill = await load(job.code);
    failure = 'threw';
    report({ event: 'started' });
    report({ event: 'returned', value: await skill(job.arguments) });
  } catch (error) {
    report({ event: failure, message: error instanceof Error ? error.message : String(error) });
  }
}
// A timer that a skill left behind must not outlive the harness.
process.exit();
