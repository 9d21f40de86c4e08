import { relative, resolve } from 'node:path';
import { counted, whole } from '../base/format.ts';
import { loadConfig } from '../config/config.ts';
import { type AddCommand, linePrinter } from './io.ts';
import { type CommonFlags, OPTIONS } from './options.ts';

export const addMergeCommand: AddCommand = (program, io, onVerdict) => {
  program
    .command('merge')
    .description("add shards' recordings to this project's")
    .argument('<paths...>', 'recordings files, or folders that hold them at any depth')
    .addOption(OPTIONS.config())
    .option('--json', 'print only the counts, as JSON')
    .action(async (paths: string[], flags: CommonFlags) => {
      const { mergeRecordings } = await import('../model/recording/merge-recordings.ts');
      const merged = mergeRecordings(
        paths.map((path) => resolve(io.cwd, path)),
        loadConfig(io.cwd, flags.config).recordings,
      ).map((one) => ({ ...one, file: relative(io.cwd, one.file) }));
      if (flags.json) io.stdout.write(`${JSON.stringify(merged)}\n`);
      else {
        const say = await linePrinter(io);
        for (const { file, added, replaced } of merged)
          say(`${file}: ${counted(added, 'recording')} added, ${whole(replaced)} replaced`);
      }
      onVerdict('pass');
    });
};
