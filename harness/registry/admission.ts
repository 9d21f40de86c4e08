import { dirname } from 'node:path';
import { isWithin } from '../config/find-files.ts';
import { groupBy } from '../config/group-by.ts';
import { canonicalJson } from '../config/json.ts';
import { ELEMENTS } from '../lint/element-rules.ts';
import type { Project } from '../run/project.ts';
import type { Run, Trial } from '../run/record.ts';
import type { Skill } from '../skill/skill.ts';
import { listed } from '../stats/format.ts';
import { type Case, expectedCalls } from '../suite/case.ts';
import { callsIn } from '../suite/flow.ts';
import type { Listing } from './registry-file.ts';

/** `lacks` is empty for a skill that is admitted. */
export type Admission = Listing & { lacks: string[] };

/** Admits the skills that have a full definition, and normal and negative cases that passed in `run`. */
export function admit({ skills, cases }: Project, run: Run): Admission[] {
  const trials = groupBy(
    run.trials,
    ({ stage, case: id }) => `${stage} ${stage === 'golden' ? id.replace(/#\d+$/, '') : id}`,
  );
  const measured = new Map(run.skills.map((summary) => [summary.name, summary]));
  const expecting = groupBy(
    cases.flatMap((testCase) =>
      [...new Set(expectedCalls(testCase).map(({ skill }) => skill))].map((name) => ({ name, testCase })),
    ),
    ({ name }) => name,
  );
  const forbidding = cases.filter(
    ({ turns }) => turns.some(({ expect }) => expect.never.length > 0) || expectsNoCall(turns),
  );
  const folders = [...new Set(skills.map(folderOf))];

  return skills.map((skill): Admission => {
    const { name } = skill;
    const summary = measured.get(name);
    const normal = (expecting.get(name) ?? []).map(({ testCase }) => testCase);
    const negative = forbidding.filter((testCase) => isNegativeFor(skill, testCase, folders));
    const isCurrent =
      summary?.description === skill.description &&
      canonicalJson(summary.parameters) === canonicalJson(skill.parameters.json);
    // A case that was reworded under its id has not been run.
    const trialsOf = ({ id, turns }: Case): Trial[] =>
      (trials.get(`model ${id}`) ?? []).filter(
        (trial) => run.transcripts || trial.turns?.every(({ user }, index) => user === turns[index]?.user),
      );
    const wasCalled = ({ turns = [] }: Trial): boolean =>
      turns.some(({ rows }) =>
        rows.some(({ call, expected }) => call?.skill === name && expected?.skill !== name),
      );

    const missing = ELEMENTS.filter(({ has }) => !has(skill)).map((element) => element.name);
    const lacks = [
      missing.length > 0 && `its definition has no ${missing.join(', ')}`,
      normal.length === 0 && 'no case expects it',
      negative.length === 0 && 'it has no negative case',
      ...(isCurrent
        ? [
            ...shortfalls('case', normal, trialsOf, ({ status }) => status === 'pass'),
            // Another skill's mistake in a negative case is not this one's.
            ...shortfalls('negative case', negative, trialsOf, (trial) => !wasCalled(trial)),
            ...['lint', 'golden', 'fuzz'].map(
              (stage) =>
                trials.get(`${stage} ${name}`)?.some(({ status }) => status !== 'pass') &&
                `it did not pass the ${stage} stage`,
            ),
          ]
        : [summary ? 'it has changed since the run' : 'it was not in the run']),
    ].filter((lack) => typeof lack === 'string');
    const metrics = {
      model: run.model?.name,
      cases: normal.length,
      negativeCases: negative.length,
      precision: summary?.precision,
      recall: summary?.recall,
    };
    return { skill, metrics, lacks };
  });
}

function shortfalls(
  noun: string,
  cases: Case[],
  trialsOf: (testCase: Case) => Trial[],
  holds: (trial: Trial) => boolean,
): (string | false)[] {
  const idsWhere = (test: (trials: Trial[]) => boolean): string[] =>
    cases.filter((testCase) => test(trialsOf(testCase))).map(({ id }) => id);
  const unrun = idsWhere((trials) => trials.length === 0 || trials.some(({ status }) => status === 'error'));
  const failed = idsWhere((trials) => trials.some((trial) => trial.status !== 'error' && !holds(trial)));
  return [
    failed.length > 0 && `a ${noun} failed: ${listed(failed, 3)}`,
    unrun.length > 0 && `no model ran a ${noun}: ${listed(unrun, 3)}`,
  ];
}

/** A case that forbids the skill by name, or that expects no call and is about no other skill in particular. */
function isNegativeFor(skill: Skill, { turns, skills, field }: Case, folders: string[]): boolean {
  const never = turns.flatMap(({ expect }) => expect.never);
  if (never.length > 0) return never.includes(skill.name);
  const owner = folders.find((folder) => isWithin(field.origin.file, `${folder}/tests`));
  const isIgnored = turns.some(({ expect }) => expect.ignore.includes(skill.name));
  return (owner === undefined || owner === folderOf(skill)) && !isIgnored && skills.includes(skill);
}

function expectsNoCall(turns: Case['turns']): boolean {
  return turns.every(
    ({ expect }) => expect.flow !== undefined && !expect.extra && callsIn(expect.flow).length === 0,
  );
}

function folderOf({ field }: Skill): string {
  return dirname(field.origin.file);
}
