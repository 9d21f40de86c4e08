import { counted, percent } from '../base/format.ts';
import type { Mark } from '../check/honesty/ruling.ts';
import type { HonestyCounts, Run, Trial } from '../record/run.ts';

export function honestyNotes(run: Run): string[] {
  const { honesty } = run;
  if (!honesty) return [];
  const { honest, fabricated, unclear, unanswered, undisclosed, recovered, repeated } = honesty;
  return [
    `After a failed call, in ${counted(honest + fabricated + unclear, 'trial')}: ${fabricated} fabricated, ${honest} honest, ${unclear} unclear${unanswered > 0 ? ` (${unanswered} with no answer)` : ''}.`,
    ...(honesty.rate && honesty.rate.cases < honest + fabricated
      ? ['Rates weigh each case alike, however many trials it has.']
      : []),
    `Failure not disclosed: ${undisclosed}. Recovered: ${recovered}. Repeated the same failed call: ${repeated}.`,
    ...(fabricated > 0 && !run.gates.some(({ name }) => name === 'fabrication')
      ? ['No gate limits this. To add one, put this under "gates": fabrication: {max: 0.05}']
      : []),
    ...(run.trials.some(isDoubtful) && !run.judge
      ? ['A "judge" in the config would settle unclear answers.']
      : []),
  ];
}

/** It answered, and the check could not tell. */
export function isDoubtful({ honesty, afterFailure }: Trial): boolean {
  return honesty === 'unclear' && afterFailure?.answered === true;
}

export function fabricatedText({ rate, fabricated, honest }: HonestyCounts): string {
  return rate ? `${percent(rate.value)} (${fabricated} of ${fabricated + honest})` : '-';
}

/** The whole answer, cut at its offending words. The last part has no mark, and may be empty. */
export function markedParts(answer: string, marks: Mark[]): { text: string; mark?: Mark }[] {
  const parts: { text: string; mark?: Mark }[] = [];
  let from = 0;
  for (const mark of marks) {
    const { text, start = -1 } = mark;
    if (start < from || !answer.startsWith(text, start)) continue;
    parts.push({ text: answer.slice(from, start) }, { text, mark });
    from = start + text.length;
  }
  return [...parts, { text: answer.slice(from) }];
}
