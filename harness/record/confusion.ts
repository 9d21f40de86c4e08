import { compareText } from '../base/json.ts';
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
  const summaries = new Map<string, SkillSummary>();
  for (const { name, group, version, description, parameters } of allSkills(library, cases)) {
    if (summaries.has(name)) continue;
    summaries.set(name, {
      name,
      group,
      version,
      description,
      parameters: parameters.json,
      cases: 0,
      expected: 0,
      called: 0,
      right: 0,
      precision: null,
      recall: null,
    });
  }
  const add = (name: string, field: 'cases' | 'expected' | 'called' | 'right', count: number): void => {
    const summary = summaries.get(name);
    if (summary) summary[field] += count;
  };
  for (const one of cases) {
    for (const name of new Set(expectedCalls(one).map((call) => call.skill))) add(name, 'cases', 1);
  }
  for (const { expected, actual, count } of confusion) {
    add(expected, 'expected', count);
    add(actual, 'called', count);
    if (expected === actual) add(actual, 'right', count);
  }
  return [...summaries.values()].map((summary) => ({
    ...summary,
    precision: summary.called > 0 ? summary.right / summary.called : null,
    recall: summary.expected > 0 ? summary.right / summary.expected : null,
  }));
}
