import type { Field } from '../base/files/field.ts';
import { isObject } from '../base/json.ts';
import { type DraftCase, foldName } from './draft.ts';
import type { SuiteFile } from './formats/format.ts';
import { type TriggerTarget, targetNamed, targetOfPath } from './trigger-target.ts';

/** Turns rows with a query and "should_trigger" into cases. The `document` that holds them may name their skill. */
export function readTriggerRows(rows: Field[], { path, skills }: SuiteFile, document?: Field): DraftCase[] {
  const stated = (field: Field | undefined, ...keys: string[]): TriggerTarget | undefined => {
    const name = field && keyed(field, ...keys).given;
    return name && name.value !== '' ? targetNamed(name, skills) : undefined;
  };
  const ofPositives = (): TriggerTarget | undefined => {
    const subjects = rows.filter(shouldTrigger).map((row) => stated(row, 'expected_skill'));
    return subjects.every((subject) => subject?.name === subjects[0]?.name) ? subjects[0] : undefined;
  };
  const ofFile = stated(document, 'skill_name', 'skill') ?? targetOfPath(path, skills) ?? ofPositives();

  return rows.map((row) => {
    const triggers = shouldTrigger(row);
    const user = keyed(row, 'query', 'prompt').text();
    const [own, expected] = [stated(row, 'skill_name', 'skill') ?? ofFile, stated(row, 'expected_skill')];
    const subject =
      (triggers ? (expected ?? own) : (own ?? expected)) ??
      row.fail(
        'nothing says which skill this query is about',
        'Name the file after the skill or its group, move it into the skill\'s evals folder, or add "skill_name".',
      );
    // On a negative, another skill's name says where the query belongs instead.
    const wanted = triggers ? subject : expected?.name === subject.name ? undefined : expected;
    const expect = {
      // Agents load other skills on the way, and skill-creator's sets say nothing against that.
      ...(wanted && {
        calls: wanted.skills.length > 1 ? [{ oneOf: wanted.skills }] : wanted.skills,
        extra: true,
      }),
      ...(!triggers && { never: subject.skills.filter((name) => !wanted?.skills.includes(name)) }),
    };
    const tags = [
      triggers ? 'should-trigger' : 'should-not-trigger',
      ...row
        .at('tags')
        .oneOrMany()
        .map(({ value }) => value),
    ];
    return {
      field: row.holding({ user, tags, critical: row.at('critical').value, expect }),
      name: `${subject.name}: ${user.trim()}`,
    };
  });
}

/** The first of these keys that is there, however it is spelt: `shouldTrigger` is `should_trigger`. */
export function keyed(field: Field, ...keys: string[]): Field {
  const written = isObject(field.value) ? Object.keys(field.value) : [];
  const [key] = keys.map(foldName).flatMap((wanted) => written.filter((one) => foldName(one) === wanted));
  return field.at(key ?? keys[0] ?? '');
}

function shouldTrigger(row: Field): boolean {
  row.object();
  const flag = keyed(row, 'should_trigger');
  return flag.value === 1 || (flag.value !== 0 && flag.flag());
}
