import type { Environment } from '../base/secrets.ts';
import type { Layout } from '../report/layout.ts';

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** The process, as commands see it. */
export interface Io {
  cwd: string;
  env: Environment;
  stdout: Output;
  stderr: Output;
  /** The words that start this program from `cwd`. */
  program: string[];
  interrupt: AbortSignal;
}

function usesColour({ env }: Io, output: Output): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : Boolean(output.isTTY) && env.TERM !== 'dumb';
}

/** Loaded on demand, as `--json` needs no layout. */
export async function layoutFor(io: Io): Promise<Layout> {
  const { TerminalLayout } = await import('../report/terminal/terminal-layout.ts');
  return new TerminalLayout(Math.min(io.stdout.columns || 80, 120), usesColour(io, io.stdout));
}

export async function printLines(io: Io, lines: string[]): Promise<void> {
  const layout = await layoutFor(io);
  io.stdout.write(lines.map((line) => `${layout.line(line)}\n`).join(''));
}
