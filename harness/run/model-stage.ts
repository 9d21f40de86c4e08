import { createExecutor } from '../agent/executor.ts';
import { converse } from '../agent/loop.ts';
import type { Trace } from '../agent/trace.ts';
import { checkTrace } from '../check/check-trace.ts';
import { isSettled, mayEndEarly } from '../check/settled.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { liveModel } from '../model/live.ts';
import { TrialError } from '../model/model.ts';
import { type Mode, Recorder, type Tape } from '../model/recorder.ts';
import type { Recordings } from '../model/recordings.ts';
import type { Case } from '../suite/case.ts';
import { mapPooled } from './pool.ts';
import type { Trial, Usage } from './record.ts';
import {
  errorResult,
  missingSkills,
  placeOf,
  type StageContext,
  standInNotes,
  type TrialResult,
  turnRecords,
} from './trial.ts';
import { UsageMeter } from './usage.ts';

export interface Sampling {
  model: ModelConfig;
  recordings: Recordings;
  mode: Mode;
  samples: number[];
  concurrency: number;
  onProgress?(done: number, total: number): void;
}

export interface ModelStage {
  trials: Trial[];
  usage: Usage;
  servedBy: string[];
}

export async function runModelStage(
  cases: Case[],
  sampling: Sampling,
  context: StageContext,
): Promise<ModelStage> {
  const { model, recordings, mode, samples, concurrency, onProgress } = sampling;
  const meter = new UsageMeter();
  const live = liveModel(model, context.host, () => meter.usage.failedRequests++);
  const recorder = new Recorder(model, live, recordings, mode);

  const jobs = cases.flatMap((testCase) => samples.map((sample) => ({ testCase, sample })));
  let done = 0;
  onProgress?.(done, jobs.length);
  const trials = await mapPooled(jobs, concurrency, async ({ testCase, sample }): Promise<Trial> => {
    const tape = recorder.tape(testCase.id, sample);
    const result = await holdTrial(testCase, sample, tape, context).catch(errorResult);
    meter.add(tape.ledger);
    onProgress?.(++done, jobs.length);
    const repairs = tape.ledger.replies.flatMap((reply) => reply.repairs ?? []);
    return {
      case: testCase.id,
      stage: 'model',
      sample,
      critical: testCase.critical || undefined,
      ...result,
      place: result.status === 'fail' ? placeOf(testCase.field, context.config) : undefined,
      repairs: repairs.length > 0 ? repairs : undefined,
      recordings: tape.ledger.keys,
    };
  });
  return { trials, usage: meter.usage, servedBy: [...meter.servedBy].sort() };
}

async function holdTrial(
  testCase: Case,
  sample: number,
  tape: Tape,
  context: StageContext,
): Promise<TrialResult> {
  const { config, code, host } = context;
  host.interrupt.throwIfAborted();
  if (missingSkills(testCase).length > 0) {
    throw new TrialError(
      'the case expects a skill that is not offered',
      'Update the case, or restore the skill.',
    );
  }
  const trace: Trace = [];
  const endsEarly = !config.agent.finish && mayEndEarly(testCase);
  await converse({
    testCase,
    agent: config.agent,
    model: tape.model,
    sample,
    execute: createExecutor(testCase, code, tape),
    trace,
    isSettled: () => endsEarly && isSettled(testCase, trace),
  });

  const check = checkTrace(testCase, trace);
  const failed = check.findings.length > 0;
  return {
    status: failed ? 'fail' : 'pass',
    findings: check.findings,
    notes: failed ? standInNotes(trace) : undefined,
    routed: check.routed,
    argumentsRight: check.argumentsRight,
    endedEarly: trace.at(-1)?.ending === 'early',
    turns: turnRecords(trace, check),
  };
}
