import { percent } from '../../base/format.ts';
import type { GateResult, Run } from '../../record/run.ts';
import { GATE_MARKS, headline } from '../headline.ts';
import type { Layout, TextStyle } from '../layout.ts';
import { moreLine } from '../layout.ts';
import { footnotes } from '../notes.ts';
import { intervalText, namedRates, passPowers, weakness } from '../rates.ts';
import { comparisonBlocks } from '../terminal-comparison.ts';
import { errorBlocks, failureBlocks, isAboutEdits } from '../terminal-failures.ts';
import { honestyBlocks } from '../terminal-honesty.ts';
import { lintBlocks } from '../terminal-lint.ts';
import { tokenBlocks } from '../terminal-tokens.ts';

export interface TerminalOptions {
  /** The words that start a run, for rerun commands. */
  invocation: string[];
  recordPath: string;
  pagePath?: string;
  /** Every lint finding, not only the first of each rule. */
  showsAll: boolean;
}

const MAX_TABLE_ROWS = 25;

const TONES: Record<GateResult['status'], TextStyle> = {
  pass: 'green',
  fail: 'red',
  undecided: 'yellow',
  'left out': 'dim',
};

export function terminalReport(
  run: Run,
  layout: Layout,
  { invocation, recordPath, pagePath, showsAll }: TerminalOptions,
): string {
  const verdict = layout.line(headline(run), TONES[run.verdict]);
  const gates = gateLines(run, layout);
  const details = [
    ...comparisonBlocks(run.comparison, layout),
    ...errorBlocks(run, layout, invocation),
    ...lintBlocks(run, layout, showsAll),
    ...failureBlocks(run, layout, invocation),
    ...(isAboutEdits(run)
      ? []
      : [
          skillTable(run, layout),
          confusionTable(run, layout),
          ...honestyBlocks(run, layout),
          codeTable(run, layout),
        ]),
    ...tokenBlocks(run, layout, showsAll),
  ];
  const footer = [
    ...footnotes(run),
    `Run record: ${recordPath}`,
    ...(pagePath ? [`To browse: ${pagePath}`] : []),
  ].map((note) => layout.line(note));
  // A long report scrolls its first line away.
  const reminder = details.some(Boolean) ? verdict : '';
  const sections = [
    [verdict, ...gates].join('\n'),
    rateTable(run, layout),
    ...details,
    footer.join('\n'),
    reminder,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

export function gateLines({ gates }: Run, layout: Layout): string[] {
  return gates.map(({ name, status, reason }) =>
    layout.line(`${GATE_MARKS[status]} ${name}: ${reason}`, TONES[status], 2),
  );
}

export function rateTable(run: Run, layout: Layout): string {
  const rows = [
    ...namedRates(run).map(([name, rate]) => [
      name,
      percent(rate.value),
      intervalText(rate),
      String(rate.cases),
    ]),
    ...passPowers(run).map(({ k, value }) => [`pass^${k}`, percent(value), '', '']),
  ].map((cells) => ({ cells }));
  return rows.length > 0 ? layout.table(['Rate', 'Value', '95% interval', 'Cases'], rows) : '';
}

function skillTable({ skills }: Run, layout: Layout): string {
  const share = (value: number | null): string => (value === null ? '-' : percent(value));
  const rows = skills
    .filter(({ expected, called }) => expected + called > 0)
    .sort((a, b) => weakness(a) - weakness(b))
    .map(({ name, expected, called, precision, recall }) => [
      name,
      String(expected),
      String(called),
      share(precision),
      share(recall),
    ]);
  return cappedTable(['Skill', 'Expected', 'Called', 'Precision', 'Recall'], rows, [0.52], layout);
}

export function confusionTable({ confusion }: Run, layout: Layout): string {
  const rows = confusion
    .filter(({ expected, actual }) => expected !== actual)
    .map(({ expected, actual, count }) => [expected, actual, String(count)]);
  return cappedTable(['Expected', 'Called instead', 'Times'], rows, [0.45, 0.45], layout);
}

function codeTable({ skills }: Run, layout: Layout): string {
  const rows = skills
    .filter(({ realCalls }) => realCalls > 0)
    .sort((a, b) => (a.successRate ?? 1) - (b.successRate ?? 1))
    .map(({ name, realCalls, successRate, p50Ms, p99Ms }) => [
      name,
      String(realCalls),
      percent(successRate ?? 0),
      `${p50Ms}`,
      `${p99Ms}`,
    ]);
  return cappedTable(['Skill', 'Real calls', 'Success', 'p50 ms', 'p99 ms'], rows, [0.5], layout);
}

function cappedTable(head: string[], rows: string[][], widths: number[], layout: Layout): string {
  if (rows.length === 0) return '';
  const table = layout.table(
    head,
    rows.slice(0, MAX_TABLE_ROWS).map((cells) => ({ cells })),
    widths,
  );
  return [table, ...moreLine(rows.length - MAX_TABLE_ROWS, 'row', layout)].join('\n');
}
