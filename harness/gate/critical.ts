import { counted } from '../base/format.ts';
import { allMustPass } from './all-must-pass.ts';
import { type CaseFilter, caseTrials, unselectedCases } from './case-trials.ts';
import { type Gate, READ_FAILED_CASES, undecided } from './gate.ts';
import { stageObstacle } from './obstacles.ts';

const isCritical: CaseFilter = ({ critical }) => critical;

/** Critical cases must pass, whatever the thresholds allow. */
export const criticalGate: Gate = {
  name: 'critical',
  needs: ['model', 'transcripts'],
  decide(input) {
    const { cases, selected, selector, transcripts } = input;
    if (!cases.some(isCritical) || (transcripts && selected.length === 0)) return undefined;
    const verdict = stageObstacle(input, 'model', isCritical) ?? allMustPass(caseTrials(input, isCritical));
    const [first, ...others] = unselectedCases(input).filter(isCritical);
    if (!first || verdict.status === 'left out') return verdict;
    if (transcripts) return verdict.status === 'fail' ? verdict : undecided(`${first.id} has no transcript`);
    return [
      verdict,
      { status: 'left out', reason: `${selector} leaves out ${counted(others.length + 1, 'critical case')}` },
    ];
  },
  restsOn: () => (trial) => trial.critical === true,
  advice: () => [READ_FAILED_CASES],
};
