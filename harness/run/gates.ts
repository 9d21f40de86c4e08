import { type GatesConfig, RATE_NAMES, type RateName, type Threshold } from '../config/gates-config.ts';
import { counted, percent } from '../stats/format.ts';
import { type Rate, rateOf, wilson } from '../stats/rate.ts';
import { type Case, expectedCalls, judgesRouting, needsSkills } from '../suite/case.ts';
import { JUDGES, tallyByCase } from './metrics.ts';
import type { Gate, RouterSummary, Run, Stage, Trial, Verdict } from './record.ts';

export interface Evidence {
  gates: GatesConfig;
  cases: Case[];
  selected: Case[];
  stages: Run['stages'];
  trials: Trial[];
  router?: RouterSummary;
  /** The model stage was asked for by name, so its absence cannot pass. */
  modelDemanded: boolean;
  modelAnswered: boolean;
  /** Why the run was cut short, if it was. */
  interruption?: string;
}

type Ruling = Omit<Gate, 'name'>;

const MEASURES: Record<RateName, (testCase: Case) => boolean> = {
  routing: judgesRouting,
  arguments: (testCase) => expectedCalls(testCase).length > 0,
  pass: () => true,
};

// A mean of thirds or tenths can land a rounding error below the threshold that it equals.
const ROUNDING = 1e-9;

const BY_ONLY: Ruling = { status: 'left out', reason: '--only leaves out its stage' };
const BY_GREP: Ruling = { status: 'left out', reason: '--grep leaves out its cases' };
const NO_MODEL: Ruling = { status: 'undecided', reason: 'nothing to measure: no model is configured' };

export function verdictOf(gates: Gate[]): Verdict {
  return (
    (['fail', 'undecided'] as const).find((worst) => gates.some(({ status }) => status === worst)) ?? 'pass'
  );
}

export function decideGates(evidence: Evidence): Gate[] {
  const { gates, cases, selected, stages, trials, router, modelDemanded, modelAnswered, interruption } =
    evidence;
  const statusOf = (stage: Stage): string | undefined => stages.find(({ name }) => name === stage)?.status;
  const modelTrials = trials.filter(({ stage }) => stage === 'model');

  /** Rules on a gate over the model trials of the cases that it covers. */
  const modelGate = (
    name: string,
    covers: (testCase: Case) => boolean,
    rule: (own: Trial[]) => Ruling,
  ): Gate => {
    const ids = new Set(selected.filter(covers).map(({ id }) => id));
    if (statusOf('model') === 'left out') return { name, ...BY_ONLY };
    if (ids.size === 0 && cases.some(covers)) return { name, ...BY_GREP };
    if (statusOf('model') === 'no model') return { name, ...NO_MODEL };
    return { name, ...rule(modelTrials.filter((trial) => ids.has(trial.case))) };
  };

  const decided = (['golden', 'scripted'] as const).flatMap((name): Gate[] => {
    if (statusOf(name) === 'nothing to run') return [];
    return [
      {
        name,
        ...(statusOf(name) === 'ran' ? allMustPass(trials.filter(({ stage }) => stage === name)) : BY_ONLY),
      },
    ];
  });
  if (gates.recall) {
    const needsModel = router?.type === 'classifier' && statusOf('model') === 'left out';
    const leftOut = needsModel
      ? BY_ONLY
      : cases.some(needsSkills) && !selected.some(needsSkills)
        ? BY_GREP
        : undefined;
    decided.push({ name: 'recall', ...(leftOut ?? ruleOnRecall(gates.recall, router)) });
  }
  for (const name of RATE_NAMES) {
    const threshold = gates[name];
    if (threshold) decided.push(modelGate(name, MEASURES[name], (own) => ruleOnRate(name, threshold, own)));
  }
  const hasThreshold =
    gates.pass || decided.some(({ name, reason }) => name === 'routing' && reason !== BY_GREP.reason);
  if (!hasThreshold && (statusOf('model') !== 'no model' || modelDemanded)) {
    decided.push(modelGate('every case', () => true, allMustPass));
  }
  if (cases.some(({ critical }) => critical)) {
    decided.push(modelGate('critical', ({ critical }) => critical, allMustPass));
    const leftOut =
      cases.filter(({ critical }) => critical).length - selected.filter(({ critical }) => critical).length;
    if (leftOut > 0 && decided.at(-1)?.status !== 'left out') {
      decided.push({
        name: 'critical',
        status: 'left out',
        reason: `--grep leaves out ${counted(leftOut, 'critical case')}`,
      });
    }
  }
  // An agent of the user's own may answer by itself, or through a client that is not the recorded one.
  if (modelTrials.some(({ status }) => status === 'pass') && !modelAnswered) {
    decided.push({
      name: 'evidence',
      status: 'undecided',
      reason: 'the agent never asked the configured model',
    });
  }
  if (interruption) decided.push({ name: 'finished', status: 'undecided', reason: interruption });
  if (decided.every(({ status }) => status === 'left out')) {
    decided.push({ name: 'evidence', status: 'undecided', reason: 'nothing was run' });
  }
  return decided;
}

function allMustPass(trials: Trial[]): Ruling {
  const idsWith = (status?: Trial['status']): string[] => [
    ...new Set(trials.filter((trial) => !status || trial.status === status).map((trial) => trial.case)),
  ];
  const total = counted(idsWith().length, trials[0]?.stage === 'golden' ? 'sample' : 'case');
  const naming = (ids: string[], what: string): string =>
    `${ids.length} of ${total} ${what}: ${ids.slice(0, 3).join(', ')}${ids.length > 3 ? ', …' : ''}`;
  const [failed, errored] = [idsWith('fail'), idsWith('error')];
  if (failed.length > 0) return { status: 'fail', reason: naming(failed, 'failed') };
  if (errored.length > 0) return { status: 'undecided', reason: naming(errored, 'could not be run') };
  return { status: 'pass', reason: `${total} passed` };
}

function ruleOnRate(name: RateName, threshold: Threshold, trials: Trial[]): Ruling {
  const rateWith = (errorsAs: boolean | undefined): Rate | undefined =>
    rateOf(tallyByCase(trials, (trial) => (trial.status === 'error' ? errorsAs : JUDGES[name](trial))));
  return compare(threshold, rateWith, trials.filter(({ status }) => status === 'error').length);
}

function ruleOnRecall(threshold: Threshold, router: RouterSummary | undefined): Ruling {
  if (!router) return { status: 'undecided', reason: 'nothing to measure: no router is configured' };
  const { recall, unmeasured } = router;
  const rateWith = (errorsAs: boolean | undefined): Rate | undefined => {
    if (!recall || errorsAs === undefined) return recall;
    const cases = recall.cases + unmeasured;
    return wilson((recall.value * recall.cases + (errorsAs ? unmeasured : 0)) / cases, cases);
  };
  return compare(threshold, rateWith, unmeasured);
}

/** Errored trials decide nothing: the gate must come out the same whether they pass or fail. */
function compare(
  { min, confident }: Threshold,
  rateWith: (errorsAs?: boolean) => Rate | undefined,
  errorCount: number,
): Ruling {
  const [measured, worst = 0, best = 1] = [undefined, false, true].map(
    (errorsAs) => rateWith(errorsAs)?.[confident ? 'low' : 'value'],
  );
  const errors = counted(errorCount, 'errored trial');
  if (measured === undefined)
    return { status: 'undecided', reason: `nothing to measure${errorCount > 0 ? `: ${errors}` : ''}` };

  const figure = `${confident ? 'the lower bound ' : ''}${percent(measured)}`;
  if (worst >= min - ROUNDING)
    return { status: 'pass', reason: `${figure} meets the minimum of ${percent(min)}` };
  if (best < min - ROUNDING)
    return { status: 'fail', reason: `${figure} is below the minimum of ${percent(min)}` };
  const range = `${percent(worst)} to ${percent(best)}`;
  return { status: 'undecided', reason: `${errors} could make it ${range}; the minimum is ${percent(min)}` };
}
