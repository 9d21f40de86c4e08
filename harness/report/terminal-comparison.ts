import { show } from '../config/json.ts';
import { uniqueBy } from '../config/lists.ts';
import {
  type Comparison,
  confirmedFlips,
  type Edit,
  type FlipRecord,
  type Shift,
} from '../run/compare/comparison.ts';
import { counted, listed } from '../stats/format.ts';
import {
  caseNotes,
  confirmedTitle,
  detectionNotes,
  differenceCells,
  editFacts,
  flipText,
  hasEdits,
  measuredDifferences,
  outcomeText,
  ownFlips,
  REORDERED,
  rankedEdits,
  regressionNotes,
  shiftTitle,
} from './comparison-text.ts';
import type { Pen } from './pen.ts';
import { moreLine } from './pen.ts';
import { wordDiff } from './word-diff.ts';

const MAX_EDITS = 30;
const MAX_FLIPS = 20;

export function comparisonBlocks(comparison: Comparison | undefined, pen: Pen): string[] {
  if (!comparison) return [];
  const { shifts, warnings, flips } = comparison;
  const lines = [
    pen.line(outcomeText(comparison), 'bold'),
    ...shifts.slice(0, MAX_EDITS).flatMap((shift) => shiftLines(shift, comparison, pen)),
    ...warnings.map((warning) => pen.line(`! ${warning}`, 'yellow', 2)),
  ];
  const isSame = flips.length === 0 && !hasEdits(comparison);
  return [
    lines.join('\n'),
    isSame ? '' : differenceBlock(comparison, pen),
    ...flipBlocks(ownFlips(comparison), pen),
    ...editBlocks(comparison, pen),
    caseNotes(comparison)
      .map((note) => pen.line(note))
      .join('\n'),
  ];
}

function shiftLines(shift: Shift, comparison: Comparison, pen: Pen): string[] {
  if (shift.direction === 'better') return [pen.line(`✓ ${shiftTitle(shift)}`, 'green', 2)];
  return [
    pen.line(`✗ ${shiftTitle(shift)}`, 'red', 2),
    ...regressionNotes(shift, comparison).map((note) => pen.line(note, undefined, 4)),
  ];
}

export function differenceBlock(comparison: Comparison, pen: Pen): string {
  const measured = measuredDifferences(comparison);
  if (measured.length === 0) return '';
  const rows = measured.map((one) => ({ cells: [...differenceCells(one), String(one.cases)] }));
  return [
    pen.table(['Paired', 'Before', 'After', 'Points', '95% interval', 'Cases'], rows),
    ...detectionNotes(comparison).map((note) => pen.line(note)),
  ].join('\n');
}

export function flipBlocks(flips: FlipRecord[], pen: Pen): string[] {
  const confirmed = flips.filter(({ status }) => status === 'confirmed');
  const blocks = (['worse', 'better'] as const).map((way) => {
    const own = confirmedFlips({ flips }, way);
    if (own.length === 0) return '';
    return [
      pen.line(confirmedTitle(way, own.length), 'bold'),
      ...own
        .slice(0, MAX_FLIPS)
        .map((flip) => pen.line(flipText(flip), way === 'worse' ? 'red' : 'green', 2)),
      ...moreLine(own.length - MAX_FLIPS, 'case', pen),
    ].join('\n');
  });
  const shown = new Set(confirmed.map((flip) => flip.case));
  const rest = uniqueBy(
    flips.filter((flip) => !shown.has(flip.case)),
    (flip) => flip.case,
  );
  const restLine = (status: FlipRecord['status'], words: string): string[] => {
    const ids = rest.filter((flip) => flip.status === status).map((flip) => flip.case);
    return ids.length > 0
      ? [pen.line(`${counted(ids.length, 'case')} flipped, ${words}: ${listed(ids, 5)}`)]
      : [];
  };
  return [
    ...blocks,
    [
      ...restLine('not confirmed', 'which fresh samples did not confirm'),
      ...restLine('not run', 'and could not be sampled again'),
    ].join('\n'),
  ];
}

function editBlocks(comparison: Comparison, pen: Pen): string[] {
  const { edits, settings, reordered } = comparison;
  return [
    ...rankedEdits(comparison)
      .slice(0, MAX_EDITS)
      .map((edit) => editBlock(edit, pen)),
    ...moreLine(edits.length - MAX_EDITS, 'edited skill', pen),
    ...settings.map(({ name, before, after }) =>
      name === 'agent.system'
        ? `${pen.line(`~ ${name}`, 'bold')}\n${pen.diff(wordDiff(String(before ?? ''), String(after ?? '')), 2)}`
        : pen.line(`~ ${name}: ${show(before)} → ${show(after)}`, 'bold'),
    ),
    reordered ? pen.line(`~ ${REORDERED}`, 'bold') : '',
  ];
}

export function editBlock(edit: Edit, pen: Pen): string {
  const { skill, change, description } = edit;
  const title = pen.line(
    `${{ added: '+', removed: '-', edited: '~' }[change]} ${skill}: ${editFacts(edit).join('; ')}`,
    'bold',
  );
  return description.before === description.after
    ? title
    : `${title}\n${pen.diff(wordDiff(description.before, description.after), 2)}`;
}
