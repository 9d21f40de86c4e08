import { type Command, InvalidArgumentError } from 'commander';
import { suggest } from '../config/input-error.ts';
import { STAGES, type Stage, type Verdict } from '../run/record.ts';
import { type RunOptions, runProject } from '../run/run.ts';
import { conduct } from './conduct.ts';
import type { Io } from './io.ts';
import { type CommonFlags, OPTIONS, parseCount } from './options.ts';
import { progressBar } from './progress.ts';

export function addRunCommand(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
  program
    .command('run')
    .description('run the stages, apply the gates and report')
    .addOption(OPTIONS.config())
    .addOption(OPTIONS.json())
    .option('--only <stages>', `run only these stages: ${STAGES.join(',')}`, parseStages)
    .option('--grep <text>', 'run only cases with this in their id, a tag or a user message')
    .addOption(OPTIONS.mode())
    .option('--repeat <n>', 'trials for each case', parseCount, 1)
    .addOption(OPTIONS.concurrency())
    .addOption(OPTIONS.seed())
    .option('--prune', 'after a whole run, remove recordings that nothing needs')
    .action(async (flags: CommonFlags & RunOptions) => {
      const options = { ...flags, onProgress: progressBar(io) };
      onVerdict(await conduct(flags, io, (project, host) => runProject(project, options, host)));
    });
}

function parseStages(text: string, earlier: Stage[] = []): Stage[] {
  const named = text.split(',').map((word) => {
    const stage = STAGES.find((name) => name === word.trim().toLowerCase());
    if (!stage) throw new InvalidArgumentError(`"${word}" is not a stage. ${suggest(word, STAGES)}`);
    return stage;
  });
  return [...earlier, ...named];
}
