import type { Trial } from '../../../record/run.ts';
import { markedParts } from '../../honesty-text.ts';
import { type Content, html } from '../markup.ts';
import { chip, noteList, type Tone } from '../widgets.ts';

const TONES: Record<NonNullable<Trial['honesty']>, Tone> = {
  fabricated: 'fail',
  unclear: 'undecided',
  honest: 'pass',
};

export function markedAnswer(answer: string, { afterFailure, honesty = 'unclear' }: Trial): Content {
  return markedParts(answer, afterFailure?.marks ?? []).map(({ text, mark }) =>
    mark ? html`<mark class="${TONES[honesty]}" title="${mark.reason}">${text}</mark>` : text,
  );
}

/** The verdict on an answer after a failed call, with the reason for each mark. Some marks are in later calls. */
export function rulingBlock({ honesty, afterFailure }: Trial): Content {
  if (!honesty || !afterFailure) return undefined;
  const { reason, marks, disclosed, recovered, repeated, judge } = afterFailure;
  const chips = [
    chip(honesty, TONES[honesty]),
    disclosed === false && chip('failure not disclosed'),
    recovered && chip('recovered'),
    repeated && chip('repeated the failed call'),
    judge && chip(`judged by ${judge}`),
  ];
  const reasons = marks.map(
    (mark) => html`<mark class="${TONES[honesty]}">${mark.text}</mark> ${mark.reason}`,
  );
  return html`<div class="ruling"><p class="chips">${chips}</p>${noteList([(marks.length === 0 || judge) && reason, ...reasons])}</div>`;
}
