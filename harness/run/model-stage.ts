import { Executor } from '../agent/executor.ts';
import { Session } from '../agent/session.ts';
import type { Trace } from '../agent/trace.ts';
import { checkTrace } from '../check/check-trace.ts';
import { isContradicted, isSettled, mayEndEarly } from '../check/settled.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { liveModel } from '../model/live.ts';
import { type Model, TrialError } from '../model/model.ts';
import { type Mode, Recorder, type Tape } from '../model/recorder.ts';
import type { Recordings } from '../model/recordings.ts';
import type { Case } from '../suite/case.ts';
import type { StageContext } from './context.ts';
import { mapPooled } from './pool.ts';
import type { Trial, Usage } from './record.ts';
import { errorResult, failureNotes, missingSkills, placeOf, type TrialResult, turnRecords } from './trial.ts';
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
  /** The model under test gave a reply. A classifier's does not count. */
  answered: boolean;
}

interface Job {
  testCase: Case;
  sample: number;
}

export async function runModelStage(
  cases: Case[],
  sampling: Sampling,
  context: StageContext,
): Promise<ModelStage> {
  const { model, recordings, mode, samples, concurrency, onProgress } = sampling;
  const meter = new UsageMeter();
  const servedBy = new Set<string>();
  const recorderFor = (config: ModelConfig): Recorder =>
    new Recorder(
      config,
      liveModel(config, context.host, () => meter.usage.failedRequests++),
      recordings,
      mode,
    );
  const recorder = recorderFor(model);
  const classifierModel = context.config.agent.router.model;
  const classifier = classifierModel ? recorderFor(classifierModel) : recorder;

  const jobs = cases.flatMap((testCase) => samples.map((sample): Job => ({ testCase, sample })));
  let done = 0;
  let answered = false;
  onProgress?.(done, jobs.length);
  const trials = await mapPooled(jobs, concurrency, async (job): Promise<Trial> => {
    const { testCase, sample } = job;
    const tape = recorder.tape(testCase.id, sample);
    const classifierTape = classifier.tape(testCase.id, sample, tape.ledger.keys);
    const result = await holdTrial(job, tape, classifierTape.model, context).catch(errorResult);
    answered ||= tape.ledger.replies.length > 0;
    meter.add(tape.ledger);
    meter.add(classifierTape.ledger);
    for (const reply of tape.ledger.replies) if (reply.servedBy) servedBy.add(reply.servedBy);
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
  return { trials, usage: meter.usage, servedBy: [...servedBy].sort(), answered };
}

async function holdTrial(
  { testCase, sample }: Job,
  tape: Tape,
  classifier: Model,
  context: StageContext,
): Promise<TrialResult> {
  const { config, code, host, router, driver, audit } = context;
  host.interrupt.throwIfAborted();
  if (missingSkills(testCase, context).length > 0) {
    throw new TrialError(
      'the case expects a skill that is not offered',
      'Update the case, or restore the skill.',
    );
  }
  const trace: Trace = [];
  const endsEarly = !config.agent.finish && mayEndEarly(testCase);
  const session = new Session({
    testCase,
    trace,
    sample,
    agent: config.agent,
    model: tape.model,
    executor: new Executor(testCase, code, tape),
    route: router.conversation(testCase, { model: classifier, sample }),
    isSettled: () => endsEarly && isSettled(testCase, trace),
  });

  const notes: string[] = [];
  try {
    await session.run(driver);
  } catch (error) {
    // An outage cannot undo a wrong call that was already made.
    if (!(error instanceof TrialError) || !isContradicted(testCase, trace)) throw error;
    notes.push(`The trial broke off after this: ${error.message}`);
  } finally {
    audit.add(
      { stage: 'model', id: testCase.id, sample, model: config.model?.name, inEarnest: true },
      session.log,
    );
  }

  const check = checkTrace(testCase, trace);
  const failed = check.findings.length > 0;
  if (failed) notes.push(...failureNotes(trace));
  return {
    status: failed ? 'fail' : 'pass',
    findings: check.findings,
    notes: notes.length > 0 ? notes : undefined,
    routed: check.routed,
    argumentsRight: check.argumentsRight,
    endedEarly: trace.at(-1)?.ending === 'early',
    turns: turnRecords(trace, check),
  };
}
