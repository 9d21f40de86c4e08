import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { counted } from '../base/format.ts';
import type { Verdict } from '../record/run.ts';
import { type Io, printLines } from './io.ts';
import { openProject } from './open-project.ts';
import { type CommonFlags, OPTIONS } from './options.ts';

export function addAcceptCommand(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
  program
    .command('accept')
    .description('keep the last run as the baseline')
    .addOption(OPTIONS.config())
    .option('--out <file>', "where to keep it (default: the config's baseline, or reports/baseline.json)")
    .action(async (flags: CommonFlags & { out?: string }) => {
      const { acceptRun } = await import('../command/accept.ts');
      const { project } = await openProject({ ...flags, mode: 'replay' }, io);
      const { path, isInUse } = acceptRun(project, flags.out && resolve(io.cwd, flags.out));
      const shown = relative(io.cwd, path);
      const lines = [
        `Kept the last run, of ${counted(project.cases.length, 'case')}, as ${shown}. Commit it with the recordings.`,
        ...(isInUse
          ? []
          : [
              `To have every run compared with it, put this in the config: baseline: ${relative(project.config.folder, path)}`,
            ]),
      ];
      await printLines(io, lines);
      onVerdict('pass');
    });
}
