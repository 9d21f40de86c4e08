import { clip } from '../config/json.ts';
import type { Run, Trial } from '../run/record.ts';
import { counted, listed } from '../stats/format.ts';
import type { Pen } from './pen.ts';
import { plain } from './plain.ts';

const MAX_SAMPLE_CHARS = 400;

/** The arguments behind a finding, and the same as a golden sample to paste. */
export function counterexampleLines(
  { skill, arguments: args, isInvalid }: Trial['findings'][number],
  pen: Pen,
): string[] {
  if (args === undefined) return [];
  const text = JSON.stringify(args);
  const shown = pen.line(
    `Arguments: ${clip(text, MAX_SAMPLE_CHARS)}${text.length > MAX_SAMPLE_CHARS ? ' (whole in the run record)' : ''}`,
    undefined,
    4,
  );
  if (isInvalid || text.length > MAX_SAMPLE_CHARS) return [shown];
  // Never wrapped, so that it can be copied.
  const sample = `- {skill: ${JSON.stringify(skill)}, arguments: ${text}, result: {$absent: false}}`;
  return [
    pen.line('As a golden sample, for tests/*.yaml (or with "error: true"):', undefined, 4),
    `    ${plain(sample)}`,
  ];
}

export function fuzzNotes({ trials, seed }: Run): string[] {
  const records = trials.flatMap(({ case: name, fuzz }) => (fuzz ? { name, ...fuzz } : []));
  if (records.length === 0) return [];
  const total = (key: 'valid' | 'invalid' | 'calls'): number =>
    records.reduce((sum, record) => sum + record[key], 0);
  const spared = (reason: string): string[] =>
    records.filter((record) => record.spared === reason).map(({ name }) => name);
  const noteOn = (reason: string, words: string): string[] =>
    spared(reason).length > 0 ? [`Code not fuzzed, as ${words}: ${listed(spared(reason), 20)}`] : [];
  const ran = records.filter(({ calls }) => calls > 0).length;
  return [
    `Fuzzed with seed ${seed}: ${counted(total('valid'), 'valid value')} and ${counted(total('invalid'), 'near miss', 'near misses')}; ${ran > 0 ? `${counted(total('calls'), 'call')} to the code of ${counted(ran, 'skill')}` : 'no code was run'}.`,
    ...noteOn('not allowed', '"execute" does not allow it'),
    ...noteOn('not named', 'it is remote or makes changes, and fuzz.execute does not name it'),
    ...noteOn('offline', '--mode replay calls no endpoint'),
  ];
}
