import { createInterface } from 'node:readline';
import { messageOf } from '../../config/input-error.ts';
import { importModule } from './import-module.ts';
import { type Job, MARKER, type Report } from './worker-protocol.ts';

// The entry point of a child process that runs JavaScript, TypeScript and HTTP skills, one call at a time.

type SkillFunction = (input: unknown) => unknown;

// Bound now, in case a skill replaces it to silence its own output.
const write = process.stdout.write.bind(process.stdout);

function report(message: Report): void {
  write(`\n${MARKER}${JSON.stringify(message)}\n`);
}

async function load({ code, mock }: Job): Promise<SkillFunction> {
  if ('url' in code) return (await import('./http-skill.ts')).httpSkill(code, mock);
  const module = await importModule(code.file);
  const found = module[code.name] ?? module.default?.[code.name];
  if (typeof found !== 'function') throw new Error(`it exports no function named "${code.name}"`);
  return found as SkillFunction;
}

for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line) as Job;
  let failure: 'unloadable' | 'threw' = 'unloadable';
  let startedAt = 0;
  try {
    // A module is loaded once, so what it does on import must not depend on one trial's scratch folder.
    process.chdir(job.project);
    const skill = await load(job);
    process.chdir(job.folder);
    failure = 'threw';
    report({ event: 'started' });
    startedAt = performance.now();
    report({ event: 'returned', value: await skill(job.input), ms: performance.now() - startedAt });
  } catch (error) {
    report({ event: failure, message: messageOf(error), ms: performance.now() - startedAt });
  }
}
// A timer that a skill left behind must not outlive the harness.
process.exit();
