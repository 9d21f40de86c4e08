import { clip } from '../base/json.ts';
import type { Trial } from '../record/run.ts';
import { goldenSample, SAMPLE_ADVICE } from './fuzz-text.ts';
import type { Layout } from './layout.ts';

const MAX_SAMPLE_CHARS = 400;

/** The arguments behind a finding, and the same as a golden sample to paste. */
export function counterexampleLines(finding: Trial['findings'][number], layout: Layout): string[] {
  if (finding.arguments === undefined) return [];
  const text = JSON.stringify(finding.arguments);
  const shown = layout.line(
    `Arguments: ${clip(text, MAX_SAMPLE_CHARS)}${text.length > MAX_SAMPLE_CHARS ? ' (whole in the run record)' : ''}`,
    undefined,
    4,
  );
  const sample = goldenSample(finding);
  if (!sample || text.length > MAX_SAMPLE_CHARS) return [shown];
  return [layout.line(SAMPLE_ADVICE, undefined, 4), layout.verbatim(sample, undefined, 4)];
}
