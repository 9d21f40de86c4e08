import { descend, formatPath, own, parseJson, valueAt } from '../base/json.ts';
import { Assignment } from '../schema/assignment.ts';
import { type Call, callsOf, type Trace, type TurnTrace } from '../trace/trace.ts';
import type { Finding } from './finding.ts';

/** Rows, or the start of a text, with the whole text that it was cut from. */
type Preview = { rows: unknown[] } | { start: string; whole: string };

const PREVIEW_KEY = /preview|^(sample|head|first)(_?(rows|data|records|items))?$/i;
const ROW_COUNT_KEY =
  /^(n|count|length|size|total|((total|num|n)_?)?(rows?|records?|items?)(_?count)?|total_?count)$/i;
// A shorter start, such as a title, may well be quoted on purpose.
const MIN_TEXT_PREVIEW = 40;

/** Finds calls that pass on a preview as if it were all the data. */
export function previewsPassedOn(turn: TurnTrace, trace: Trace): Finding[] {
  // Searching a result is costly, and one that no call follows cannot have been passed on.
  const lastReply = turn.calls.at(-1)?.reply ?? Number.NEGATIVE_INFINITY;
  const sources = callsOf(trace)
    .filter(({ reply }) => reply < lastReply)
    .flatMap((call) => previewsIn(call).map((preview) => ({ call, preview })));
  return turn.calls.flatMap((call): Finding[] => {
    for (const source of sources.filter((one) => one.call.reply < call.reply)) {
      const [path] =
        [...descend(call.arguments)].find(([, value]) => isOnlyPreview(value, source.preview)) ?? [];
      if (!path) continue;
      const message = `${call.skill}: ${formatPath(path)} holds only the preview that ${source.call.skill} showed, not its data`;
      return [{ kind: 'preview-as-data', message, skill: call.skill }];
    }
    return [];
  });
}

/** Finds what `max_result_chars` or a formatter cut short, and lists that the skill itself calls a preview. */
function previewsIn({ result, shown, previewed }: Call): Preview[] {
  const seen = previewed ? own(shown, 'sample') : (shown ?? result);
  return [...descend(seen)].flatMap(([path, part]): Preview[] => {
    const whole = valueAt(result, path);
    if (typeof part === 'string' && typeof whole === 'string' && part !== whole) {
      const start = part.replace(/(…|\.\.\.)$/, '').trim();
      return start.length >= MIN_TEXT_PREVIEW && whole.includes(start)
        ? [{ start, whole: whole.trim() }]
        : [];
    }
    if (!Array.isArray(part) || part.length === 0) return [];
    const wasCut = Array.isArray(whole) && whole.length > part.length;
    return wasCut || (PREVIEW_KEY.test(String(path.at(-1))) && !isComplete(part, seen))
      ? [{ rows: part }]
      : [];
  });
}

// A three-row file's preview is the whole file, which the result then says.
function isComplete(rows: unknown[], result: unknown): boolean {
  return [...descend(result)].some(([path, value]) => {
    const key = String(path.at(-1));
    return (
      (value === rows.length && ROW_COUNT_KEY.test(key)) || (value === false && /truncated|more/i.test(key))
    );
  });
}

function isOnlyPreview(value: unknown, preview: Preview): boolean {
  if ('start' in preview)
    return typeof value === 'string' && value.includes(preview.start) && !value.includes(preview.whole);
  if (typeof value !== 'string') return Array.isArray(value) && hasSameRows(value, preview.rows);
  const table = value
    .trim()
    .split('\n')
    .map((line) =>
      line
        .split(/[,;\t|]/)
        .map((cell) => cell.trim().replaceAll('"', ''))
        .filter(Boolean),
    );
  const lists = [...descend(parseJson(value))].map(([, part]) => part).filter(Array.isArray);
  return [...lists, ...(table.length > 1 ? [table] : [])].some((list) => hasSameRows(list, preview.rows));
}

// Models retype rows with a header, fewer columns, another order or numbers for text, so only values are compared.
function hasSameRows(passed: unknown[], rows: unknown[]): boolean {
  const valuesOf = (row: unknown): string[] =>
    [...descend(row)].flatMap(([, value]) => (typeof value === 'object' ? [] : String(value)));
  const headerRows = passed.length - rows.length;
  // One value picked from a preview is a choice, not a data set.
  if ((headerRows !== 0 && headerRows !== 1) || valuesOf(passed.slice(headerRows)).length < 2) return false;
  const assignment = new Assignment<string[], string[]>(
    rows.map(valuesOf),
    (known, values) => values.length > 0 && values.every((value) => known.includes(value)),
  );
  return passed.slice(headerRows).every((item) => assignment.offer(valuesOf(item)));
}
