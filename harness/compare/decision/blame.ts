import { cached } from '../../base/cached.ts';
import type { Trial } from '../../record/run.ts';
import { evidenceOf } from '../../stats/evidence.ts';
import { evidenceFor, type Flip, freshCounts, IS_GOOD, pairedCountsOf } from './flip.ts';
import { type ComparisonRunner, type SampleRequest, sampleRequests, skillsCalled } from './runner.ts';

const STEP = 2;
const MOST_ROUNDS = 8;
const DECISIVE_ODDS = 50;
const PROOF = 20;
const MOST_SUSPECTS = 3;
/** A search that needs more tests than this is facing an effect that is spread over many edits. */
const MOST_TESTS = 40;
const MOST_DEAD_ENDS = 3;

/** Finds the edits whose undoing fixes each regressed case, by trying that on those cases alone. */
export class Blame {
  spent = 0;
  /** A missing trial reads as "not fixed", so after one the search would only go astray. */
  private hasLostTrials = false;
  /** For each flip, whether undoing a set of edits fixed it. */
  private readonly known = new Map<Flip, Map<string, boolean>>();

  constructor(private readonly runner: ComparisonRunner) {}

  async culpritsOf(broken: Flip[]): Promise<Map<Flip, string[]>> {
    const { edits } = this.runner;
    if (edits.length < 2) return new Map(broken.map((flip) => [flip, edits]));
    const culprits = new Map<Flip, string[]>();
    let open = broken.toSorted((a, b) => evidenceFor(b) - evidenceFor(a));
    for (let deadEnds = 0; deadEnds < MOST_DEAD_ENDS && !this.hasLostTrials; ) {
      const lead = open.shift();
      if (!lead) break;
      const found = await this.proved((await this.search(lead)) ?? [], lead);
      if (found.length === 0) {
        deadEnds++;
        continue;
      }
      const suspects = suspectsOf(lead);
      const alike = open.filter((flip) => suspectsOf(flip).some((name) => suspects.includes(name)));
      for (const flip of [lead, ...(await this.fixedBy(found, alike))]) culprits.set(flip, found);
      open = open.filter((flip) => !culprits.has(flip));
    }
    return culprits;
  }

  /** Tries the likely edits one by one, then halves of all edits, which also finds those that act together. */
  private async search(flip: Flip): Promise<string[] | undefined> {
    const { edits } = this.runner;
    const fixes = async (undone: string[]): Promise<boolean> =>
      (await this.fixedBy(undone, [flip])).length > 0;
    const suspects = suspectsOf(flip).filter((name) => edits.includes(name));
    for (const suspect of suspects.slice(0, MOST_SUSPECTS)) if (await fixes([suspect])) return [suspect];

    const isSpent = (): boolean => this.hasLostTrials || (this.known.get(flip)?.size ?? 0) >= MOST_TESTS;
    // This is Junker's QuickXplain. It finds the fewest of `among` that fix the case together with `given`.
    const narrow = async (given: string[], among: string[], isNew: boolean): Promise<string[]> => {
      if (isNew && (isSpent() || (await fixes(given)))) return [];
      if (among.length === 1) return among;
      const [left, right] = [among.slice(0, among.length >> 1), among.slice(among.length >> 1)];
      const fromRight = await narrow([...given, ...left], right, true);
      return [...(await narrow([...given, ...fromRight], left, fromRight.length > 0)), ...fromRight];
    };
    const found = await narrow([], [...new Set([...suspects, ...edits])], false);
    return isSpent() ? undefined : found;
  }

  /** The flips that behave more like the baseline than like the current side, once these edits are undone. */
  private async fixedBy(undone: string[], flips: Flip[]): Promise<Flip[]> {
    const key = JSON.stringify(undone.toSorted());
    const odds = new Map(flips.filter((flip) => !this.known.get(flip)?.has(key)).map((flip) => [flip, 1]));
    for (let round = 0; round < MOST_ROUNDS && !this.hasLostTrials; round += STEP) {
      const due = [...odds].filter(([, value]) => Math.max(value, 1 / value) < DECISIVE_ODDS);
      const requests = due.flatMap(([flip]) => sampleRequests(flip, 'search', round, STEP));
      const trials = await this.sample(requests, undone);
      for (const [index, { flip }] of requests.entries())
        odds.set(flip, (odds.get(flip) ?? 1) * oddsOfFixed(flip, trials[index] as Trial));
    }
    for (const [flip, value] of odds) cached(this.known, flip, () => new Map()).set(key, value > 1);
    return flips.filter((flip) => this.known.get(flip)?.get(key));
  }

  /** A search names some edit even on pure noise, so each one that it names is tested on fresh samples. */
  private async proved(found: string[], flip: Flip): Promise<string[]> {
    let needed = found;
    // The least likely edit is tested first.
    for (const edit of found.toReversed()) {
      const others = needed.filter((other) => other !== edit);
      if (!(await this.fixesMore(needed, others, flip))) needed = others;
    }
    return needed;
  }

  private async fixesMore(undone: string[], fewer: string[], flip: Flip): Promise<boolean> {
    const [fixed, current]: [Trial[], Trial[]] = [[], []];
    for (const count of [4, 4, 8]) {
      const requests = sampleRequests(flip, 'verify', fixed.length, count);
      fixed.push(...(await this.sample(requests, undone)));
      current.push(...(await this.sample(requests, fewer)));
      const evidence = evidenceOf(pairedCountsOf(flip.measure, fixed, current));
      if (evidence >= PROOF || evidence <= 1) return evidence >= PROOF;
    }
    return false;
  }

  private async sample(requests: SampleRequest[], undone: string[]): Promise<Trial[]> {
    this.spent += requests.length;
    const trials = requests.length > 0 ? await this.runner.after(requests, undone) : [];
    this.hasLostTrials ||= trials.some(({ status }) => status === 'error');
    return trials;
  }
}

/** The skills that now get the case's requests, then those that should. */
function suspectsOf({ subject, measure, fresh }: Flip): string[] {
  const called = fresh.after.filter((trial) => IS_GOOD[measure](trial) === false).flatMap(skillsCalled);
  return [...new Set([...called.filter((name) => !subject.groups.includes(name)), ...subject.groups])];
}

/** How much likelier this trial is if the case now behaves as on the baseline than if it is still broken. */
function oddsOfFixed(flip: Flip, trial: Trial): number {
  const good = IS_GOOD[flip.measure](trial);
  if (good === undefined) return 1;
  const { rounds, ahead, behind } = freshCounts(flip);
  // Adding half a sample to each count keeps the rate from being 0 or 1.
  const chance = (successes: number): number => (good ? successes : rounds - successes) + 0.5;
  return chance(ahead) / chance(behind);
}
