import { counted } from '../../base/format.ts';
import type { Estimate, Run } from '../../record/run.ts';
import type { Layout } from '../layout.ts';
import { estimateText } from '../sections/errors.ts';

export function estimateReport(
  estimate: Estimate,
  { usage, model, judge, router }: Run,
  layout: Layout,
): string {
  const { requests, parts, inputTokens, outputTokens, cost } = estimate;
  const rows = [
    ['Cases', parts.model],
    ['Failed calls', parts.faults],
    ['Confirming flips', parts.confirmation],
  ] as const;
  const lines = [
    `${counted(usage.replayed, 'reply', 'replies')} would be replayed.`,
    requests > 0 &&
      `About ${counted(inputTokens, 'input token')} and ${counted(outputTokens, 'output token')}.`,
    parts.confirmation > 0 &&
      'Confirmation depends on how many cases flip. Blame, after a regression, is not counted.',
    (judge || router?.type === 'classifier') && "A judge's or classifier's own requests are not counted.",
    cost === null &&
      'For a cost, give the model a price: {input: 0.15, output: 0.6}, in dollars a million tokens.',
  ].filter((line) => typeof line === 'string');
  const table = rows
    .filter(([, count]) => count > 0)
    .map(([name, count]) => ({ cells: [name, String(count)] }));
  return `${[
    layout.line(
      `DRY RUN  ${model?.name}: ${requests > 0 ? estimateText(estimate) : 'no request is needed'}`,
      'bold',
    ),
    ...(requests > 0 ? [layout.table(['For', 'Requests'], table)] : []),
    ...lines.map((line) => layout.line(line)),
  ].join('\n')}\n`;
}
