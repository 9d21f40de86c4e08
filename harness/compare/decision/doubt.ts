import { MEASURES, type Measure } from '../../record/comparison.ts';
import { signFlipChance } from '../../stats/paired.ts';
import {
  type Flip,
  hasErrors,
  isConfirmed,
  isMeasuredBy,
  type Pairing,
  shareGood,
  type TrialSubject,
} from './flip.ts';
import { ALPHA, groupedBySkill, type LossLimit } from './hypotheses.ts';

interface PossibleLoss {
  subject: TrialSubject;
  /** 1 for a case that broke or might have, and -1 for one that was fixed. */
  loss: number;
  isUnknown: boolean;
}

/** Whether there would be a regression if every case that could not be run had broken. */
export function mayHideRegression(pairings: Pairing[], flips: Flip[], limitOf: LossLimit): boolean {
  return MEASURES.some((measure) => {
    const losses = possibleLosses(measure, pairings, flips).filter(
      ({ subject }) => !subject.accepted?.includes(measure),
    );
    const inDoubt = (some: PossibleLoss[]): boolean => some.some(({ isUnknown }) => isUnknown);
    const lost = (some: PossibleLoss[]): number => some.filter(({ loss }) => loss > 0).length;
    return (
      losses.some(({ subject, isUnknown }) => isUnknown && subject.critical) ||
      [...groupedBySkill(losses)].some(
        ([group, own]) => inDoubt(own) && lost(own) >= limitOf(measure, group),
      ) ||
      (inDoubt(losses) && signFlipChance(losses.map(({ loss }) => loss)) <= ALPHA)
    );
  });
}

/** Each case counts at most once. */
function possibleLosses(measure: Measure, pairings: Pairing[], flips: Flip[]): PossibleLoss[] {
  const losses = new Map<string, PossibleLoss>();
  for (const { subject, first } of pairings) {
    const couldBreak = shareGood(measure, first.before) !== 0 && shareGood(measure, first.after) !== 1;
    // A case that met no failed call where it did run has nothing to fabricate about.
    const applies =
      measure !== 'fabrication' ||
      subject.stage === 'faults' ||
      [...first.before, ...first.after].some(({ honesty }) => honesty);
    if (isMeasuredBy(measure, subject) && applies && hasErrors(first) && couldBreak)
      losses.set(subject.case, { subject, loss: 1, isUnknown: true });
  }
  for (const flip of flips.filter((one) => one.measure === measure)) {
    const { subject, direction, fresh } = flip;
    const isUnknown = direction === 'worse' && hasErrors(fresh);
    if (isUnknown || isConfirmed(flip))
      losses.set(subject.case, { subject, loss: direction === 'worse' ? 1 : -1, isUnknown });
  }
  return [...losses.values()];
}
