import { createInterface } from 'node:readline';
import { parseExactJson } from '../base/exact-json.ts';
import { messageOf } from '../base/input-error.ts';
import { toJson } from '../base/json.ts';
import { forgetModules, importModule } from './import-module.ts';
import { MARKER, type WorkerJob, type WorkerReport } from './worker-protocol.ts';

// The entry point of a child process that runs JavaScript, TypeScript and HTTP skills, one call at a time.

type SkillFunction = (input: unknown) => unknown;

// Bound now, in case a skill replaces it to silence its own output.
const write = process.stdout.write.bind(process.stdout);

function report(message: WorkerReport): void {
  write(`\n${MARKER}${toJson(message)}\n`);
}

async function load({ code, mock }: WorkerJob): Promise<SkillFunction> {
  if ('url' in code) return (await import('./http-skill.ts')).httpSkill(code, mock);
  const module = await importModule(code.file);
  const found = module[code.name] ?? module.default?.[code.name] ?? module[code.name.replaceAll('-', '_')];
  if (typeof found !== 'function') throw new Error(`it exports no function named "${code.name}"`);
  return found as SkillFunction;
}

let folder: string | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  const job = parseExactJson(line) as WorkerJob;
  let failure: 'unloadable' | 'threw' = 'unloadable';
  let startedAt = 0;
  try {
    // A module may open files on import, so it is imported again for each new working folder.
    if (job.folder !== folder) forgetModules();
    folder = job.folder;
    process.chdir(folder);
    const skill = await load(job);
    failure = 'threw';
    report({ event: 'started' });
    startedAt = performance.now();
    const returned: WorkerReport = {
      event: 'returned',
      value: await skill(job.input),
      ms: performance.now() - startedAt,
    };
    // Waits a tick, so that an unhandled rejection crashes this call and not the next.
    await new Promise(setImmediate);
    report(returned);
  } catch (error) {
    report({ event: failure, message: messageOf(error), ms: performance.now() - startedAt });
  }
}
// A timer that a skill left behind must not outlive the harness.
process.exit();
