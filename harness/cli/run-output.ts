import { join, relative } from 'node:path';
import { batchesOf } from '../base/files/write-file.ts';
import { createRedact } from '../base/secrets.ts';
import type { Config } from '../config/config.ts';
import type { Project } from '../project/project.ts';
import type { Run, Verdict } from '../record/run.ts';
import { saveRun, serialiseRun } from '../record/run-file.ts';
import { plain } from '../report/plain.ts';
import { fileReporters, githubReporters, REPORTS, reportAll } from '../report/reporters.ts';
import { type Io, layoutFor } from './io.ts';
import type { CommonFlags } from './options.ts';

/** Saves and reports a run. `command` is the one that would run its cases again. */
export async function saveAndReport(
  run: Run,
  { config }: Project,
  flags: CommonFlags,
  io: Io,
  command = ['run'],
): Promise<Verdict> {
  const recordPath = relative(io.cwd, saveRun(run, config.reports));
  await writeReports(run, { config, recordPath, command }, flags, io);
  return run.verdict;
}

export interface SavedRun {
  config: Config;
  recordPath: string;
  command: string[];
}

/** Writes every report of a run. One that cannot be made is a warning: it stops no other, and leaves the verdict alone. */
export async function writeReports(
  run: Run,
  { config, recordPath, command }: SavedRun,
  flags: CommonFlags,
  io: Io,
): Promise<void> {
  const invocation = [
    ...io.program,
    ...command,
    ...(flags.config === undefined ? [] : ['--config', flags.config]),
  ];
  const context = { invocation, folder: config.folder };
  const print = async (): Promise<void> => {
    if (flags.json) {
      for (const batch of batchesOf(serialiseRun(run))) io.stdout.write(batch);
      return;
    }
    const { terminalReport } = await import('../report/terminal/terminal.ts');
    const options = {
      invocation,
      recordPath,
      pagePath: relative(io.cwd, join(config.reports, REPORTS.html.file)),
      showsAll: flags.all ?? false,
    };
    io.stdout.write(terminalReport(run, await layoutFor(io), options));
  };
  const reporters = [
    ...fileReporters(run, context, config.reports),
    ...githubReporters(run, context, io.env, flags.json ? io.stderr : io.stdout),
    { name: 'the terminal report', report: print },
  ];
  for (const problem of await reportAll(reporters))
    io.stderr.write(`warning: ${plain(createRedact(io.env)(problem))}\n`);
}
