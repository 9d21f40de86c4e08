import type { Io } from './io.ts';

const BAR_WIDTH = 30;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** There is no bar in CI or in a pipe, where redrawing would fill the log. */
export function progressBar(
  { env, stderr }: Io,
  unit = 'trials',
): ((done: number, total: number) => void) | undefined {
  if (!stderr.isTTY || (env.CI && env.CI !== 'false') || env.TERM === 'dumb') return undefined;
  let drawnAt = 0;
  return (done, total) => {
    if (done === total) stderr.write(CLEAR_LINE);
    else if (Date.now() - drawnAt >= REDRAW_MS) {
      drawnAt = Date.now();
      const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
      stderr.write(`${CLEAR_LINE}${bar} ${done}/${total} ${unit}`);
    }
  };
}
