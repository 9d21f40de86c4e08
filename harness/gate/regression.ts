import { counted, listed } from '../base/format.ts';
import { type Comparison, confirmedFlips, hasRegression } from '../record/comparison.ts';
import type { GateResult } from '../record/run.ts';

/** The gate on regressions, and one more if the baseline's side cannot show how the baseline behaved. */
export function comparisonGates(comparison: Comparison): GateResult[] {
  const { cases, unseen } = comparison;
  const { drifted, unexplained } = cases;
  const changed = [...unseen.settings, ...unseen.code.map((skill) => `the code of ${skill}`)];
  const doubts = [
    drifted.length > 0 &&
      `with its own skills too, it now fails ${counted(drifted.length, 'case')} that it passed (${listed(drifted, 3)}), so the model, a setting or code has changed. If that is intended, accept this run`,
    unexplained.length > 0 &&
      `both sides fail ${counted(unexplained.length, 'case')} (${listed(unexplained, 3)}), and both used the changed ${listed(changed, 3).replace(/^the /, '')}. Compare with a saved run, or with the config of a second checkout`,
  ].filter((reason) => typeof reason === 'string');
  return [
    { name: 'regression', ...ruleOnRegression(comparison) },
    ...doubts.map((reason): GateResult => ({ name: 'baseline', status: 'undecided', reason })),
  ];
}

function ruleOnRegression({
  outcome,
  shifts,
  flips,
  regressed,
  cases,
  differences,
  baseline,
}: Comparison): Omit<GateResult, 'name'> {
  if (hasRegression({ outcome })) {
    const overall = shifts.find(({ group, direction }) => direction === 'worse' && group === undefined);
    const subjects = [...regressed, ...(overall ? [`${overall.measure} overall`] : [])];
    return { status: 'fail', reason: `worse than ${baseline.name}: ${listed(subjects, 5)}` };
  }
  if (outcome === 'undecided') {
    const why =
      cases.paired > 0 ? 'no case could be run on both sides' : `no case was compared with ${baseline.name}`;
    const isMeasured = Object.keys(differences).length > 0;
    return {
      status: 'undecided',
      reason: isMeasured ? 'trials that could not be run might hide one' : `nothing to measure: ${why}`,
    };
  }
  const broken = confirmedFlips({ flips }, 'worse');
  if (broken.length > 0)
    return {
      status: 'pass',
      reason: `${counted(broken.length, 'case')} broke against ${baseline.name}, but too few to fail, net of those fixed, in any skill or overall`,
    };
  const scope =
    cases.paired > 0
      ? `none confirmed in ${counted(cases.paired, 'case')} against`
      : 'no skill or setting differs from';
  return { status: 'pass', reason: `${scope} ${baseline.name}` };
}
