import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { counted, whole } from '../base/format.ts';
import { loadConfig } from '../config/config.ts';
import type { Verdict } from '../record/run.ts';
import { type Io, printLines } from './io.ts';
import { type CommonFlags, OPTIONS } from './options.ts';

export function addMergeCommand(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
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
      const lines = merged.map(
        ({ file, added, replaced }) =>
          `${file}: ${counted(added, 'recording')} added, ${whole(replaced)} replaced`,
      );
      if (flags.json) io.stdout.write(`${JSON.stringify(merged)}\n`);
      else await printLines(io, lines);
      onVerdict('pass');
    });
}
