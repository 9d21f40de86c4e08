import type { Project } from '../project/project.ts';
import type { Trial } from '../record/run.ts';
import type { Baseline } from './baseline/baseline.ts';
import { skillsWithShownResults } from './baseline/setup.ts';
import { runsCode } from './baseline/shared.ts';
import type { Changes } from './changes.ts';
import type { FirstPass } from './decision/decide.ts';

const fails = ({ status }: Trial): boolean => status === 'fail';

/** The cases that fail on both sides, perhaps only because of something that both used, and what that is. */
export function sharedFailures(
  firstPass: FirstPass[],
  baseline: Baseline,
  { cases: all }: Project,
): { cases: string[]; causes: string[] } {
  const known = new Set(all.flatMap(({ id, knownFailure }) => (knownFailure ? id : [])));
  const failing = firstPass.filter(
    ({ subject, before, after }) =>
      subject.stage === 'model' && !known.has(subject.case) && before.every(fails) && after.every(fails),
  );
  const shared = failing.length > 0 ? baseline.shared() : [];
  const causes = new Set<string>();
  const cases = failing.filter(({ before, after }) => {
    const real = new Set([...before, ...after].flatMap((trial) => skillsWithShownResults(trial, 'real')));
    const sawResults = after.some((trial) => skillsWithShownResults(trial).length > 0);
    const own = [
      // `execute` matters only to a model that gets to see a result.
      ...baseline.borrowedSettings
        .filter((name) => name !== 'execute' || sawResults)
        .map((name) => `the changed ${name}`),
      ...shared
        .filter(({ skills }) => skills?.some(({ name }) => real.has(name)) ?? true)
        .map(({ what }) => what),
    ];
    for (const cause of own) causes.add(cause);
    return own.length > 0;
  });
  return { cases: cases.map(({ subject }) => subject.case), causes: [...causes] };
}

/** The baseline's dropped cases that could not be run again, and that something may have broken. */
export function uncheckedCases({ unread, edits, baseline }: Changes, { config }: Project): string[] {
  const failed = new Set(
    baseline.trials.flatMap((trial) => (trial.stage === 'model' && fails(trial) ? trial.case : [])),
  );
  const accepted = new Set(baseline.accepted.map((loss) => loss.case));
  return edits.length > 0 || runsCode(config)
    ? unread.filter((id) => !failed.has(id) && !accepted.has(id))
    : [];
}
