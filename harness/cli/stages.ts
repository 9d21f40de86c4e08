import type { Command } from 'commander';
import type { Mode } from '../model/recording/recorder.ts';
import { DEFAULT_SEED, type Stage, type Verdict } from '../record/run.ts';
import { runProject } from '../run/run.ts';
import { conclude, openForRun } from './conduct.ts';
import type { Io } from './io.ts';
import { type CommonFlags, OPTIONS } from './options.ts';

interface Flags extends CommonFlags {
  grep?: string;
  seed?: number;
  mode: Mode;
}

/** The commands that run one stage alone, with no model and no suite. */
export function addStageCommands(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
  const add = (stage: Stage, description: string): Command =>
    program
      .command(stage)
      .description(description)
      .addOption(OPTIONS.config())
      .addOption(OPTIONS.json())
      .addOption(OPTIONS.mode('replay reaches no server or endpoint'))
      .option('--grep <text>', 'only skills with this in their name')
      .action(async (flags: Flags) => {
        const options = {
          alone: true,
          grep: flags.grep,
          seed: flags.seed ?? DEFAULT_SEED,
          mode: flags.mode,
          repeat: 1,
        } as const;
        const { project, host } = await openForRun(flags, io);
        const run = await runProject(project, { ...options, only: [stage] }, host);
        onVerdict(await conclude(run, project, flags, io));
      });
  add('lint', "check the skills' definitions").option(
    '--all',
    'list every finding, not only the first of each rule',
  );
  add('tokens', "count what the skills' definitions add to each request").option('--all', 'list every skill');
  add('fuzz', "try edge cases and near misses on the skills' schemas and code").addOption(OPTIONS.seed());
}
