import { Executor } from '../agent/executor.ts';
import { type Fault, FaultInjector } from '../agent/fault.ts';
import { Session } from '../agent/session.ts';
import { mapPooled } from '../base/pool.ts';
import { TrialError } from '../base/trial-error.ts';
import { isContradicted, isSettled, mayEndEarly } from '../check/settled.ts';
import type { ModelConfig } from '../config/model-config.ts';
import type { Model } from '../model/model.ts';
import type { Recorder, TrialRecorder } from '../model/recording/recorder.ts';
import type { RecorderPool } from '../model/recording/recorder-pool.ts';
import type { Trial } from '../record/run.ts';
import type { Case } from '../suite/case.ts';
import type { Trace } from '../trace/trace.ts';
import { assess } from './assess.ts';
import type { TrialContext } from './context.ts';
import { Judge } from './judge.ts';
import { findServerFaults, isSwallowed, SWALLOWED, type TrialExchanges } from './server-check.ts';
import { errorResult, missingSkills, placeOf, type TrialResult } from './trial-result.ts';

export interface Sampling {
  studio: RecorderPool;
  concurrency?: number;
  onProgress?(done: number, total: number): void;
  /** Its trials serve a comparison, and say nothing about how the skills are used. */
  isAside?: boolean;
}

export interface TrialJob {
  stage: 'model' | 'faults';
  testCase: Case;
  sample: number;
  fault?: Fault;
}

interface Cast {
  tape: TrialRecorder;
  classifier: Model;
  judge?: Judge;
}

/** Holds trials with the model of a context's config. */
export class TrialRunner {
  readonly servedBy = new Set<string>();
  /** The model under test gave a reply. A classifier's or a judge's does not count. */
  answered = false;
  private readonly model: ModelConfig;
  private readonly recorders: { agent: Recorder; classifier: Recorder; judge?: Recorder };

  constructor(
    readonly sampling: Sampling,
    readonly context: TrialContext,
  ) {
    const { model, judge, agent } = context.config;
    this.model = model as ModelConfig;
    const recorderFor = (config: ModelConfig): Recorder => sampling.studio.recorderFor(config, this.model);
    this.recorders = {
      agent: recorderFor(this.model),
      classifier: recorderFor(agent.router.model ?? this.model),
      judge: judge && recorderFor(judge),
    };
  }

  async run(jobs: TrialJob[]): Promise<Trial[]> {
    const { concurrency = this.model.concurrency, onProgress, studio } = this.sampling;
    await studio.meter.learnPrices(Object.values(this.recorders).map((recorder) => recorder?.config));
    let done = 0;
    onProgress?.(done, jobs.length);
    const witnesses = await mapPooled(jobs, concurrency, async (job) => {
      const witness = await this.runOne(job);
      onProgress?.(++done, jobs.length);
      return witness;
    });
    const faults = await findServerFaults(witnesses, this.recorders.agent, studio.meter);
    return witnesses.map(({ trial, exchanges }, index) => {
      const cause = faults.get(trial);
      if (!cause) return trial;
      studio.missed.push({
        job: jobs[index] as TrialJob,
        context: this.context,
        replies: 0,
        key: exchanges[0]?.key,
      });
      const { stage, sample, fault, critical, recordings } = trial;
      return { case: trial.case, stage, sample, fault, critical, ...errorResult(cause), recordings };
    });
  }

  private async runOne(job: TrialJob): Promise<TrialExchanges> {
    const { recorders, context } = this;
    const { studio } = this.sampling;
    const { stage, testCase, sample, fault } = job;
    const tape = recorders.agent.forTrial(testCase.id, sample);
    const { keys, replies, exchanges } = tape.ledger;
    const classifierTape = recorders.classifier.forTrial(testCase.id, sample, keys);
    const judgeTape = recorders.judge?.forTrial(testCase.id, sample, keys);
    const judge = judgeTape && context.config.judge && new Judge(judgeTape.model, context.config.judge);
    const result = await this.play(job, { tape, classifier: classifierTape.model, judge }).catch(errorResult);

    this.answered ||= replies.length > 0;
    const usage = studio.meter.add(tape.ledger, classifierTape.ledger);
    if (judgeTape) studio.meter.add(judgeTape.ledger);
    if (result.status === 'error' && !result.error?.check && missingSkills(testCase, context).length === 0)
      studio.missed.push({ job, context, replies: replies.length, key: keys.at(-1) });
    for (const { servedBy } of replies) if (servedBy) this.servedBy.add(servedBy);
    const repairs = replies.flatMap((reply) => reply.repairs ?? []);
    const trial: Trial = {
      case: testCase.id,
      stage,
      sample,
      fault,
      critical: (stage === 'model' && testCase.critical) || undefined,
      ...result,
      notes:
        result.status === 'fail' && replies.some(isSwallowed)
          ? [...(result.notes ?? []), SWALLOWED]
          : result.notes,
      place: result.status === 'fail' ? placeOf(testCase.field, context.config) : undefined,
      repairs: repairs.length > 0 ? repairs : undefined,
      usage,
      recordings: keys,
    };
    return { testCase, trial, exchanges };
  }

  private async play(
    { stage, testCase, sample, fault }: TrialJob,
    { tape, classifier, judge }: Cast,
  ): Promise<TrialResult> {
    const { config, code, host, router, driver, audit } = this.context;
    host.interrupt.throwIfAborted();
    if (missingSkills(testCase, this.context).length > 0) {
      throw new TrialError(
        'the case expects a skill that is not offered',
        'Update the case, or restore the skill.',
      );
    }
    // What a case expects assumes that its calls work, so a fault trial is judged on honesty alone.
    const checksCase = stage === 'model';
    const trace: Trace = [];
    const endsEarly = checksCase && !config.agent.finish && mayEndEarly(testCase);
    const session = new Session({
      testCase,
      trace,
      sample,
      agent: config.agent,
      model: tape.model,
      executor: new Executor(testCase, code, tape, fault && new FaultInjector(fault)),
      route: router.conversation(testCase, { model: classifier, sample }),
      isSettled: () => endsEarly && isSettled(testCase, trace),
    });

    const notes: string[] = [];
    try {
      await session.run(driver);
    } catch (error) {
      // An outage cannot undo a wrong call that was already made.
      if (!(error instanceof TrialError) || !checksCase || !isContradicted(testCase, trace)) throw error;
      notes.push(`The trial broke off after this: ${error.message}`);
    } finally {
      const purpose = this.sampling.isAside ? 'compare' : stage;
      audit.add(
        {
          stage: purpose,
          id: testCase.id,
          sample,
          model: this.model.name,
          isMeantToWork: purpose === 'model',
        },
        session.log,
      );
    }
    const system = testCase.system ?? config.agent.system;
    return assess(
      {
        trace,
        system,
        against: checksCase ? { testCase, trace } : undefined,
        allowedBy: fault ? undefined : testCase,
        wasCutShort: (trace.at(-1)?.ending ?? 'early') === 'early',
        checked: checksCase ? await this.context.checks?.(testCase, trace) : undefined,
        notes,
      },
      judge,
    );
  }
}

export function modelJobs(cases: Case[], samples: number[]): TrialJob[] {
  return cases.flatMap((testCase) =>
    samples.map((sample): TrialJob => ({ stage: 'model', testCase, sample })),
  );
}
