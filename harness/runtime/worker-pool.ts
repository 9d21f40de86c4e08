import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { basename, dirname } from 'node:path';
import type { Host } from '../base/host.ts';
import { excessOf, MAX_NESTING } from '../base/json.ts';
import { TrialError } from '../base/trial-error.ts';
import { outcomeOf } from '../skill/outcome.ts';
import type { SkillAttempt } from './retries.ts';
import { Worker } from './worker.ts';
import type { WorkerJob } from './worker-protocol.ts';

// More processes than this would slow each other into timeouts that are not the skills' fault.
const MAX_BUSY = Math.max(8, 2 * availableParallelism());
const MAX_IDLE = 2 * MAX_BUSY;
const TOO_DEEP_RESULT = {
  error: { code: 'CRASH', message: `The result nests more than ${MAX_NESTING} deep.` },
};

/** The skill's code failed on import. Unlike a missing interpreter, that is the library's own fault. */
export class CodeLoadError extends TrialError {}

/** Runs each call in a child process, reused between calls, so that a hang or crash ends that call only. */
export class WorkerPool {
  private readonly busy = new Set<Worker>();
  private idle: { kind: string; worker: Worker }[] = [];
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly python: string,
    private readonly host: Host,
  ) {
    host.interrupt.addEventListener('abort', () => this.close());
  }

  async run(job: WorkerJob, timeoutSeconds: number): Promise<SkillAttempt> {
    while (this.busy.size >= MAX_BUSY) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.host.interrupt.throwIfAborted();
    const file = 'file' in job.code ? job.code.file : '';
    // Python caches modules by bare name, so two folders' `helpers.py` cannot share a process.
    const kind = file.endsWith('.py') ? dirname(file) : 'node';
    const worker = this.take(kind);
    this.busy.add(worker);
    const { last, latencyMs } = await worker.run(job, timeoutSeconds);
    this.release(kind, worker);
    this.host.interrupt.throwIfAborted();

    if (last.event === 'returned') {
      return {
        outcome: excessOf(last.value) ? TOO_DEEP_RESULT : outcomeOf(last.value),
        latencyMs: latencyMs ?? 0,
      };
    }
    if (latencyMs === undefined) {
      const nextStep =
        kind === 'node'
          ? 'Fix the code, or mock the skill.'
          : 'Fix the code, or set "python" to an interpreter that has its packages.';
      const Failure = last.event === 'unspawnable' ? TrialError : CodeLoadError;
      throw new Failure(this.host.redact(`cannot load ${basename(file)}: ${last.message}`), nextStep);
    }
    const code = last.event === 'timed out' ? 'TIMEOUT' : 'CRASH';
    return { outcome: { error: { code, message: last.message } }, latencyMs };
  }

  close(): void {
    for (const worker of [...this.busy, ...this.idle.map((entry) => entry.worker)]) worker.kill();
  }

  private take(kind: string): Worker {
    const warm = this.idle.findLast((entry) => entry.kind === kind && entry.worker.alive);
    this.idle = this.idle.filter((entry) => entry !== warm && entry.worker.alive);
    if (warm) return warm.worker;
    const { resolve } = createRequire(import.meta.url);
    return kind === 'node'
      ? new Worker([process.execPath, resolve('#skill-worker')], this.host.env)
      : new Worker([this.python, '-B', '-X', 'utf8', resolve('#python-worker')], this.host.env);
  }

  private release(kind: string, worker: Worker): void {
    this.busy.delete(worker);
    if (this.idle.push({ kind, worker }) > MAX_IDLE) this.idle.shift()?.worker.kill();
    // After an interrupt, a woken call throws and wakes no other, so all are woken at once.
    for (const wake of this.waiting.splice(0, this.host.interrupt.aborted ? this.waiting.length : 1)) wake();
  }
}
