import { appendFileSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CallContext } from '../agent/session.ts';
import { cached } from '../base/cached.ts';
import { temporaryFileFor } from '../base/files/write-file.ts';
import { clip, textOf } from '../base/json.ts';
import type { CallSummary, Stage } from '../record/run.ts';
import { percentile } from '../stats/percentile.ts';

export const AUDIT_FORMAT = 1;
export const AUDIT_FILE = 'audit.jsonl';
/** Beyond this, the lists would make the log grow with skills times cases. */
const MAX_LISTED = 128;
const FLUSH_CHARS = 1 << 16;

export const NO_REAL_CALLS: CallSummary = { realCalls: 0, successRate: null, p50Ms: null, p99Ms: null };

export interface AuditedTrial {
  /** `compare` is any trial besides the run's own. */
  stage: Stage | 'compare';
  id: string;
  sample?: number;
  model?: string;
  /** Its calls were meant to work, so they count towards a skill's success rate. */
  isMeantToWork: boolean;
}

/** Writes reports/audit.jsonl as the run goes, and keeps each skill's successes and latencies. */
export class AuditLog {
  private readonly path: string;
  private readonly draft: string;
  private buffer = '';
  private readonly realCalls = new Map<string, { successes: number; latencies: number[] }>();

  constructor(reports: string) {
    this.path = join(reports, AUDIT_FILE);
    this.draft = temporaryFileFor(this.path);
  }

  /** Logs every call of a model or fault trial, and elsewhere the calls that ran real code. */
  add({ stage, id, sample, model, isMeantToWork }: AuditedTrial, log: CallContext[]): void {
    for (const { call, time, user, tools, tokens } of log) {
      const { skill, error, result, source, latencyMs } = call;
      if (stage !== 'model' && stage !== 'faults' && source !== 'real') continue;
      if (latencyMs !== undefined && isMeantToWork) {
        const tally = cached(this.realCalls, skill, () => ({ successes: 0, latencies: [] }));
        tally.successes += Number(!error);
        tally.latencies.push(latencyMs);
      }
      const line = {
        format: AUDIT_FORMAT,
        time: new Date(time).toISOString(),
        conversation: [stage, id, ...(sample === undefined ? [] : [sample])].join('/'),
        user: user ?? null,
        offered: tools.names.length > MAX_LISTED ? tools.names.length : tools.names,
        skill,
        version: tools.find(skill)?.version ?? null,
        arguments: call.arguments,
        status: call.rejected ? 'rejected' : error ? 'error' : source ? 'ok' : 'not run',
        source: source ?? null,
        result:
          error || source ? clip(error ? `${error.code}: ${error.message}` : textOf(result), 200) : null,
        latencyMs: latencyMs ?? null,
        tokens: tokens ?? null,
        model: model ?? null,
      };
      this.buffer += `${JSON.stringify(line)}\n`;
    }
    if (this.buffer.length > FLUSH_CHARS) this.flush();
  }

  summaryOf(skill: string): CallSummary {
    const { successes = 0, latencies = [] } = this.realCalls.get(skill) ?? {};
    return {
      realCalls: latencies.length,
      successRate: latencies.length > 0 ? successes / latencies.length : null,
      p50Ms: percentile(latencies, 0.5) ?? null,
      p99Ms: percentile(latencies, 0.99) ?? null,
    };
  }

  /** Replaces the last run's log. */
  save(): void {
    this.flush();
    renameSync(this.draft, this.path);
  }

  discard(): void {
    rmSync(this.draft, { force: true });
  }

  private flush(): void {
    mkdirSync(dirname(this.draft), { recursive: true });
    appendFileSync(this.draft, this.buffer);
    this.buffer = '';
  }
}
