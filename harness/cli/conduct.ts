import { relative } from 'node:path';
import { loadConfig } from '../config/config.ts';
import type { Host } from '../config/host.ts';
import { loadProject, type Project, redactFor } from '../run/project.ts';
import type { Run, Verdict } from '../run/record.ts';
import { saveRun, serialiseRun } from '../run/save.ts';
import { type Io, layoutOf } from './io.ts';
import type { CommonFlags } from './options.ts';

/** Loads the project, has `work` make a run of it, then saves and reports that. */
export async function conduct(
  flags: CommonFlags,
  io: Io,
  work: (project: Project, host: Host) => Promise<Run>,
): Promise<Verdict> {
  const config = loadConfig(io.cwd, flags.config);
  const project = loadProject(config);
  const run = await work(project, {
    env: io.env,
    redact: redactFor(project, io.env),
    interrupt: io.interrupt,
  });

  const record = serialiseRun(run);
  const recordPath = relative(io.cwd, saveRun(record, config.reports));
  if (flags.json) {
    io.stdout.write(record);
    return run.verdict;
  }
  const { terminalReport } = await import('../report/terminal.ts');
  const invocation = [
    ...io.program,
    'run',
    ...(flags.config === undefined ? [] : ['--config', flags.config]),
  ];
  io.stdout.write(
    terminalReport(run, {
      ...layoutOf(io),
      invocation,
      recordPath,
      showsAll: flags.all ?? false,
    }),
  );
  return run.verdict;
}
