import { compareText } from '../../base/json.ts';
import { groupBy } from '../../base/lists.ts';
import type { Shift } from '../../record/comparison.ts';
import type { Flip, Pairing } from './flip.ts';
import { groupedBySkill, type Hypothesis, movedBy } from './hypotheses.ts';

/** One for each group, measure and direction. A misrouted case also fails, which is not said twice. */
export function shiftsOf(proved: Hypothesis[], culprits: Map<string, string[]>): Shift[] {
  const alike = groupBy(proved, ({ group, measure, direction }) =>
    JSON.stringify([group, measure, direction]),
  );
  const casesIn = (own: Hypothesis[] = []): string[] => [
    ...new Set(own.flatMap(movedBy).map(({ subject }: Flip) => subject.case)),
  ];
  return [...alike.values()].flatMap((own) => {
    const { group, measure, direction } = own[0];
    const misrouted = new Set(
      measure === 'pass' ? casesIn(alike.get(JSON.stringify([group, 'routing', direction]))) : [],
    );
    const cases = casesIn(own).filter((id) => !misrouted.has(id));
    if (cases.length === 0 && misrouted.size > 0) return [];
    const blamed = direction === 'worse' ? sorted(cases.flatMap((id) => culprits.get(id) ?? [])) : [];
    return { group, measure, direction, cases, blamed };
  });
}

/** A case that the baseline marks critical must pass, as a critical case of today must: no flip is needed. */
export function failuresOnceCritical(pairings: Pairing[], known: Shift[]): Shift[] {
  const listed = new Set(known.flatMap(({ direction, cases }) => (direction === 'worse' ? cases : [])));
  const failed = pairings.filter(
    ({ subject, first }) =>
      subject.wasCritical &&
      subject.stage === 'model' &&
      !subject.accepted?.includes('pass') &&
      !listed.has(subject.case) &&
      first.after.some(({ status }) => status === 'fail'),
  );
  return [...groupedBySkill(failed)].map(([group, own]) => ({
    group,
    measure: 'pass',
    direction: 'worse',
    cases: own.map(({ subject }) => subject.case),
    blamed: [],
    wasCritical: true,
  }));
}

export function sorted(names: string[]): string[] {
  return [...new Set(names)].sort(compareText);
}
