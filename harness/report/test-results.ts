import { groupBy } from '../base/lists.ts';
import { unpairedCases } from '../record/comparison.ts';
import type { Run, Stage, Trial } from '../record/run.ts';
import { PLAIN_LAYOUT } from './plain-layout.ts';
import { failureBlocks } from './terminal-failures.ts';
import { lintBlocks } from './terminal-lint.ts';

/** What a test runner should make of one case in one stage. */
export interface TestResult {
  stage: Stage;
  name: string;
  /** `tolerated` failed or could not be run, but is no reason for the verdict. */
  status: Trial['status'] | 'tolerated';
  /** Those that did not pass, the most telling first. */
  trials: Trial[];
}

type Blames = (trial: Trial) => boolean;

/** Nothing is red in a run that passes. In any other, a gate is, and so are the cases that it failed on. */
export function testResultsOf(run: Run): TestResult[] {
  const blames = run.gates.filter(({ status }) => status === 'fail').map(({ name }) => blamedBy(name, run));
  return [...groupBy(run.trials, (trial) => `${trial.stage} ${trial.case}`).values()].map(
    (own): TestResult => {
      const [{ stage, case: name }] = own;
      const failed = own.filter(({ status }) => status === 'fail');
      const errored = own.filter(({ status }) => status === 'error');
      const atFault = failed.filter((trial) => blames.some((isBlamed) => isBlamed(trial)));
      if (atFault.length > 0) return { stage, name, status: 'fail', trials: atFault };
      if (errored.length > 0 && run.verdict !== 'pass')
        return { stage, name, status: 'error', trials: errored };
      const trials = failed.length > 0 ? failed : errored;
      return { stage, name, status: trials.length > 0 ? 'tolerated' : 'pass', trials };
    },
  );
}

/** Which failed trials a failed gate rests on. */
function blamedBy(gate: string, { comparison, router }: Run): Blames {
  const isOfCase: Blames = ({ stage, fault }) => stage === 'model' || (stage === 'faults' && !fault);
  const isFabricated: Blames = ({ honesty }) => honesty === 'fabricated';
  const among = (ids: Iterable<string> | undefined, also: Blames): Blames => {
    const set = new Set(ids);
    return (trial) => set.has(trial.case) && also(trial);
  };
  switch (gate) {
    case 'every case':
      return isOfCase;
    case 'critical':
      return (trial) => trial.critical === true;
    case 'new and edited cases':
      return among(comparison && unpairedCases(comparison), isOfCase);
    case 'routing':
      return ({ routed }) => routed === false;
    case 'arguments':
      return ({ argumentsRight }) => argumentsRight === false;
    case 'pass':
      return ({ stage }) => stage === 'model';
    case 'fabrication':
      return isFabricated;
    case 'checks':
      return ({ findings }) => findings.some(({ kind }) => kind === 'failed-check');
    case 'recall':
      return among(
        router?.missed.map((miss) => miss.case),
        isOfCase,
      );
    case 'regression': {
      const shifts = (comparison?.shifts ?? [])
        .filter(({ direction }) => direction === 'worse')
        .map(({ cases, measure }) => among(cases, measure === 'fabrication' ? isFabricated : isOfCase));
      return (trial) => shifts.some((isBlamed) => isBlamed(trial));
    }
    default:
      return ({ stage }) => stage === gate;
  }
}

/** One line, which is still to be made plain. */
export function summaryLineOf({ status, trials: [trial] }: TestResult): string {
  const finding = trial?.findings.find((one) => !('severity' in one) || one.severity === 'error');
  const why = finding ? `${finding.kind}: ${finding.message}` : `could not be run: ${trial?.error?.message}`;
  return status === 'tolerated' ? `No gate fails on this. ${why}` : why;
}

/** What the terminal says of it. */
export function detailOf(outcome: TestResult, run: Run, invocation: string[]): string {
  const { trials } = outcome;
  const error = trials[0]?.error;
  if (error)
    return [summaryLineOf(outcome), error.nextStep].map((line) => PLAIN_LAYOUT.line(line)).join('\n');
  const alone = { ...run, trials, comparison: undefined };
  const blocks =
    outcome.stage === 'lint'
      ? lintBlocks(alone, PLAIN_LAYOUT, true)
      : failureBlocks(alone, PLAIN_LAYOUT, invocation);
  return blocks.filter(Boolean).join('\n');
}
