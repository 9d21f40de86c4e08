import { counted, listed } from '../base/format.ts';
import { formatPlace } from '../base/input-error.ts';
import { clip, show } from '../base/json.ts';
import { groupBy } from '../base/lists.ts';
import { RATE_NAMES } from '../config/gates-config.ts';
import { type Comparison, MEASURES, unpairedCases } from '../record/comparison.ts';
import { type RowRecord, type Run, STAGES, type Trial, type TurnRecord } from '../record/run.ts';
import { hasEdits } from './comparison-text.ts';
import type { Layout } from './layout.ts';
import { moreLine } from './layout.ts';
import { estimateText } from './notes.ts';
import { finishCommand, rerunCommand } from './rerun.ts';
import { counterexampleLines } from './terminal-fuzz.ts';
import { quotedAnswer } from './terminal-honesty.ts';
import { emptySide, errorCauses, faultText, findingText, isAligned, rowMark } from './trial-text.ts';

const MAX_FAILURES = 50;
const MAX_CAUSES = 5;
const MAX_ROWS = 20;

/** One block for each case that failed in a stage, showing its first failed trial. */
export function failureBlocks(run: Run, layout: Layout, invocation: string[]): string[] {
  const all = run.trials.filter(({ stage, status }) => status === 'fail' && stage !== 'lint');
  const failed = isAboutEdits(run) ? all.filter(isNews(run.comparison as Comparison)) : all;
  const groups = [...groupBy(failed, (trial) => `${trial.stage} ${trial.case}`).values()].sort(
    ([a], [b]) =>
      STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage) || Number(!!b.critical) - Number(!!a.critical),
  );
  const blocks = groups.slice(0, MAX_FAILURES).map(([trial, ...others]) => {
    const repeat = trial.stage === 'model' ? (run.model?.repeat ?? 1) : 1;
    const labels = [
      ...(run.transcripts ? [] : [trial.stage]),
      ...(trial.critical ? ['critical'] : []),
      ...(trial.fault ? [faultLabel(trial.fault, others.length)] : []),
      ...(repeat > 1 ? [`${others.length + 1} of ${repeat} trials`] : []),
      ...(trial.place ? [formatPlace(trial.place)] : []),
    ];
    return [
      layout.line(`✗ ${trial.case} (${labels.join(', ')})`, 'red'),
      ...trial.findings
        .slice(0, MAX_ROWS)
        .flatMap((finding) => [
          layout.line(`${finding.kind}: ${findingText(finding, 600)}`, 'bold', 2),
          ...counterexampleLines(finding, layout),
        ]),
      ...(trial.turns ?? []).flatMap((turn) => turnLines(turn, trial, layout)),
      ...(trial.notes ?? []).map((note) => layout.line(note, 'yellow', 2)),
      ...(run.transcripts ? [] : [layout.verbatim(rerunCommand(invocation, run, trial), 'dim', 2)]),
    ].join('\n');
  });
  const old = all.length - failed.length;
  return [
    ...blocks,
    ...moreLine(groups.length - blocks.length, 'failure', layout),
    old > 0
      ? layout.line(
          `${counted(old, 'failed trial')} with no confirmed change: "run --no-baseline" shows them.`,
        )
      : '',
  ];
}

/** The report then leaves out what is the same on both sides, unless a threshold needs explaining. */
export function isAboutEdits({ comparison, gates }: Run): boolean {
  const thresholds: string[] = [...MEASURES, ...RATE_NAMES];
  const missesThreshold = gates.some(({ name, status }) => status === 'fail' && thresholds.includes(name));
  return comparison !== undefined && hasEdits(comparison) && !missesThreshold;
}

function isNews(comparison: Comparison): (trial: Trial) => boolean {
  const { drifted, unexplained } = comparison.cases;
  const unpaired = new Set([...unpairedCases(comparison), ...drifted, ...unexplained]);
  const broken = comparison.flips.filter(
    ({ status, direction }) => status === 'confirmed' && direction === 'worse',
  );
  const keys = new Set(broken.map((flip) => JSON.stringify([flip.case, !flip.fault])));
  return ({ stage, case: id, critical, fault }) =>
    (stage !== 'model' && stage !== 'faults') ||
    critical ||
    unpaired.has(id) ||
    keys.has(JSON.stringify([id, !fault]));
}

export function errorBlocks(run: Run, layout: Layout, invocation: string[]): string[] {
  return [
    ...causeBlocks(run, layout),
    run.remaining
      ? `${layout.line(`To finish takes ${estimateText(run.remaining)}:`)}\n${layout.verbatim(finishCommand(invocation, run), undefined, 2)}`
      : '',
  ];
}

export function causeBlocks(run: Pick<Run, 'trials' | 'comparison'>, layout: Layout): string[] {
  const groups = errorCauses(run);
  const blocks = groups
    .slice(0, MAX_CAUSES)
    .map(({ title, cases, nextStep }) =>
      [
        layout.line(`! ${title}`, 'yellow'),
        layout.line(`Cases: ${listed(cases, 5)}`, undefined, 2),
        layout.line(nextStep, undefined, 2),
      ].join('\n'),
    );
  return [...blocks, ...moreLine(groups.length - blocks.length, 'cause', layout)];
}

function faultLabel(fault: NonNullable<Trial['fault']>, others: number): string {
  return `${faultText(fault)}${others > 0 ? ` and ${counted(others, 'more fault')}` : ''}`;
}

function turnLines({ user, answer, rows }: TurnRecord, trial: Trial, layout: Layout): string[] {
  const { afterFailure } = trial;
  const shownAnswer = answer && (afterFailure ? quotedAnswer(answer, afterFailure) : clip(answer, 300));
  const cells = rows.slice(0, MAX_ROWS).map((row) => ({
    cells: [rowMark(row), expectedCell(row), actualCell(row)],
    tone: row.finding ? ('red' as const) : undefined,
  }));
  return [
    layout.line(`User: ${clip(user, 300)}`, undefined, 2),
    ...(isAligned(trial)
      ? []
      : rows.slice(0, MAX_ROWS).map((row) => layout.line(`Call: ${actualCell(row)}`, undefined, 2))),
    ...(isAligned(trial) && rows.length > 0
      ? [layout.table(['', 'Expected', 'Actual'], cells, [0.02, 0.49, 0.49])]
      : []),
    ...(shownAnswer ? [layout.line(`Answer: ${shownAnswer}`, undefined, 2)] : []),
  ];
}

function expectedCell({ expected, aside }: RowRecord): string {
  if (!expected || aside === 'retry') return emptySide(aside);
  return expected.arguments === '{}' ? expected.skill : `${expected.skill} ${clip(expected.arguments, 200)}`;
}

function actualCell({ call, aside }: RowRecord): string {
  if (!call) return emptySide(aside);
  return `${clip(call.skill, 100)} ${show(call.arguments, 200)}${call.error ? ` → ${call.source === 'transcript' ? clip(call.error.message, 100) : call.error.code}` : ''}`;
}
