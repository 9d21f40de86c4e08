import type { Environment } from '../config/secrets.ts';
import type { Pen } from '../report/pen.ts';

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
export async function penFor(io: Io): Promise<Pen> {
  const { TerminalPen } = await import('../report/terminal-pen.ts');
  return new TerminalPen(Math.min(io.stdout.columns || 80, 120), usesColour(io, io.stdout));
}

export async function printLines(io: Io, lines: string[]): Promise<void> {
  const pen = await penFor(io);
  io.stdout.write(lines.map((line) => `${pen.line(line)}\n`).join(''));
}
