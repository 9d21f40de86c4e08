import { cached } from '../harness/base/cached.ts';
import { type ComparisonDecision, decide } from '../harness/compare/decision/decide.ts';
import type { TrialSubject } from '../harness/compare/decision/flip.ts';
import type { SampleRequest } from '../harness/compare/decision/runner.ts';
import { DEFAULT_REGRESSION_CASES } from '../harness/config/gates-config.ts';
import type { Trial } from '../harness/record/run.ts';

/** A simulated model: each case's chance of being routed right, on each side. Every skill has been edited. */
interface World {
  skills: number;
  before: number[];
  after: number[];
  /** The edit that does the damage, and the skill that suffers. */
  culprit: number;
  victim?: number;
  /** Whether failed requests go to the culprit, which gives it away. */
  steals: boolean;
  /** The same request always gets the same reply, and a chance is the share of all requests that go right. */
  isDeterministic?: boolean;
}

type Random = () => number;
export type Scenario = (random: Random) => World;

export interface Outcome {
  /** The share of comparisons that failed, or were undecided for drift. */
  alarms: number;
  /** The share of all comparisons that named the skill that suffers, and blamed the culprit alone. */
  named: number;
  meanCalls: number;
  mostCalls: number;
}

const SKILLS = 30;

/** 75% of cases are right 99% of the time, 18% are right 70% of it, and 7% are right 5% of it. */
function usual(random: Random, cases = 300, skills = SKILLS): World {
  const before = Array.from({ length: cases }, () => {
    const lot = random();
    return lot < 0.75 ? 0.99 : lot < 0.93 ? 0.7 : 0.05;
  });
  return { skills, before, after: [...before], culprit: Math.floor(random() * skills), steals: true };
}

function shuffled(random: Random, items: number[]): number[] {
  return items
    .map((item) => ({ item, lot: random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ item }) => item);
}

/** A model at temperature 0. 87% of cases are solid, 7% never work, and 6% depend on a hash of the whole request. */
function deterministic(random: Random, borderline = (): number => 0.5, cases = 300): World {
  const before = Array.from({ length: cases }, () => {
    const lot = random();
    return lot < 0.87 ? 1 : lot < 0.93 ? borderline() : 0;
  });
  return { ...usual(random, 0), before, after: [...before], isDeterministic: true };
}

/** An edit brings `count` cases of one skill, of those that reach `least`, down to `rate`. */
function breaking(count: number, rate: number, start: Scenario = usual, least = 0.7): Scenario {
  return (random) => {
    const world = start(random);
    const victim = Math.floor(random() * SKILLS);
    const working = [...world.before.keys()].filter(
      (at) => at % SKILLS === victim && (world.before[at] as number) >= least,
    );
    for (const at of shuffled(random, working).slice(0, count)) world.after[at] = rate;
    return { ...world, victim };
  };
}

const withoutThief: Scenario = (random) => ({ ...usual(random), steals: false });

function mapped(change: (rate: number) => [before: number, after: number]): Scenario {
  return (random) => {
    const world = usual(random);
    const pairs = world.before.map(change);
    return { ...world, before: pairs.map(([rate]) => rate), after: pairs.map(([, rate]) => rate) };
  };
}

export const HARMLESS: Record<string, Scenario> = {
  'nothing changes': usual,
  'nothing changes, 30 cases': (random) => usual(random, 30),
  'nothing changes, 30 cases of 3 skills': (random) => usual(random, 30, 3),
  'nothing changes, 3,000 cases': (random) => usual(random, 3000),
  'every case is a coin flip': mapped(() => [0.5, 0.5]),
  'a deterministic model': (random) => deterministic(random),
  'a deterministic model, 50 cases': (random) => deterministic(random, undefined, 50),
  'a deterministic model, borderline anywhere from 0% to 100%': (random) => deterministic(random, random),
};

export const HARMFUL: Record<string, Scenario> = {
  'a deterministic model, 1 solid case breaks': breaking(1, 0, deterministic, 1),
  'the same, with no thief': breaking(1, 0, (random) => ({ ...deterministic(random), steals: false }), 1),
  '1 solid case breaks': breaking(1, 0.05, usual, 0.99),
  '2 cases of one skill break': breaking(2, 0.05),
  '4 cases of one skill break': breaking(4, 0.05),
  'the same, with no thief to point at the edit': breaking(4, 0.05, withoutThief),
  'the same, among 3,000 cases': breaking(4, 0.05, (random) => usual(random, 3000)),
  "all of one skill's cases fall to 50%": breaking(10, 0.5),
  'every case is 10% worse': mapped((rate) => [rate, 0.9 * rate]),
};

/** Mulberry32. */
function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Runs the product's comparison on simulated trials, and counts each trial as one call. */
async function compareIn(world: World, random: Random): Promise<ComparisonDecision & { calls: number }> {
  const subjects = world.before.map(
    (_rate, at): TrialSubject => ({
      case: String(at),
      stage: 'model',
      groups: [String(at % world.skills)],
      critical: false,
    }),
  );
  const culprit = String(world.culprit);
  let calls = 0;
  const edits = Array.from({ length: world.skills }, (_item, skill) => String(skill));
  const draws = new Map<string, number>();
  // A draw that is made once for each distinct request is a hash of that request.
  const drawFor = ({ subject, padding }: SampleRequest, undone: string[]): number =>
    world.isDeterministic
      ? cached(draws, `${subject.case} ${padding} ${undone.toSorted()}`, random)
      : random();
  const sample = (requests: SampleRequest[], undone: string[]): Trial[] =>
    requests.map((request) => {
      const { subject } = request;
      const rates = undone.includes(culprit) ? world.before : world.after;
      calls++;
      const at = Number(subject.case);
      const routed = drawFor(request, undone) < (rates[at] as number);
      const isStolen = world.steals && rates[at] !== world.before[at];
      const skill = routed ? subject.groups[0] : isStolen ? culprit : Math.floor(random() * world.skills);
      const rows = [{ call: { skill: String(skill), arguments: {}, reply: 0 } }];
      const status = routed ? 'pass' : 'fail';
      return {
        case: subject.case,
        stage: 'model',
        status,
        routed,
        findings: [],
        turns: [{ user: '', rows }],
      };
    });
  const firstPass = subjects.map((subject) => ({
    subject,
    before: sample([{ subject, sample: 0 }], edits),
    after: sample([{ subject, sample: 0 }], []),
  }));
  const decision = await decide(
    firstPass,
    { minCases: DEFAULT_REGRESSION_CASES },
    {
      edits,
      before: async (requests) => sample(requests, edits),
      after: async (requests, undone = []) => sample(requests, undone),
    },
  );
  return { ...decision, calls };
}

export async function simulate(scenario: Scenario, runs: number, seed: number): Promise<Outcome> {
  const random = seeded(seed);
  const total = { alarms: 0, named: 0, calls: 0, mostCalls: 0 };
  for (let run = 0; run < runs; run++) {
    const world = scenario(random);
    const { outcome, shifts, regressed, drifted, calls } = await compareIn(world, random);
    const blamed = [...new Set(shifts.flatMap((shift) => shift.blamed))];
    total.alarms += Number(outcome === 'worse' || outcome === 'mixed' || drifted.length > 0);
    total.named += Number(
      blamed.join() === String(world.culprit) && regressed.includes(String(world.victim)),
    );
    total.calls += calls;
    total.mostCalls = Math.max(total.mostCalls, calls);
  }
  return {
    alarms: total.alarms / runs,
    named: total.named / runs,
    meanCalls: total.calls / runs,
    mostCalls: total.mostCalls,
  };
}
