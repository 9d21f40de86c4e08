import { relative, resolve } from 'node:path';
import { counted } from '../base/format.ts';
import { type AddCommand, linePrinter } from './io.ts';
import { openProject } from './open-project.ts';
import { type CommonFlags, OPTIONS } from './options.ts';

export const addAcceptCommand: AddCommand = (program, io, onVerdict) => {
  program
    .command('accept')
    .description('keep the last run as the baseline')
    .addOption(OPTIONS.config())
    .option('--out <file>', "where to keep it (default: the config's baseline, or reports/baseline.json)")
    .action(async (flags: CommonFlags & { out?: string }) => {
      const { acceptRun } = await import('../command/accept.ts');
      const { project } = await openProject({ ...flags, mode: 'replay' }, io);
      const { path, isInUse } = acceptRun(project, flags.out && resolve(io.cwd, flags.out));
      const say = await linePrinter(io);
      const size = counted(project.cases.length, 'case');
      say(`Kept the last run, of ${size}, as ${relative(io.cwd, path)}. Commit it with the recordings.`);
      const setting = `baseline: ${relative(project.config.folder, path)}`;
      if (!isInUse) say(`To have every run compared with it, put this in the config: ${setting}`);
      onVerdict('pass');
    });
};
