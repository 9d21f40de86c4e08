import type { Trial } from '../record/run.ts';
import { unprovedDrift } from './drift.ts';
import { evidenceFor, type Flip, hasErrors, isConfirmed } from './flip.ts';
import type { Hypothesis } from './hypotheses.ts';
import { type ComparisonRunner, FIRST_SAMPLE, sampleRequests } from './runner.ts';

/** Samples on each side, by the end of each step. */
const STEPS = [2, 4, 6, 8, 12, 16, 24];
/** The most samples for a flip that no hypothesis depends on. */
const MOST_ALONE = 8;

/** Resamples the flips on both sides for as long as that could change something. Returns how many trials it took. */
export async function confirm(
  flips: Flip[],
  hypotheses: Hypothesis[],
  drifted: () => Flip[],
  runner: ComparisonRunner,
): Promise<number> {
  let spent = 0;
  for (const upTo of STEPS) {
    const wanted = [
      ...flips.filter(isOpen),
      ...(spent === 0 ? [] : [...wantedBy(hypotheses), ...unprovedDrift(drifted())]),
    ];
    const due = [...new Map(wanted.map((flip) => [flip.subject, flip])).values()].filter(
      ({ fresh }) => !hasErrors({ before: fresh.before.slice(-1), after: fresh.after.slice(-1) }),
    );
    const requests = due.flatMap((flip) => {
      const taken = flip.fresh.after.length;
      return sampleRequests(flip, FIRST_SAMPLE.confirm + taken, upTo - taken);
    });
    if (requests.length === 0) break;
    // Running one side at a time keeps a server's prompt cache warm.
    const after = await runner.after(requests);
    const before = await runner.before(requests);
    for (const [index, { flip }] of requests.entries()) {
      flip.fresh.after.push(after[index] as Trial);
      flip.fresh.before.push(before[index] as Trial);
    }
    spent += 2 * requests.length;
  }
  return spent;
}

function isOpen(flip: Flip): boolean {
  const rounds = flip.fresh.after.length;
  const isPromising = evidenceFor(flip) > rounds / 2 && !isConfirmed(flip);
  return rounds === 0 || (rounds < MOST_ALONE && isPromising);
}

/** Once a group is known to have moved, the costly overall test in that direction has nothing to add. */
function wantedBy(hypotheses: Hypothesis[]): Flip[] {
  const known = new Set(
    hypotheses.filter((hypothesis) => hypothesis.isProved()).map(({ direction }) => direction),
  );
  return hypotheses.flatMap((hypothesis) =>
    hypothesis.group === undefined && known.has(hypothesis.direction) ? [] : hypothesis.wanted(),
  );
}
