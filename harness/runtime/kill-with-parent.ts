import { type ChildProcess, spawn } from 'node:child_process';

export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

// `read` returns when this process's end of the pipe closes, which even kill -9 cannot prevent.
const WATCH = 'read _; kill -s TERM -- "$0" && sleep 1 && kill -s KILL -- "$0"';

/**
 * Ends a detached child's group if it outlives this process: one that is busy or hung never notices that its input has closed.
 * Call the result once the child has ended.
 */
export function killWithParent({ pid }: ChildProcess): () => void {
  if (!pid || !HAS_PROCESS_GROUPS) return () => {};
  const watcher = spawn('/bin/sh', ['-c', WATCH, String(-pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // An image without a shell has no tether, which is no reason to fail a run.
  watcher.on('error', () => {});
  return () => watcher.kill('SIGKILL');
}
