import { callsInTurns, type Trial } from '../../record/run.ts';
import type { Flip, TrialSubject } from './flip.ts';

export interface SampleRequest {
  subject: TrialSubject;
  sample: number;
  /** Which neutral words to put around the user's message, if any. */
  padding?: number;
}

/** Where a comparison gets its trials, in the order of the requests. */
export interface ComparisonRunner {
  /** The names of the edits that lie between the two sides. */
  edits: string[];
  before(requests: SampleRequest[]): Promise<Trial[]>;
  /** The current side, with these edits undone. */
  after(requests: SampleRequest[], undone?: string[]): Promise<Trial[]>;
}

/** Each step numbers its samples in a range of its own, above any `--repeat`, so that no step tests on a sample that chose the test. */
export const FIRST_SAMPLE = { confirm: 10_000, search: 20_000, verify: 30_000 } as const;
/** The same holds for paddings. */
const FIRST_PADDING = { confirm: 0, search: 24, verify: 32 } as const;

/** Asks for `count` samples of a flip. Each request names the flip, so that its trial can be filed under it. */
export function sampleRequests(
  flip: Flip,
  step: keyof typeof FIRST_SAMPLE,
  taken: number,
  count: number,
): (SampleRequest & { flip: Flip })[] {
  return Array.from({ length: count }, (_item, at) => ({
    flip,
    subject: flip.subject,
    sample: FIRST_SAMPLE[step] + taken + at,
    padding: flip.fresh.isPlain ? undefined : FIRST_PADDING[step] + taken + at,
  }));
}

export function skillsCalled({ turns }: Trial): string[] {
  return callsInTurns(turns).map(({ skill }) => skill);
}
