#!/usr/bin/env node
import { basename, relative } from 'node:path';
import { messageOf } from '../base/input-error.ts';
import { createRedact } from '../base/secrets.ts';
import { interruption, TrialError } from '../base/trial-error.ts';
import { EXIT_CODES, main } from './main.ts';

const interrupt = new AbortController();
const stop = (reason: TrialError): void => interrupt.abort(reason);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, function onSignal() {
    stop(interruption());
    // A second Ctrl-C ends the process at once. But npm passes the first one on, so that it comes twice.
    setTimeout(() => process.off(signal, onSignal), 300);
  });
}
// A closed pipe, as in `skillgauge run | head`, must not replace the verdict's exit code.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

/** How to start this program again. `--no` keeps npx from fetching a package of the same name. */
function programWords(script: string): string[] {
  if (basename(script) !== 'skillgauge') return ['node', relative(process.cwd(), script)];
  return script.includes('node_modules') ? ['npx', '--no', 'skillgauge'] : ['skillgauge'];
}

const { env, stderr, argv } = process;
const write = process.stdout.write.bind(process.stdout);
const stdout = { write, isTTY: process.stdout.isTTY, columns: process.stdout.columns };

// A user's own agent runs in this process. Its prints must not reach the run record, nor its exit pass for a verdict.
process.stdout.write = stderr.write.bind(stderr);
process.on('uncaughtException', (error) => {
  const cause = createRedact(env)(`an error was never caught: ${messageOf(error)}`);
  stop(new TrialError(cause, 'If you use agent.module, await every promise that it starts.'));
});
let exitCode: number | undefined;
process.on('exit', () => {
  if (exitCode === undefined) stderr.write('error: the run ended before it reached a verdict\n');
  process.exitCode = exitCode ?? EXIT_CODES.undecided;
});

main(argv.slice(2), {
  cwd: process.cwd(),
  env,
  stdout,
  stderr,
  program: programWords(argv[1] ?? ''),
  interrupt: interrupt.signal,
}).then((code) => {
  exitCode = code;
  // Nor may a timer or socket that it left open keep the process alive.
  write('', () => stderr.write('', () => process.exit()));
});
