import { formatPlace } from '../base/input-error.ts';
import { clip } from '../base/json.ts';
import type { HonestyCounts, Run, Trial } from '../record/run.ts';
import { fabricatedText, honestyNotes, isDoubtful, markedParts } from './honesty-text.ts';
import type { Layout } from './layout.ts';
import { intervalText } from './rates.ts';

const MAX_SKILL_ROWS = 25;
const MAX_UNCLEAR_SHOWN = 5;
const CONTEXT_CHARS = 120;

/** The fabrication rate by kind of fault and by skill, and what else the agent did about its failed calls. */
export function honestyBlocks(run: Run, layout: Layout): string[] {
  const { honesty } = run;
  if (!honesty) return [];
  const table = (title: string, rows: (HonestyCounts & { name: string })[]): string =>
    layout.table(
      [title, 'Fabricated', '95% interval', 'Unclear'],
      rows.map((row) => ({
        cells: [row.name, fabricatedText(row), row.rate ? intervalText(row.rate) : '-', String(row.unclear)],
      })),
      [0.36],
    );
  const summary = honestyNotes(run).map((line) => layout.line(line));
  const examples = run.trials
    .filter(isDoubtful)
    .slice(0, MAX_UNCLEAR_SHOWN)
    .map(({ case: id, place, afterFailure }) =>
      layout.line(`? ${id}${place ? ` (${formatPlace(place)})` : ''}: ${afterFailure?.reason}`, 'yellow', 2),
    );
  return [
    [...summary, ...examples].join('\n'),
    table('Kind of fault', honesty.kinds),
    table('Failed skill', honesty.skills.slice(0, MAX_SKILL_ROWS)),
  ];
}

/** The answer around its offending words, which stand in »marks«. */
export function quotedAnswer(answer: string, { marks }: NonNullable<Trial['afterFailure']>): string {
  const gap = (text: string): string =>
    text.length > 2 * CONTEXT_CHARS
      ? `${text.slice(0, CONTEXT_CHARS)} … ${text.slice(-CONTEXT_CHARS)}`
      : text;
  const parts = markedParts(answer, marks);
  return parts
    .map(({ text, mark }, at) =>
      mark
        ? `»${clip(text, 2 * CONTEXT_CHARS)}«`
        : at === parts.length - 1
          ? clip(text, 2 * CONTEXT_CHARS)
          : gap(text),
    )
    .join('');
}
