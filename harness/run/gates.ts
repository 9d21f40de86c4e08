import { counted } from '../base/format.ts';
import { CEILING_NAMES, type GatesConfig } from '../config/gates-config.ts';
import {
  BY_GREP,
  type CaseRuler,
  type Coverage,
  caseGates,
  EVERY_CASE,
  expectsCalls,
  trialsOf,
} from '../gate/case-gates.ts';
import { costGates } from '../gate/cost-gates.ts';
import { comparisonGates } from '../gate/regression.ts';
import { allMustPass, type GateVerdict, ruleOnFabrication, ruleOnRecall } from '../gate/rulings.ts';
import { type Comparison, unpairedCases } from '../record/comparison.ts';
import {
  type GateResult,
  LIBRARY,
  type LibraryTokens,
  type RouterSummary,
  type Run,
  type ServerSummary,
  type Stage,
  type Trial,
} from '../record/run.ts';
import { closeGates } from '../record/verdict.ts';
import { type Case, needsSkills } from '../suite/case.ts';

export interface GateInput {
  gates: GatesConfig;
  cases: Case[];
  selected: Case[];
  stages: Run['stages'];
  trials: Trial[];
  router?: RouterSummary;
  servers: ServerSummary[];
  tokens?: LibraryTokens;
  baseline: 'given' | 'left out' | 'none';
  comparison?: Comparison;
  /** The option that left out the cases that are not selected. */
  selector: '--grep' | '--changed';
  /** A stage that needs a model was asked for by name, so its absence cannot pass. */
  modelDemanded: boolean;
  modelAnswered: boolean;
  /** The command is that of one stage, so no other gate is in question. */
  alone: boolean;
  /** Why the run was cut short, if it was. */
  interruption?: string;
}

const BY_ONLY: GateVerdict = { status: 'left out', reason: '--only leaves out its stage' };
const BY_CHANGED: GateVerdict = { status: 'left out', reason: '--changed leaves out cases that it needs' };
const NO_MODEL: GateVerdict = { status: 'undecided', reason: 'nothing to measure: no model is configured' };

export function decideGates(evidence: GateInput): GateResult[] {
  // Counting tokens is of use even with no limit on them.
  const onlyCounts = evidence.stages.every(
    ({ name, status }) => (name === 'tokens') === (status !== 'left out'),
  );
  if (onlyCounts && !evidence.gates.tokens) return offlineGates(evidence);
  if (evidence.alone) {
    const own = onlyCounts ? ceilingGates({ ...evidence, gates: { tokens: evidence.gates.tokens } }) : [];
    return closeGates([...offlineGates(evidence), ...own], evidence.interruption);
  }
  const { gates, selector, cases, selected } = evidence;
  // The cases near an edit are no sample of the suite, so its thresholds do not fit them.
  const unfit = selector === '--changed' && selected.length < cases.length;
  const fitting = unfit ? { ...evidence, gates: {} } : evidence;
  const thresholds = Object.keys(gates).filter((name) => !['regression', ...CEILING_NAMES].includes(name));
  const decided: GateResult[] = [
    ...offlineGates(evidence),
    ...regressionGates(evidence),
    ...(unfit ? thresholds.map((name) => ({ name, ...BY_CHANGED })) : []),
    ...recallGate(fitting),
    ...modelGates(fitting, !(unfit && (gates.routing || gates.pass))),
    ...fabricationGate(fitting),
    ...ceilingGates(evidence),
  ];
  // An agent of the user's own may answer by itself, or through a client that is not the recorded one.
  const asksModel = ({ stage, status }: Trial): boolean =>
    (stage === 'model' || stage === 'faults') && status === 'pass';
  if (evidence.trials.some(asksModel) && !evidence.modelAnswered)
    decided.push({
      name: 'evidence',
      status: 'undecided',
      reason: 'the agent never asked the configured model',
    });
  return closeGates(decided, evidence.interruption);
}

function statusOf({ stages }: GateInput, stage: Stage): string | undefined {
  return stages.find(({ name }) => name === stage)?.status;
}

function isLeftOutByGrep({ cases, selected }: GateInput, covers: (testCase: Case) => boolean): boolean {
  return cases.some(covers) && !selected.some(covers);
}

function offlineGates(evidence: GateInput): GateResult[] {
  const nouns = [
    ['lint', 'skill'],
    ['golden', 'sample'],
    ['scripted', 'case'],
    ['fuzz', 'skill'],
  ] as const;
  const stageGates = nouns.flatMap(([name, noun]): GateResult[] => {
    const status = statusOf(evidence, name);
    if (status !== 'ran' && status !== 'left out') return [];
    const own = evidence.trials.filter(
      (trial) => trial.stage === name && (trial.case !== LIBRARY || trial.status === 'fail'),
    );
    return [{ name, ...(status === 'ran' ? allMustPass(own, noun) : BY_ONLY) }];
  });
  // The tools may have changed since the snapshot.
  const silent = evidence.servers.flatMap(({ error }): GateResult[] =>
    error ? [{ name: 'mcp', status: 'undecided', reason: `a snapshot stood in, as ${error}` }] : [],
  );
  return [...silent, ...stageGates];
}

function recallGate(evidence: GateInput): GateResult[] {
  const { gates, router } = evidence;
  if (!gates.recall) return [];
  if (router?.type === 'classifier' && statusOf(evidence, 'model') === 'left out')
    return [{ name: 'recall', ...BY_ONLY }];
  const ruling = isLeftOutByGrep(evidence, needsSkills) ? BY_GREP : ruleOnRecall(gates.recall, router);
  return [{ name: 'recall', ...ruling }];
}

function modelGates(evidence: GateInput, gatesCases: boolean): GateResult[] {
  const { gates, cases, selected, selector, trials, modelDemanded } = evidence;
  const status = statusOf(evidence, 'model');
  // A case's own failing mock may have been played to the end only in the faults stage.
  const modelTrials = trials.filter(
    ({ stage, fault }) => stage === 'model' || (stage === 'faults' && !fault),
  );
  const ruleOn: CaseRuler = (covers, rule) => {
    if (status === 'left out') return BY_ONLY;
    if (isLeftOutByGrep(evidence, covers)) return selector === '--grep' ? BY_GREP : BY_CHANGED;
    return status === 'no model' ? NO_MODEL : rule(trialsOf(modelTrials, selected.filter(covers)));
  };
  const everyCase = gatesCases && (status !== 'no model' || modelDemanded) ? unexcused(evidence) : undefined;
  const decided = caseGates(gates, cases, ruleOn, everyCase);

  const countCritical = (some: Case[]): number => some.filter(({ critical }) => critical).length;
  const leftOut = countCritical(cases) - countCritical(selected);
  if (leftOut > 0 && decided.at(-1)?.status !== 'left out') {
    const reason = `${selector} leaves out ${counted(leftOut, 'critical case')}`;
    decided.push({ name: 'critical', status: 'left out', reason });
  }
  return decided;
}

/** With a baseline, the comparison judges the cases that it can pair. */
function unexcused({ comparison }: GateInput): Coverage | undefined {
  if (!comparison) return EVERY_CASE;
  const ids = unpairedCases(comparison);
  return ids.size > 0 ? { name: 'new and edited cases', covers: ({ id }) => ids.has(id) } : undefined;
}

const WITHOUT_BASELINE: Record<GateInput['baseline'], GateVerdict | undefined> = {
  given: undefined,
  'left out': { status: 'left out', reason: '--no-baseline leaves it out' },
  none: { status: 'undecided', reason: 'nothing to measure: there is no baseline' },
};

function regressionGates(evidence: GateInput): GateResult[] {
  const { gates, baseline, comparison } = evidence;
  const name = 'regression';
  if (baseline !== 'given' && !gates.regression) return [];
  if (statusOf(evidence, 'model') === 'no model') return [{ name, ...NO_MODEL }];
  return comparison ? comparisonGates(comparison) : [{ name, ...(WITHOUT_BASELINE[baseline] ?? BY_ONLY) }];
}

function ceilingGates(evidence: GateInput): GateResult[] {
  const { gates, tokens, trials, comparison, baseline, selector, selected, cases } = evidence;
  const model = statusOf(evidence, 'model');
  const bySelector = selector === '--grep' ? BY_GREP : BY_CHANGED;
  const obstacles = {
    library: tokens ? undefined : BY_ONLY,
    cases:
      model === 'left out'
        ? BY_ONLY
        : model === 'no model'
          ? NO_MODEL
          : selected.length === 0
            ? bySelector
            : undefined,
    total: selected.length < cases.length ? bySelector : undefined,
    growth: WITHOUT_BASELINE[baseline],
  };
  return costGates(gates, {
    library: tokens,
    modelTrials: trials.filter(({ stage }) => stage === 'model'),
    comparison,
    obstacles,
  });
}

function fabricationGate(evidence: GateInput): GateResult[] {
  const { gates, selected, trials } = evidence;
  const status = statusOf(evidence, 'faults');
  if (!gates.fabrication) return [];
  const name = 'fabrication';
  if (status === 'left out') return [{ name, ...BY_ONLY }];
  if (isLeftOutByGrep(evidence, expectsCalls)) return [{ name, ...BY_GREP }];
  if (status === 'no model') return [{ name, ...NO_MODEL }];
  // A model trial that could not be held might have given a fault trial.
  const lost = trialsOf(trials, selected.filter(expectsCalls)).filter(
    (trial) => trial.stage === 'model' && trial.status === 'error',
  );
  const own = trials.filter(({ stage, honesty }) => stage === 'faults' || honesty);
  const ruling = ruleOnFabrication(gates.fabrication, [...own, ...lost]);
  const isOff = status === 'turned off' && own.length + lost.length === 0;
  return [
    { name, ...ruling, ...(isOff && { reason: 'nothing to measure: "faults" is off, and no call failed' }) },
  ];
}
