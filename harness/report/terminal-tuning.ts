import { clip } from '../config/json.ts';
import { counted, signed } from '../stats/format.ts';
import { gainOf, type Tuning } from '../tune/tuning.ts';
import type { Pen } from './pen.ts';
import { differenceBlock, editBlock, flipBlocks } from './terminal-comparison.ts';
import { usageNotes } from './token-text.ts';

export function tuningReport(tuning: Tuning, pen: Pen): string {
  const { outcome, heldOut, error, usage } = tuning;
  const blocks = [
    pen.line(headline(tuning), outcome === 'better' ? 'green' : 'yellow'),
    error && pen.line(error.nextStep),
    candidateBlock(tuning, pen),
    ...(heldOut
      ? [
          pen.line(
            `The picked one, on ${counted(tuning.cases.heldOut, 'held-out case')} of the whole library:`,
            'bold',
          ),
          ...heldOut.edits.map((edit) => editBlock(edit, pen)),
          differenceBlock(heldOut, pen),
          ...flipBlocks(heldOut.flips, pen),
        ]
      : []),
    usage &&
      usageNotes({ usage })
        .map((note) => pen.line(note))
        .join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function headline({ skill, outcome, cases, candidates, heldOut, harms, error }: Tuning): string {
  const gain = heldOut
    ? `a net ${signed(gainOf(heldOut))} of ${counted(cases.heldOut, 'held-out case')}`
    : '';
  const lost = harms ? `, and ${harms}` : '';
  return {
    better: `BETTER  a new description of ${skill} gains ${gain}`,
    'not better': `NOTHING BETTER  the best new description of ${skill} did not hold up: ${gain}${lost}`,
    'nothing better': `NOTHING BETTER  none of ${counted(candidates.length, 'new description')} of ${skill} beat the current one`,
    'no mistakes': `NOTHING BETTER  ${skill} neither missed nor stole a request in ${counted(cases.picking, 'picking case')}, so there is nothing to learn from`,
    'too few cases': `TOO FEW CASES  ${skill} has ${counted(cases.own, 'case')}; picking on one half and testing on the other takes at least ${cases.needed}, and 20 is better`,
    undecided: `UNDECIDED  tuning ${skill} stopped: ${error?.message}`,
  }[outcome];
}

function candidateBlock({ candidates, picked, cases }: Tuning, pen: Pen): string {
  if (candidates.length === 0) return '';
  const rows = candidates.map((candidate) => ({
    cells: [
      `${candidate === picked ? 'Picked: ' : ''}${candidate.source}`,
      clip(candidate.description, 400),
      `${candidate.mended}/${cases.misrouted}`,
      candidate.gain === undefined ? '-' : signed(candidate.gain),
    ],
  }));
  return [
    pen.line(
      `On ${counted(cases.picking, 'picking case')}, ${cases.misrouted} of them misrouted. These figures flatter the winner.`,
      'bold',
    ),
    pen.table(['From', 'Description', 'Mended', 'Net'], rows, [0.15, 0.68]),
  ].join('\n');
}
