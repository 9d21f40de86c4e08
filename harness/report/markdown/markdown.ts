import type { Run, Verdict } from '../../record/run.ts';
import { headline } from '../headline.ts';
import { footnotes } from '../notes.ts';
import type { ReportContext } from '../report-context.ts';
import { confusionTable, gateLines, rateTable } from '../terminal/terminal.ts';
import { comparisonBlocks } from '../terminal-comparison.ts';
import { errorBlocks, failureBlocks, isAboutEdits } from '../terminal-failures.ts';
import { honestyBlocks } from '../terminal-honesty.ts';
import { lintBlocks } from '../terminal-lint.ts';
import { tokenBlocks } from '../terminal-tokens.ts';
import { usageNotes } from '../token-text.ts';
import { MARKDOWN_LAYOUT as layout, markdownText } from './markdown-layout.ts';

const MARKS: Record<Verdict, string> = { pass: '✅', fail: '❌', undecided: '⚠️' };
const CUT = '… cut short here. The run record has the rest.';

/**
 * For a pull request's comment, which GitHub limits to 65,536 characters. Each section has its own allowance, in
 * bytes, so that a long one cannot crowd out the next. With the heading they come to under 50,000.
 */
export function markdownReport(run: Run, { invocation }: ReportContext): string {
  const [shifts = '', ...comparison] = comparisonBlocks(run.comparison, layout);
  const failures = [...lintBlocks(run, layout, false), ...failureBlocks(run, layout, invocation)];
  const mistakes = isAboutEdits(run) ? [] : [confusionTable(run, layout), ...honestyBlocks(run, layout)];
  const cost = run.model && run.usage.cost !== null ? usageNotes({ usage: run.usage }) : [];
  const notes = footnotes(run)
    .filter((note) => !cost.includes(note))
    .map((note) => layout.line(note, undefined, 2));
  const gates = run.gates.toSorted(
    (a, b) => Number(b.status === run.verdict) - Number(a.status === run.verdict),
  );
  const sections = [
    `## ${MARKS[run.verdict]} skillgauge: ${markdownText(headline(run).replace('  ', ' · '))}`,
    fitted([shifts], 4000),
    titled('Gates', fitted([gateLines({ ...run, gates }, layout).join('\n')], 4000)),
    fitted(errorBlocks(run, layout, invocation), 3000),
    rateTable(run, layout),
    ...cost.map((note) => layout.line(note)),
    titled('Against the baseline', fitted(comparison, 8000)),
    folded('Findings', fitted(failures, 12_000), run.verdict === 'fail'),
    folded('Confusions and failed calls', fitted(mistakes, 3000)),
    folded('Tokens', fitted(tokenBlocks(run, layout, false), 2000), run.stages.length === 1),
    folded('Notes', fitted([notes.join('\n')], 3000)),
  ];
  return `${sections
    .join('\n\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()}\n`;
}

function fitted(blocks: string[], bytes: number): string {
  const text = blocks.join('\n\n').trim();
  if (Buffer.byteLength(text) <= bytes) return text;
  const start = Buffer.from(text).subarray(0, bytes).toString();
  const lines = start.slice(0, start.lastIndexOf('\n') + 1);
  // A table's head is no table without the rule under it.
  return `${lines.replace(/\n\n\|.*\n$/, '\n')}\n${CUT}`;
}

function titled(title: string, body: string): string {
  return body && `### ${title}\n\n${body}`;
}

function folded(title: string, body: string, isOpen = false): string {
  return body && `<details${isOpen ? ' open' : ''}><summary>${title}</summary>\n\n${body}\n\n</details>`;
}
