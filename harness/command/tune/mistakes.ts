import { confusionOf } from '../../record/confusion.ts';
import type { Trial } from '../../record/run.ts';

/** A request that the skill should have had and did not get, or got and should not have had. */
export interface Mistake {
  case: string;
  user: string;
  kind: 'missed' | 'stolen';
  /** Where it went, or where it belonged: a skill, "(none)" or "(invented)". */
  other: string;
}

export function mistakesOf(skill: string, trials: Trial[]): Mistake[] {
  return trials
    .filter(({ routed }) => routed === false)
    .flatMap((trial) =>
      (trial.turns ?? []).flatMap((turn) =>
        confusionOf([{ ...trial, turns: [turn] }]).flatMap(({ expected, actual }): Mistake[] => {
          const request = { case: trial.case, user: turn.user };
          if (expected === actual) return [];
          if (expected === skill) return [{ ...request, kind: 'missed', other: actual }];
          return actual === skill ? [{ ...request, kind: 'stolen', other: expected }] : [];
        }),
      ),
    );
}
