import { counted, listed } from '../base/format.ts';
import { type Gate, undecided } from './gate.ts';

/** Undecided when today's trials of the baseline cannot show how it really behaved. */
export const baselineGate: Gate = {
  name: 'baseline',
  decide({ comparison }) {
    if (!comparison) return undefined;
    const { cases, unseen } = comparison;
    const { drifted, unexplained } = cases;
    const changed = [...unseen.settings, ...unseen.code.map((skill) => `the code of ${skill}`)];
    const doubts = [
      drifted.length > 0 &&
        `with its own skills too, it now fails ${counted(drifted.length, 'case')} that it passed (${listed(drifted, 3)}), so the model, a setting or code has changed. If that is intended, accept this run`,
      unexplained.length > 0 &&
        `both sides fail ${counted(unexplained.length, 'case')} (${listed(unexplained, 3)}), and both used the changed ${listed(changed, 3).replace(/^the /, '')}. Compare with a saved run, or with the config of a second checkout`,
    ];
    return doubts.flatMap((reason) => (reason ? undecided(reason) : []));
  },
};
