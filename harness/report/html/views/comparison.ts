import { show } from '../../../base/json.ts';
import { groupBy } from '../../../base/lists.ts';
import type { Comparison, FlipRecord } from '../../../record/comparison.ts';
import {
  caseNotes,
  detectionNotes,
  differenceCells,
  flipChange,
  flipSamples,
  flipSubject,
  hasEdits,
  measuredDifferences,
  outcomeText,
  ownFlips,
  REORDERED,
  rankedEdits,
} from '../../comparison-text.ts';
import { intervalBar } from '../charts.ts';
import { type Content, html, type Markup } from '../markup.ts';
import type { Page } from '../page.ts';
import { type PageState, viewHref } from '../page-state.ts';
import { paged } from '../pager.ts';
import { card, chip, link, noteList, numbers, table } from '../widgets.ts';
import { diff, editItem } from './edit.ts';
import { shiftList } from './shifts.ts';

export function comparisonView({ run: { comparison } }: Page, address: PageState): Content {
  if (!comparison) return undefined;
  return [
    card(outcomeText(comparison), [shiftList(comparison), noteList(caseNotes(comparison))]),
    hasEdits(comparison) && editCard(comparison, address),
    differenceCard(comparison),
    flipCard(ownFlips(comparison), address),
  ];
}

function editCard(comparison: Comparison, address: PageState): Markup {
  const { shown, pager } = paged(rankedEdits(comparison), address, 'edits');
  const settings = comparison.settings.map(
    ({ name, before, after }) =>
      html`<article><h3>${name}</h3>${
        name === 'agent.system'
          ? diff(String(before ?? ''), String(after ?? ''))
          : html`<p class="diff"><del>${show(before)}</del> → <ins>${show(after)}</ins></p>`
      }</article>`,
  );
  return card('What changed', [
    shown.map((edit) => editItem(edit, comparison)),
    pager,
    settings,
    comparison.reordered && html`<article><p>${REORDERED}</p></article>`,
  ]);
}

function differenceCard(comparison: Comparison): Content {
  const measured = measuredDifferences(comparison);
  const reach = Math.max(0.05, ...measured.flatMap(({ low, high }) => [-low, high]));
  const place = (value: number): number => 0.5 + value / reach / 2;
  const rows = measured.map((one) => {
    const { measure, value, low, high, cases } = one;
    const isGain = value > 0 !== (measure === 'fabrication');
    const tone = low <= 0 && high >= 0 ? 'plain' : isGain ? 'pass' : 'fail';
    const bar = intervalBar({ value: place(value), low: place(low), high: place(high) }, tone, place(0));
    return [...differenceCells(one), bar, cases];
  });
  const head = ['Paired', ...numbers('Before', 'After', 'Points', '95% interval'), '', ...numbers('Cases')];
  return (
    rows.length > 0 &&
    card('Is it better overall?', [table(head, rows), noteList(detectionNotes(comparison))])
  );
}

function flipCard(flips: FlipRecord[], address: PageState): Content {
  const rank = ({ status, direction }: FlipRecord): number =>
    (status === 'confirmed' ? 0 : 2) + (direction === 'worse' ? 0 : 1);
  // A wrong skill flips routing and passing alike, which needs only one row.
  const alike = groupBy(flips, (flip) =>
    JSON.stringify([flip.case, flip.fault, rank(flip), flip.status, flipSamples(flip)]),
  );
  const { shown, pager } = paged(
    [...alike.values()].sort(([a], [b]) => rank(a) - rank(b)),
    address,
  );
  const rows = shown.map(([flip, ...others]) => [
    link(viewHref('cases', { case: flip.case }), flipSubject(flip)),
    flipChip(flip),
    [flip, ...others].map(({ measure }) => measure).join(', '),
    flipChange(flip),
    flip.rounds > 0 ? flipSamples(flip) : '-',
  ]);
  const head = ['Case', 'Outcome', 'In', 'Change', ...numbers('Right in fresh samples')];
  return (
    rows.length > 0 &&
    card(
      'Cases that flipped',
      [table(head, rows), pager],
      'Each is sampled again on both sides, and only those samples decide.',
    )
  );
}

export function flipChip({ status, direction }: Pick<FlipRecord, 'status' | 'direction'>): Markup {
  if (status !== 'confirmed')
    return chip(`${direction}, ${status}`, status === 'not run' ? 'undecided' : 'muted');
  return direction === 'worse' ? chip('broken', 'fail') : chip('fixed', 'pass');
}
