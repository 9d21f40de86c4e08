import { counted } from '../base/format.ts';
import type { Trial } from '../record/run.ts';
import { allMustPass } from './all-must-pass.ts';
import { unselectedCases } from './case-trials.ts';
import { type Gate, READ_FAILED_CASES } from './gate.ts';

/** Says so when the transcripts cover only a part of the suite. */
export const missingTranscriptsGate: Gate = {
  name: 'cases',
  needs: ['transcripts'],
  decide(input) {
    const missing = unselectedCases(input);
    const reason = `no transcript has the id of ${counted(missing.length, 'case')}, such as ${missing[0]?.id}`;
    return missing.length > 0 ? { status: 'left out', reason } : undefined;
  },
};

/** The user's own checks, on transcripts that belong to no case. */
export const checksGate: Gate = {
  name: 'checks',
  needs: ['transcripts'],
  decide({ config, cases, trials }) {
    if (config.checks.length === 0) return undefined;
    const ids = new Set(cases.map(({ id }) => id));
    const own = trials.filter((trial) => !ids.has(trial.case));
    // A trial that failed no check has failed by a fabrication, which is for its own gate to judge.
    const byChecksAlone = (trial: Trial): Trial =>
      trial.status === 'fail' && !hasFailedCheck(trial) ? { ...trial, status: 'pass' } : trial;
    return own.length > 0 ? allMustPass(own.map(byChecksAlone), 'transcript') : undefined;
  },
  restsOn: () => hasFailedCheck,
  advice: () => [READ_FAILED_CASES],
};

function hasFailedCheck({ findings }: Trial): boolean {
  return findings.some(({ kind }) => kind === 'failed-check');
}
