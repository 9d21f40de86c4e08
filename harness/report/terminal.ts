import { RATE_NAMES } from '../config/gates-config.ts';
import type { Gate, Run, SkillSummary } from '../run/record.ts';
import { counted, percent } from '../stats/format.ts';
import { Pen, type Tone } from './pen.ts';
import { errorBlocks, failureBlocks, listed } from './terminal-failures.ts';

export interface TerminalOptions {
  width: number;
  colour: boolean;
  /** The words that start a run, for rerun commands. */
  invocation: string[];
  recordPath: string;
}

const MAX_TABLE_ROWS = 25;

const LOOKS: Record<Gate['status'], [mark: string, tone: Tone]> = {
  pass: ['✓', 'green'],
  fail: ['✗', 'red'],
  undecided: ['?', 'yellow'],
  'left out': ['-', 'dim'],
};

export function terminalReport(run: Run, { width, colour, invocation, recordPath }: TerminalOptions): string {
  const pen = new Pen(width, colour);
  const verdict = pen.line(headline(run), LOOKS[run.verdict][1]);
  const gates = run.gates.map(({ name, status, reason }) =>
    pen.line(`${LOOKS[status][0]} ${name}: ${reason}`, LOOKS[status][1], 2),
  );
  const details = [
    ...errorBlocks(run, pen),
    ...failureBlocks(run, pen, invocation),
    skillTable(run, pen),
    confusionTable(run, pen),
  ];
  const footer = [...footnotes(run), `Run record: ${recordPath}`].map((note) => pen.line(note));
  // A long report scrolls its first line away.
  const reminder = details.some(Boolean) ? verdict : '';
  const sections = [
    [verdict, ...gates].join('\n'),
    rateTable(run, pen),
    ...details,
    footer.join('\n'),
    reminder,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function headline({ verdict, partial, model, metrics, cases, stages }: Run): string {
  const scope =
    cases.selected < cases.total
      ? `${cases.selected} of ${counted(cases.total, 'case')}`
      : counted(cases.total, 'case');
  const rates = RATE_NAMES.flatMap((name) =>
    metrics[name] && name !== 'arguments' ? `${name} ${percent(metrics[name].value)}` : [],
  );
  const noModel = stages.some(({ status }) => status === 'no model')
    ? 'no model is configured'
    : 'the model stage was left out';
  const subject = model
    ? [`${model.name} on ${scope}`, rates.join(', ')].filter(Boolean).join(': ')
    : `${scope}; ${noModel}, so routing was not measured`;
  return `${verdict.toUpperCase()}${partial ? ' (partial)' : ''}  ${subject}`;
}

function rateTable({ metrics }: Run, pen: Pen): string {
  const rows = RATE_NAMES.flatMap((name) => {
    const rate = metrics[name];
    return rate
      ? {
          cells: [
            name,
            percent(rate.value),
            `${percent(rate.low)} to ${percent(rate.high)}`,
            String(rate.cases),
          ],
        }
      : [];
  });
  const powers = (metrics.passK ?? []).filter(({ k }, _index, all) => k > 1 && (k <= 4 || k === all.length));
  rows.push(...powers.map(({ k, value }) => ({ cells: [`pass^${k}`, percent(value), '', ''] })));
  return rows.length > 0 ? pen.table(['Rate', 'Value', '95% interval', 'Cases'], rows) : '';
}

function skillTable({ skills }: Run, pen: Pen): string {
  const weakness = ({ precision, recall }: SkillSummary): number => Math.min(precision ?? 1, recall ?? 1);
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
  return cappedTable(['Skill', 'Expected', 'Called', 'Precision', 'Recall'], rows, [0.52], pen);
}

function confusionTable({ confusion }: Run, pen: Pen): string {
  const rows = confusion
    .filter(({ expected, actual }) => expected !== actual)
    .map(({ expected, actual, count }) => [expected, actual, String(count)]);
  return cappedTable(['Expected', 'Called instead', 'Times'], rows, [0.45, 0.45], pen);
}

function cappedTable(head: string[], rows: string[][], widths: number[], pen: Pen): string {
  if (rows.length === 0) return '';
  const table = pen.table(
    head,
    rows.slice(0, MAX_TABLE_ROWS).map((cells) => ({ cells })),
    widths,
  );
  const rest = rows.length - MAX_TABLE_ROWS;
  return rest > 0 ? `${table}\n${pen.line(`… and ${counted(rest, 'more row')}, in the run record.`)}` : table;
}

function footnotes({ skills, trials, usage, model, pruned }: Run): string[] {
  const notes: string[] = [];
  const uncovered = skills.filter(({ cases }) => cases === 0).map(({ name }) => name);
  if (uncovered.length > 0) notes.push(`No case expects: ${listed(uncovered, 20)}`);
  const unproved = trials
    .filter(({ stage, notes }) => stage === 'scripted' && notes)
    .map((trial) => trial.case);
  if (unproved.length > 0)
    notes.push(`Not proved, as no fitting values could be derived (add a "script"): ${listed(unproved, 10)}`);
  const repairs = trials.flatMap((trial) => trial.repairs ?? []);
  if (repairs.length > 0)
    notes.push(`Repaired ${counted(repairs.length, 'server quirk')}: ${[...new Set(repairs)].join(', ')}`);
  if (model) {
    const early = trials.filter(({ endedEarly }) => endedEarly).length;
    const tokens = (count: number | null): string => count?.toLocaleString('en-US') ?? 'unknown';
    const failed = usage.failedRequests > 0 ? `, ${counted(usage.failedRequests, 'failed attempt')}` : '';
    notes.push(
      `Usage: ${counted(usage.requests, 'request')}, ${usage.replayed} replayed${failed}; ${tokens(usage.inputTokens)} input and ${tokens(usage.outputTokens)} output tokens`,
    );
    if (early > 0) notes.push(`${counted(early, 'trial')} ended early, at the reply that settled the calls.`);
    if (model.servedBy.length > 1)
      notes.push(`The replies come from several models: ${listed(model.servedBy, 5)}`);
  }
  if (pruned)
    notes.push(
      'removed' in pruned
        ? `Pruned ${counted(pruned.removed, 'stale recording')}.`
        : `Nothing was pruned: ${pruned.refused}.`,
    );
  return notes;
}
