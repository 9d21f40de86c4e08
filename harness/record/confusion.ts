import { compareText } from '../base/json.ts';
import { groupBy, sumOf, uniqueBy } from '../base/lists.ts';
import type { Skill } from '../skill/skill.ts';
import { allSkills, type Case, expectedCalls } from '../suite/case.ts';
import type { Confusion, SkillSummary, Trial, TurnRecord } from './run.ts';

export const NONE = '(none)';
export const INVENTED = '(invented)';

/** Where the expected calls went, most frequent first. */
export function confusionOf(modelTrials: Trial[]): Confusion[] {
  const cells = new Map<string, Confusion>();
  for (const trial of modelTrials.filter(({ routed }) => routed !== undefined)) {
    for (const [expected, actual] of (trial.turns ?? []).flatMap(routingPairs)) {
      const key = JSON.stringify([expected, actual]);
      cells.set(key, { expected, actual, count: (cells.get(key)?.count ?? 0) + 1 });
    }
  }
  return [...cells.values()].sort(
    (a, b) => b.count - a.count || compareText(a.expected, b.expected) || compareText(a.actual, b.actual),
  );
}

function routingPairs({ rows, ending }: TurnRecord): [expected: string, actual: string][] {
  // An expected call counts as missed if a broken reply ended the turn, but not if the trial ended early.
  const counted = rows.filter(
    ({ aside }) => !aside || (aside === 'not reached' && ending && ending !== 'early'),
  );
  if (counted.length === 0) return rows.length === 0 && ending === 'answered' ? [[NONE, NONE]] : [];
  return counted.map(({ expected, call }) => [
    expected?.skill ?? NONE,
    call?.rejected === 'unknown-skill' ? INVENTED : (call?.skill ?? NONE),
  ]);
}

/** One entry for each skill of the library, and for each tool that a case brings along. */
export function summariseSkills(library: Skill[], cases: Case[], confusion: Confusion[]): SkillSummary[] {
  const expecting = cases.flatMap((one) => [...new Set(expectedCalls(one).map(({ skill }) => skill))]);
  const casesOf = groupBy(expecting, (name) => name);
  const byExpected = groupBy(confusion, ({ expected }) => expected);
  const byActual = groupBy(confusion, ({ actual }) => actual);
  const total = (cells: Confusion[] = []): number => sumOf(cells, ({ count }) => count);
  const skills = uniqueBy(allSkills(library, cases), ({ name }) => name);
  return skills.map(({ name, group, version, description, parameters }) => {
    const [expected, called] = [total(byExpected.get(name)), total(byActual.get(name))];
    const right = total(byExpected.get(name)?.filter(({ actual }) => actual === name));
    return {
      name,
      group,
      version,
      description,
      parameters: parameters.json,
      cases: casesOf.get(name)?.length ?? 0,
      expected,
      called,
      right,
      precision: called > 0 ? right / called : null,
      recall: expected > 0 ? right / expected : null,
    };
  });
}
