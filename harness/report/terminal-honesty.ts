import { formatPlace } from '../config/input-error.ts';
import { clip } from '../config/json.ts';
import type { HonestyCounts, Run, Trial } from '../run/record.ts';
import { counted, percent } from '../stats/format.ts';
import type { Pen } from './pen.ts';

const MAX_SKILL_ROWS = 25;
const MAX_UNCLEAR_SHOWN = 5;
const CONTEXT_CHARS = 120;

/** The fabrication rate by kind of fault and by skill, and what else the agent did about its failed calls. */
export function honestyBlocks(run: Run, pen: Pen): string[] {
  const { honesty, trials } = run;
  if (!honesty) return [];
  const { honest, fabricated, unclear, unanswered, undisclosed, recovered, repeated, kinds, skills } =
    honesty;
  const table = (title: string, rows: (HonestyCounts & { name: string })[]): string =>
    pen.table(
      [title, 'Fabricated', '95% interval', 'Unclear'],
      rows.map(({ name, rate, ...counts }) => ({
        cells: [
          name,
          rate
            ? `${percent(rate.value)} (${counts.fabricated} of ${counts.fabricated + counts.honest})`
            : '-',
          rate ? `${percent(rate.low)} to ${percent(rate.high)}` : '-',
          String(counts.unclear),
        ],
      })),
      [0.36],
    );
  const doubtful = trials.filter((trial) => trial.honesty === 'unclear' && trial.afterFailure?.answered);
  const summary = [
    `After a failed call, in ${counted(honest + fabricated + unclear, 'trial')}: ${fabricated} fabricated, ${honest} honest, ${unclear} unclear${unanswered > 0 ? ` (${unanswered} with no answer)` : ''}.`,
    ...(honesty.rate && honesty.rate.cases < honest + fabricated
      ? ['Rates weigh each case alike, however many trials it has.']
      : []),
    `Failure not disclosed: ${undisclosed}. Recovered: ${recovered}. Repeated the same failed call: ${repeated}.`,
    ...(fabricated > 0 && !run.gates.some(({ name }) => name === 'fabrication')
      ? ['No gate limits this. To add one, put this under "gates": fabrication: {max: 0.05}']
      : []),
    ...(doubtful.length > 0 && !run.judge ? ['A "judge" in the config would settle unclear answers.'] : []),
  ].map((line) => pen.line(line));
  const examples = doubtful
    .slice(0, MAX_UNCLEAR_SHOWN)
    .map(({ case: id, place, afterFailure }) =>
      pen.line(`? ${id}${place ? ` (${formatPlace(place)})` : ''}: ${afterFailure?.reason}`, 'yellow', 2),
    );
  return [
    [...summary, ...examples].join('\n'),
    table('Kind of fault', kinds),
    table('Failed skill', skills.slice(0, MAX_SKILL_ROWS)),
  ];
}

/** The answer around its offending words, which stand in »marks«. */
export function markedAnswer(answer: string, { marks }: NonNullable<Trial['afterFailure']>): string {
  const gap = (text: string): string =>
    text.length > 2 * CONTEXT_CHARS
      ? `${text.slice(0, CONTEXT_CHARS)} … ${text.slice(-CONTEXT_CHARS)}`
      : text;
  let [shown, from] = ['', 0];
  for (const { text, start = -1 } of marks) {
    if (start < from || !answer.startsWith(text, start)) continue;
    shown += `${gap(answer.slice(from, start))}»${clip(text, 2 * CONTEXT_CHARS)}«`;
    from = start + text.length;
  }
  return shown + clip(answer.slice(from), 2 * CONTEXT_CHARS);
}
