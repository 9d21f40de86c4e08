import { counted, dollars, listed } from '../../base/format.ts';
import { groupBy } from '../../base/lists.ts';
import type { Estimate, Run } from '../../record/run.ts';
import { type Layout, moreLine } from '../layout.ts';
import { finishCommand } from '../rerun.ts';
import type { Section, TextInput } from './section.ts';

const MAX_CAUSES = 5;

/** The trials that could not be run, and what it would take to finish them. */
export const errorsSection: Section = {
  terminal: errorBlocks,
  markdown: (input) => ({ errors: errorBlocks(input) }),
};

function errorBlocks({ run, layout, invocation }: TextInput): string[] {
  if (!run.remaining) return causeBlocks(run, layout);
  const lead = layout.line(`To finish takes ${estimateText(run.remaining)}:`);
  const command = layout.verbatim(finishCommand(invocation, run), undefined, 2);
  return [...causeBlocks(run, layout), `${lead}\n${command}`];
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

/** An outage hits many trials alike, so each cause is shown once. */
export function errorCauses(
  run: Pick<Run, 'trials' | 'comparison'>,
): { title: string; cases: string[]; nextStep: string }[] {
  const errored = [...run.trials, ...(run.comparison?.errors ?? [])].filter(({ error }) => error);
  return [...groupBy(errored, (trial) => trial.error?.message ?? '')].map(([message, trials]) => ({
    title: `${counted(trials.length, 'trial')} could not be run: ${message}`,
    cases: [...new Set(trials.map((trial) => trial.case))],
    nextStep: trials[0].error?.nextStep ?? '',
  }));
}

export function estimateText({ requests, cost }: Estimate): string {
  return `about ${counted(requests, 'request')}, ${cost === null ? 'at an unknown price' : `for about ${dollars(cost)}`}`;
}
