import { type ChildProcess, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { parseJson } from '../config/json.ts';
import type { Environment } from '../config/secrets.ts';
import { TrialError } from '../model/model.ts';
import { type Outcome, outcomeOf } from '../skill/outcome.ts';
import { type Job, MARKER, type Report } from './worker-protocol.ts';

const LOAD_TIMEOUT_SECONDS = 60;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

type Event = Report | { event: 'ended' | 'timed out'; message: string };

/** Runs each call in a warm child process of its own, so that a hang or crash ends that call only. */
export class WorkerPool {
  private readonly workers = new Set<Worker>();

  constructor(
    private readonly env: Environment,
    private readonly interrupt: AbortSignal,
  ) {
    interrupt.addEventListener('abort', () => this.close());
  }

  async run(job: Job, timeoutSeconds: number): Promise<Outcome> {
    this.interrupt.throwIfAborted();
    const worker = [...this.workers].find(({ idle }) => idle) ?? this.start();
    const { started, last } = await worker.run(job, timeoutSeconds);
    if (last.event === 'returned') return outcomeOf(last.value);
    this.interrupt.throwIfAborted();
    const message = 'message' in last ? last.message : '';
    if (!started) {
      throw new TrialError(
        `cannot load ${basename(job.code.file)}: ${message}`,
        'Fix the code, or mock the skill.',
      );
    }
    return { error: { code: last.event === 'timed out' ? 'TIMEOUT' : 'CRASH', message } };
  }

  close(): void {
    for (const worker of this.workers) worker.kill();
  }

  private start(): Worker {
    const script = createRequire(import.meta.url).resolve('#skill-worker');
    // In its own process group, Ctrl-C cannot reach it first and be recorded as the skill's crash.
    const child = spawn(process.execPath, [script], {
      env: this.env,
      detached: HAS_PROCESS_GROUPS,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const worker = new Worker(child);
    child.on('exit', () => {
      worker.kill();
      this.workers.delete(worker);
    });
    this.workers.add(worker);
    return worker;
  }
}

class Worker {
  private listener?: (event: Event) => void;
  private alive = true;

  constructor(private readonly child: ChildProcess) {
    const end = (message: string): void => {
      this.alive = false;
      this.listener?.({ event: 'ended', message });
    };
    child.on('error', (error) => end(error.message));
    child.on('exit', (code, signal) => end(`The skill's process ended (${signal ?? `exit code ${code}`}).`));
    child.stdin?.on('error', () => this.kill());
    createInterface({ input: child.stdout as NodeJS.ReadableStream }).on('line', (line) => {
      const report = line.startsWith(MARKER) && parseJson(line.slice(MARKER.length));
      if (report) this.listener?.(report as Report);
    });
  }

  get idle(): boolean {
    return this.alive && !this.listener;
  }

  /** The time limit starts once the code is loaded, since a slow import is paid only once. */
  run(job: Job, timeoutSeconds: number): Promise<{ started: boolean; last: Event }> {
    return new Promise((resolve) => {
      const limit = (seconds: number): NodeJS.Timeout =>
        setTimeout(() => {
          this.kill();
          this.listener?.({ event: 'timed out', message: `The skill gave no result within ${seconds} s.` });
        }, seconds * 1000);
      let timer = limit(LOAD_TIMEOUT_SECONDS);
      let started = false;
      this.listener = (event) => {
        clearTimeout(timer);
        if (event.event === 'started') [started, timer] = [true, limit(timeoutSeconds)];
        else {
          this.listener = undefined;
          resolve({ started, last: event });
        }
      };
      this.child.stdin?.write(`${JSON.stringify(job)}\n`);
    });
  }

  kill(): void {
    this.alive = false;
    this.child.stdout?.destroy();
    const { pid } = this.child;
    try {
      if (pid) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
    } catch {
      // It has already ended.
    }
  }
}
