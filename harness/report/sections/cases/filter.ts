import { cached } from '../../../base/cached.ts';
import { textOf } from '../../../base/json.ts';
import { groupBy } from '../../../base/lists.ts';
import { foldText } from '../../../base/words.ts';
import { confirmedFlips, type FlipRecord } from '../../../record/comparison.ts';
import { confusionOf } from '../../../record/confusion.ts';
import type { Run, Trial } from '../../../record/run.ts';
import type { PageState } from '../../html/page-state.ts';

/** From the worst to the best. */
export const STATUSES = ['fail', 'error', 'pass'] as const;

/** A case, with those of its trials that match the filters. */
export interface CaseEntry {
  id: string;
  trials: Trial[];
  /** The worst of those trials, which gives the case its status. */
  worst: Trial;
  flip?: FlipRecord;
}

const searchTexts = new WeakMap<Trial, string>();

/** Lint and fuzz trials are about skills, and have views of their own. */
export function isOfCase({ stage }: Trial): boolean {
  return stage !== 'lint' && stage !== 'fuzz';
}

/** Applies every filter but `status`, whose counts are shown. Failures come first, the broken and critical on top. */
export function caseEntriesOf({ trials, comparison }: Run, state: PageState): CaseEntry[] {
  const flips = (['better', 'worse'] as const).flatMap((way) =>
    comparison ? confirmedFlips(comparison, way) : [],
  );
  const flipOf = new Map(flips.map((flip) => [flip.case, flip]));
  const { change, shift } = state;
  const shifted = new Set(comparison?.shifts[Number(shift) - 1]?.cases);
  const changed = new Set(flips.filter(({ direction }) => direction === change).map((flip) => flip.case));
  const passes = trialFilter(state);
  const kept = trials.filter(
    (trial) =>
      isOfCase(trial) &&
      (!shift || shifted.has(trial.case)) &&
      (!change || changed.has(trial.case)) &&
      passes(trial),
  );
  const rank = ({ worst, flip }: CaseEntry): number =>
    STATUSES.indexOf(worst.status) * 4 + (flip?.direction === 'worse' ? 0 : 2) + (worst.critical ? 0 : 1);
  return [...groupBy(kept, (trial) => trial.case)]
    .map(([id, own]) => ({ id, trials: own, worst: own.reduce(worseOf), flip: flipOf.get(id) }))
    .sort((a, b) => rank(a) - rank(b));
}

/** All the trials of a case, whatever the filters. The URL numbers them from 1. */
export function trialsOfCase({ trials }: Run, id: string): Trial[] {
  return trials.filter((trial) => trial.case === id && isOfCase(trial));
}

/** Among equals, a model's trial says more than a scripted one. */
function worseOf(one: Trial, other: Trial): Trial {
  const rank = ({ status, stage }: Trial): number =>
    STATUSES.indexOf(status) * 2 + Number(stage === 'scripted');
  return rank(other) < rank(one) ? other : one;
}

function trialFilter({
  q = '',
  stage,
  finding,
  skill,
  honesty,
  expected,
  actual,
}: PageState): (trial: Trial) => boolean {
  const words = foldText(q).split(/\s+/).filter(Boolean);
  const isInCell = (trial: Trial): boolean =>
    trial.stage === 'model' &&
    confusionOf([trial]).some(
      (cell) => (!expected || cell.expected === expected) && (!actual || cell.actual === actual),
    );
  return (trial) =>
    (!stage || trial.stage === stage) &&
    (!honesty || trial.honesty === honesty) &&
    (!finding || trial.findings.some(({ kind }) => kind === finding)) &&
    (!skill || skillsOf(trial).includes(skill)) &&
    (!(expected || actual) || isInCell(trial)) &&
    words.every((word) => cached(searchTexts, trial, () => searchText(trial)).includes(word));
}

export function skillsOf({ turns = [], findings, fault }: Trial): string[] {
  const called = turns.flatMap(({ rows }) =>
    rows.flatMap(({ expected, call }) => [expected?.skill, call?.skill]),
  );
  return [...called, ...findings.map(({ skill }) => skill), fault?.skill].filter(
    (name) => name !== undefined,
  );
}

function searchText(trial: Trial): string {
  const said = (trial.turns ?? []).flatMap(({ user, answer, rows }) => [
    user,
    answer,
    ...rows.map(({ call }) => call && textOf(call.arguments)),
  ]);
  const found = trial.findings.flatMap(({ kind, message }) => [kind, message]);
  return foldText([trial.case, ...said, ...found, ...skillsOf(trial), trial.error?.message].join('\n'));
}
