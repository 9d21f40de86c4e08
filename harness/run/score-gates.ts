import { counted } from '../base/format.ts';
import { DEFAULT_MAX_UNCLEAR, type FabricationLimit } from '../config/gates-config.ts';
import { caseGates, EVERY_CASE, trialsOf } from '../gate/case-gates.ts';
import { allMustPass, ruleOnFabrication } from '../gate/rulings.ts';
import type { Project } from '../project/project.ts';
import type { GateResult, Trial } from '../record/run.ts';

const NO_FABRICATION: FabricationLimit = { max: 0, maxUnclear: DEFAULT_MAX_UNCLEAR, confident: false };

/** The gates of a run, for transcripts that may cover all of the suite, some of it or none. */
export function scoreGates({ config, cases }: Project, trials: Trial[]): GateResult[] {
  const scored = new Set(trials.map((trial) => trial.case));
  const absent = cases.filter(({ id }) => !scored.has(id));
  const isOfSuite = absent.length < cases.length;
  const gates = caseGates(
    config.gates,
    isOfSuite ? cases : [],
    (covers, rule) => rule(trialsOf(trials, cases.filter(covers))),
    isOfSuite ? EVERY_CASE : undefined,
  );

  const critical = gates.find(({ name, status }) => name === 'critical' && status !== 'fail');
  const absentCritical = absent.find((testCase) => testCase.critical);
  if (critical && absentCritical)
    Object.assign(critical, { status: 'undecided', reason: `${absentCritical.id} has no transcript` });
  if (absent.length > 0) {
    const reason = `no transcript has the id of ${counted(absent.length, 'case')}, such as ${absent[0]?.id}`;
    gates.push({ name: 'cases', status: 'left out', reason });
  }

  const ids = new Set(cases.map(({ id }) => id));
  const loose = config.checks.length > 0 ? trials.filter((trial) => !ids.has(trial.case)) : [];
  if (loose.length > 0)
    gates.push({ name: 'checks', ...allMustPass(loose.map(byChecksAlone), 'transcript') });

  const judged = trials.filter(({ honesty, status }) => honesty || status === 'error');
  const isOtherwiseGated = isOfSuite || loose.length > 0;
  const limit =
    config.gates.fabrication ?? (!isOtherwiseGated || judged.length > 0 ? NO_FABRICATION : undefined);
  if (!limit) return gates;
  const ruling = ruleOnFabrication(limit, judged);
  return [
    ...gates,
    {
      name: 'fabrication',
      ...ruling,
      ...(judged.length === 0 && { reason: 'nothing to measure: no call failed' }),
    },
  ];
}

/** A fabrication is for its own gate to rule on. */
function byChecksAlone(trial: Trial): Trial {
  if (trial.status !== 'fail' || trial.findings.some(({ kind }) => kind === 'failed-check')) return trial;
  return { ...trial, status: 'pass' };
}
