import { spawn } from 'node:child_process';

// `read` returns when this process's end of the pipe closes, which even kill -9 cannot prevent.
const WATCH = 'read _; kill -s TERM -- "$0" && sleep 1 && kill -s KILL -- "$0"';

/**
 * Ends a child that outlives this process: one that is busy or hung never notices that its input has closed.
 * A negative `pid` is a process group. Call the result once the child has ended.
 */
export function tether(pid: number | null | undefined): () => void {
  if (!pid || process.platform === 'win32') return () => {};
  const watcher = spawn('/bin/sh', ['-c', WATCH, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // An image without a shell has no tether, which is no reason to fail a run.
  watcher.on('error', () => {});
  return () => watcher.kill('SIGKILL');
}
