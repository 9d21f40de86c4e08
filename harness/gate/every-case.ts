import { unpairedCases } from '../record/comparison.ts';
import { judgesRouting } from '../suite/case.ts';
import { allMustPass } from './all-must-pass.ts';
import { type CaseFilter, caseTrials, isOfCases, testsCaseAsWritten } from './case-trials.ts';
import { type Gate, type GateInput, type GateVerdict, READ_FAILED_CASES } from './gate.ts';
import { selectionObstacle, stageObstacle, stageStatus } from './obstacles.ts';

export const everyCaseGate: Gate = {
  name: 'every case',
  needs: ['model', 'transcripts'],
  decide(input) {
    const isUnrelatedToSuite = input.transcripts && input.selected.length === 0;
    return input.comparison || isUnrelatedToSuite ? undefined : decideCases(input, () => true);
  },
  restsOn: () => testsCaseAsWritten,
  advice: () => [READ_FAILED_CASES],
};

/** With a baseline, the regression gate judges the cases that it can pair, and this one judges the rest. */
export const unpairedCasesGate: Gate = {
  name: 'new and edited cases',
  decide(input) {
    const ids = input.comparison && unpairedCases(input.comparison);
    return ids?.size ? decideCases(input, ({ id }) => ids.has(id)) : undefined;
  },
  restsOn: ({ comparison }) => isOfCases(comparison && unpairedCases(comparison)),
  advice: () => [READ_FAILED_CASES],
};

/** The covered cases must all pass, unless a threshold says how many may fail. */
function decideCases(input: GateInput, covers: CaseFilter): GateVerdict | undefined {
  const { routing, pass } = input.config.gates;
  const status = stageStatus(input, 'model');
  // A routing threshold cannot stand in for this gate when --grep has left it no case to measure.
  const hasNoRoutingCase =
    input.selector === '--grep' && status !== 'left out' && selectionObstacle(input, judgesRouting);
  if (pass || (routing && !hasNoRoutingCase) || (status === 'no model' && !input.isModelDemanded))
    return undefined;
  return stageObstacle(input, 'model', covers) ?? allMustPass(caseTrials(input, covers));
}
