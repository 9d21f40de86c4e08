import { relative } from 'node:path';
import type { Command } from 'commander';
import type { Verdict } from '../record/run.ts';
import { type Io, layoutFor } from './io.ts';
import { progressBar } from './progress.ts';

interface Flags {
  skills?: string[];
  mcp?: string[];
  model?: string;
  api?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
}

export function addInitCommand(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
  program
    .command('init')
    .description(
      'find the library, and write a config, a starter suite and a CI workflow; overwrites nothing',
    )
    .option('--skills <paths...>', 'folders or files of skills (default: wherever they are found)')
    .option(
      '--mcp <servers...>',
      'MCP servers to start or reach: a command line in quotes, an address, or a name in .mcp.json',
    )
    .option('--model <name>', 'the model to test, which also drafts cases for each skill')
    .option('--api <api>', "the model's API: chat, responses or anthropic")
    .option('--base-url <url>', "the model's address")
    .option('--api-key-env <name>', 'the variable that holds its key')
    .action(async ({ skills, mcp, model: name, ...rest }: Flags) => {
      const [{ initialise }, layout] = await Promise.all([import('../command/init/init.ts'), layoutFor(io)]);
      const say = (text: string): unknown => io.stdout.write(`${layout.line(text)}\n`);
      const model = name === undefined && Object.keys(rest).length === 0 ? undefined : { name, ...rest };
      const onFile = (path: string, outcome: string): unknown => say(`${relative(io.cwd, path)}: ${outcome}`);
      const project = await initialise(
        io.cwd,
        { skills, mcp, model, onFile, onProgress: progressBar(io, 'skills') },
        io,
      );
      const advice = project.model
        ? 'Read the cases, then'
        : 'To measure routing, set "model" in the config. For the checks that need none';
      say(`${advice}: ${[...io.program, 'run'].join(' ')}`);
      onVerdict('pass');
    });
}
