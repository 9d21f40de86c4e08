#!/usr/bin/env node
import { basename, relative } from 'node:path';
import { TrialError } from '../model/model.ts';
import { main } from './main.ts';

const interrupt = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) {
  // Once only, so that a second Ctrl-C ends the process at once.
  process.once(signal, () =>
    interrupt.abort(new TrialError('the run was interrupted', 'Run again; finished replies are kept.')),
  );
}
// A closed pipe, as in `skillgauge run | head`, must not replace the verdict's exit code.
process.stdout.on('error', () => {});

/** How to start this program again. `--no` keeps npx from fetching a package of the same name. */
function programWords(script: string): string[] {
  if (basename(script) !== 'skillgauge') return ['node', relative(process.cwd(), script)];
  return script.includes('node_modules') ? ['npx', '--no', 'skillgauge'] : ['skillgauge'];
}

const { env, stdout, stderr, argv } = process;
const io = {
  cwd: process.cwd(),
  env,
  stdout,
  stderr,
  program: programWords(argv[1] ?? ''),
  interrupt: interrupt.signal,
};
process.exitCode = await main(argv.slice(2), io);
