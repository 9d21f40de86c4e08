import { relative } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { loadConfig } from '../config/config.ts';
import { suggest } from '../config/input-error.ts';
import { MODES } from '../model/recorder.ts';
import { loadProject, redactFor } from '../run/project.ts';
import { STAGES, type Stage, type Verdict } from '../run/record.ts';
import { type RunOptions, runProject } from '../run/run.ts';
import { saveRun, serialiseRun } from '../run/save.ts';
import { type Io, usesColour } from './io.ts';
import { progressBar } from './progress.ts';

interface Flags extends RunOptions {
  config?: string;
  json?: boolean;
}

const MAX_COUNT = 10_000;

export function addRunCommand(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
  program
    .command('run')
    .description('run the stages, apply the gates and report')
    .option('--config <file>', 'the config file (default: skillgauge.yaml, if there is one)')
    .option('--json', 'print only the run record')
    .option('--only <stages>', `run only these stages: ${STAGES.join(',')}`, parseStages)
    .option('--grep <text>', 'run only cases with this in their id, a tag or a user message')
    .addOption(
      new Option(
        '--mode <mode>',
        'auto asks the model for what is not recorded; live for all; replay for none',
      )
        .choices(MODES)
        .default('auto'),
    )
    .option('--repeat <n>', 'trials for each case', parseCount, 1)
    .option('--concurrency <n>', 'trials at once (default: model.concurrency, or 8)', parseCount)
    .option('--prune', 'after a whole run, remove recordings that nothing needs')
    .action(async (flags: Flags) => onVerdict(await runCommand(flags, io)));
}

async function runCommand(flags: Flags, io: Io): Promise<Verdict> {
  const config = loadConfig(io.cwd, flags.config);
  const project = loadProject(config);
  const host = { env: io.env, redact: redactFor(project, io.env), interrupt: io.interrupt };
  const run = await runProject(project, { ...flags, onProgress: progressBar(io) }, host);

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
  const width = Math.min(io.stdout.columns || 80, 120);
  io.stdout.write(terminalReport(run, { width, colour: usesColour(io, io.stdout), invocation, recordPath }));
  return run.verdict;
}

function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_COUNT) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_COUNT}.`);
}

function parseStages(text: string, earlier: Stage[] = []): Stage[] {
  const named = text.split(',').map((word) => {
    const stage = STAGES.find((name) => name === word.trim().toLowerCase());
    if (!stage) throw new InvalidArgumentError(`"${word}" is not a stage. ${suggest(word, STAGES)}`);
    return stage;
  });
  return [...earlier, ...named];
}
