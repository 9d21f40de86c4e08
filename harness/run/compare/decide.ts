import { compareText } from '../../config/json.ts';
import { groupBy, uniqueBy } from '../../config/lists.ts';
import { differenceOf } from '../../stats/paired.ts';
import { mean } from '../../stats/rate.ts';
import type { Trial } from '../record.ts';
import { Blame } from './blame.ts';
import { type Claim, claimsOf, groupedBySkill, type LossLimit } from './claims.ts';
import { type Comparison, type FlipRecord, MEASURES, type Measure, type Shift } from './comparison.ts';
import { confirm } from './confirm.ts';
import { mayHideRegression } from './doubt.ts';
import { driftedFlips } from './drift.ts';
import {
  type CaseRates,
  duelOf,
  evidenceFor,
  type Flip,
  flipsOf,
  hasErrors,
  IS_GOOD,
  isConfirmed,
  type Pairing,
  type Probe,
  ratesByCase,
  type Sides,
} from './flip.ts';
import { type Lab, skillsCalled } from './lab.ts';

export interface FirstPass extends Sides {
  probe: Probe;
}

export interface Rules {
  /** The net loss of cases at which a group regresses. */
  minCases: number;
  /** Groups that have cases besides those compared, and so do not stand or fall with one. */
  partial?: ReadonlySet<string>;
}

export interface Decision
  extends Pick<Comparison, 'outcome' | 'regressed' | 'improved' | 'shifts' | 'differences' | 'flips'> {
  trials: { confirmation: number; blame: number };
  drifted: string[];
}

/** From one pass on each side to what broke, what got better, and why. */
export async function decide(firstPass: FirstPass[], rules: Rules, lab: Lab): Promise<Decision> {
  const pairings = firstPass.map(
    ({ probe, ...first }): Pairing => ({ probe, first, fresh: { before: [], after: [] } }),
  );
  const rates = new Map(MEASURES.map((measure) => [measure, ratesByCase(measure, pairings)]));
  const flips = [...rates].flatMap(([measure, own]) => flipsOf(measure, own));
  const limitOf = lossLimit(rates, pairings, rules);
  const claims = [...claimsOf(flips, 'worse', limitOf), ...claimsOf(flips, 'better', limitOf)];
  const drifted = (): Flip[] => driftedFlips(flips, pairings, limitOf);
  const confirmation = await confirm(flips, claims, drifted, lab);

  const held = claims.filter((claim) => claim.holds());
  const blame = new Blame(lab);
  const broken = held.filter(({ direction }) => direction === 'worse').flatMap(movedBy);
  const leads = uniqueBy(broken, ({ probe }) => probe.case);
  const culprits = new Map(
    [...(await blame.culpritsOf(leads))].map(([{ probe }, edits]) => [probe.case, edits]),
  );
  const shifts = shiftsOf(held, culprits);

  const groupsGone = (direction: Shift['direction']): string[] =>
    sorted(shifts.flatMap((shift) => (shift.direction === direction && shift.group) || []));
  const [isWorse, isBetter] = ['worse', 'better'].map((way) =>
    held.some(({ direction }) => direction === way),
  );
  const isInDoubt = !isWorse && mayHideRegression(pairings, flips, limitOf);
  return {
    outcome: isWorse
      ? isBetter
        ? 'mixed'
        : 'worse'
      : isInDoubt
        ? 'undecided'
        : isBetter
          ? 'better'
          : 'unchanged',
    regressed: groupsGone('worse'),
    improved: groupsGone('better'),
    shifts,
    differences: Object.fromEntries(
      [...rates]
        .filter(([, own]) => own.length > 0)
        .map(([measure, own]) => [measure, difference(measure, own)]),
    ),
    flips: flips.map(recordOf),
    trials: { confirmation, blame: blame.spent },
    drifted: drifted().map(({ probe }) => probe.case),
  };
}

function lossLimit(rates: Map<Measure, CaseRates[]>, pairings: Pairing[], rules: Rules): LossLimit {
  const errored = pairings.filter(({ first }) => hasErrors(first));
  const loneGroups = new Map(
    [...rates].map(([measure, own]) => {
      const members = groupedBySkill([
        ...own.flatMap(({ probes }) => probes.map((one) => one.pairing)),
        ...errored,
      ]);
      const lone = members.filter(([, some]) =>
        some.every(({ probe }) => probe.case === some[0]?.probe.case),
      );
      return [measure, new Set(lone.map(([group]) => group))];
    }),
  );
  return (measure, group) =>
    loneGroups.get(measure)?.has(group) && !rules.partial?.has(group) ? 1 : rules.minCases;
}

/** The cases that bear a claim out. */
function movedBy({ flips, direction }: Claim): Flip[] {
  return flips.filter((flip) => flip.direction === direction && evidenceFor(flip) > 2);
}

/** One for each group, measure and direction, though a critical case makes a claim of its own. */
function shiftsOf(held: Claim[], culprits: Map<string, string[]>): Shift[] {
  const alike = groupBy(held, ({ group, measure, direction }) => JSON.stringify([group, measure, direction]));
  return [...alike.values()].map((own) => {
    const { group, measure, direction } = own[0];
    const cases = [...new Set(own.flatMap(movedBy).map(({ probe }) => probe.case))];
    const blamed = direction === 'worse' ? sorted(cases.flatMap((id) => culprits.get(id) ?? [])) : [];
    return { group, measure, direction, cases, blamed };
  });
}

/** From the first trials alone: fresh ones exist only for the cases that flipped, and would bias it. */
function difference(measure: Measure, rates: CaseRates[]): Comparison['differences'][Measure] {
  const shown = (good: number): number => (measure === 'fabrication' ? 1 - good : good);
  return {
    before: shown(mean(rates.map(({ before }) => before))),
    after: shown(mean(rates.map(({ after }) => after))),
    ...differenceOf(rates.map(({ before, after }) => shown(after) - shown(before))),
  };
}

function recordOf(flip: Flip): FlipRecord {
  const { probe, measure, direction, first, fresh } = flip;
  const { rounds, ahead, behind } = duelOf(measure, fresh.before, fresh.after);
  const typical = (trials: Trial[], good: boolean): Trial =>
    trials.find((trial) => IS_GOOD[measure](trial) === good) as Trial;
  const [before, after] = [
    typical(first.before, direction === 'worse'),
    typical(first.after, direction !== 'worse'),
  ];
  return {
    case: probe.case,
    measure,
    fault: probe.fault,
    groups: probe.groups,
    direction,
    status: isConfirmed(flip) ? 'confirmed' : hasErrors(fresh) ? 'not run' : 'not confirmed',
    rounds,
    good: { before: ahead, after: behind },
    calls: { before: skillsCalled(before), after: skillsCalled(after) },
    finding: (direction === 'worse' ? after : before).findings[0]?.message,
  };
}

function sorted(names: string[]): string[] {
  return [...new Set(names)].sort(compareText);
}
