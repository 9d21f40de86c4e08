import type { Call, Trace, TurnTrace } from '../agent/trace.ts';
import { descend, formatPath, own, parseJson, valueAt } from '../config/json.ts';
import type { Finding } from './finding.ts';

const PREVIEW_KEY = /preview|^(sample|head|first)(_?rows)?$/i;

/** Finds calls that pass on the few rows of a preview as if they were all the data. */
export function previewsPassedOn(turn: TurnTrace, trace: Trace): Finding[] {
  const sources = trace.flatMap(({ calls }) => calls).map((call) => ({ call, previews: previewsIn(call) }));
  return turn.calls.flatMap((call): Finding[] => {
    for (const source of sources.filter((one) => one.call.reply < call.reply && one.previews.length > 0)) {
      for (const [path, value] of descend(call.arguments)) {
        const passed = typeof value === 'string' ? parseJson(value) : value;
        if (!Array.isArray(passed) || !source.previews.some((rows) => repeats(passed, rows))) continue;
        const message = `${call.skill}: ${formatPath(path)} holds only the preview that ${source.call.skill} showed, not its data`;
        return [{ kind: 'preview-as-data', message, skill: call.skill }];
      }
    }
    return [];
  });
}

/** Lists that the size cap or a formatter cut short, and lists that the skill itself calls a preview. */
function previewsIn({ result, shown, previewed }: Call): unknown[][] {
  const seen = previewed ? own(shown, 'sample') : (shown ?? result);
  return [...descend(seen)].flatMap(([path, rows]) => {
    if (!Array.isArray(rows) || rows.length === 0) return [];
    const whole = valueAt(result, path);
    const wasCut = Array.isArray(whole) && whole.length > rows.length;
    return wasCut || (PREVIEW_KEY.test(String(path.at(-1))) && !isComplete(rows, seen)) ? [rows] : [];
  });
}

// A three-row file's preview is the whole file, which its own count then shows.
function isComplete(rows: unknown[], result: unknown): boolean {
  return [...descend(result)].some(
    ([path, value]) => value === rows.length && /rows|total|count/i.test(String(path.at(-1))),
  );
}

// Models retype rows with fewer columns, or with numbers for text, so only the values are compared.
function repeats(passed: unknown[], rows: unknown[]): boolean {
  const valuesOf = (row: unknown): string[] =>
    [...descend(row)].flatMap(([, value]) => (typeof value === 'object' ? [] : String(value)));
  const isFrom = (item: unknown, row: unknown): boolean => {
    const [values, known] = [valuesOf(item), valuesOf(row)];
    return values.length > 0 && values.every((value) => known.includes(value));
  };
  // One value picked from a preview is a choice, not a data set.
  return (
    passed.length === rows.length &&
    valuesOf(passed).length > 1 &&
    passed.every((item, index) => isFrom(item, rows[index]))
  );
}
