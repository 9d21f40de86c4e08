import { join, relative } from 'node:path';
import { batchesOf } from '../base/files/write-file.ts';
import { createRedact } from '../base/secrets.ts';
import type { Config } from '../config/config.ts';
import type { Project } from '../project/project.ts';
import type { Run, Verdict } from '../record/run.ts';
import { saveRun, serialiseRun } from '../record/run-file.ts';
import { plain } from '../report/plain.ts';
import { reportContext } from '../report/report-context.ts';
import { githubReporters, REPORTS, writeReports } from '../report/reporters.ts';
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
  await reportRun(run, { config, recordPath, command }, flags, io);
  return run.verdict;
}

/** Makes every report of a saved run. One that cannot be made is a warning, and leaves the verdict alone. */
export async function reportRun(
  run: Run,
  { config, recordPath, command }: { config: Config; recordPath: string; command: string[] },
  flags: CommonFlags,
  io: Io,
): Promise<void> {
  const context = reportContext([...io.program, ...command], config, flags.config);
  const print = async (): Promise<void> => {
    if (flags.json) {
      for (const batch of batchesOf(serialiseRun(run))) io.stdout.write(batch);
      return;
    }
    const { terminalReport } = await import('../report/terminal/terminal.ts');
    const pagePath = relative(io.cwd, join(config.reports, REPORTS.html.file));
    const options = { invocation: context.invocation, recordPath, pagePath, showsAll: flags.all };
    io.stdout.write(terminalReport(run, await layoutFor(io), options));
  };
  const problems = await writeReports(run, context, config.reports, {
    ...githubReporters(run, context, io.env, flags.json ? io.stderr : io.stdout),
    'the terminal report': print,
  });
  for (const problem of problems) io.stderr.write(`warning: ${plain(createRedact(io.env)(problem))}\n`);
}
