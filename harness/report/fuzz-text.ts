import { counted, listed } from '../base/format.ts';
import { sumOf } from '../base/lists.ts';
import type { Run, Trial } from '../record/run.ts';

export const SAMPLE_ADVICE =
  'As a golden sample for tests/*.yaml; it takes any result, so put in the right one, or "error: true":';

/** A golden sample runs only the skill's code, on valid arguments, so not every counterexample makes one. */
export function goldenSample({
  kind,
  skill,
  arguments: args,
  isInvalid,
}: Trial['findings'][number]): string | undefined {
  if (args === undefined || isInvalid || !['crash', 'hang', 'invalid-result'].includes(kind))
    return undefined;
  return `- {skill: ${JSON.stringify(skill)}, arguments: ${JSON.stringify(args)}, result: {$absent: false}}`;
}

export function fuzzNotes({ trials, seed }: Run): string[] {
  const records = trials.flatMap(({ case: name, fuzz }) => (fuzz ? { name, ...fuzz } : []));
  if (records.length === 0) return [];
  const total = (key: 'valid' | 'invalid' | 'calls'): number => sumOf(records, (record) => record[key]);
  const spared = (reason: string): string[] =>
    records.filter((record) => record.spared === reason).map(({ name }) => name);
  const noteOn = (reason: string, words: string): string[] =>
    spared(reason).length > 0 ? [`Code not fuzzed, as ${words}: ${listed(spared(reason), 20)}`] : [];
  const barren = records.filter(({ spared, results }) => !spared && results === 0).map(({ name }) => name);
  const ran = records.filter(({ calls }) => calls > 0).length;
  return [
    `Fuzzed with seed ${seed}: ${counted(total('valid'), 'valid value')} and ${counted(total('invalid'), 'near miss', 'near misses')}; ${ran > 0 ? `${counted(total('calls'), 'call')} to the code or validator of ${counted(ran, 'skill')}` : 'no code was run'}.`,
    ...(barren.length > 0
      ? [
          `Only errors came back, so little of the code was reached (a golden sample or "examples" in the schema helps): ${listed(barren, 20)}`,
        ]
      : []),
    ...noteOn('not allowed', '"execute" does not allow it'),
    ...noteOn('not named', 'it is remote or makes changes, and fuzz.execute does not name it'),
    ...noteOn('offline', '--mode replay calls no endpoint'),
  ];
}
