import type { Router } from '../agent/router/router.ts';
import { cached } from '../base/cached.ts';
import { groupBy, sumOf } from '../base/lists.ts';
import { TokenCounter } from '../model/cost/tokens.ts';
import { Toolset } from '../model/toolset.ts';
import { tallyByCase } from '../record/metrics.ts';
import type { RouterSummary, Trial } from '../record/run.ts';
import type { StageInput } from '../stage/stage.ts';
import { rateOf, type Tally } from '../stats/rate.ts';
import { type Case, needsSkills } from '../suite/case.ts';
import { skillsLacking } from '../suite/flow.ts';
import type { Routing } from '../trace/trace.ts';

/** Measures the router apart from the model. Only a classifier needs the model's trials for that. */
export async function summariseRouter(done: StageInput): Promise<RouterSummary | undefined> {
  const { cases, trials, context } = done;
  const { config, router } = context;
  const { type } = config.agent.router;
  if (type === 'all') return undefined;
  const counter = await TokenCounter.load();
  const modelTrials = trials.filter(({ stage }) => stage === 'model');
  const trialsOf = groupBy(modelTrials, (trial) => trial.case);

  const tallies: Tally[] = [];
  const missed: RouterSummary['missed'] = [];
  const totals = { turns: 0, library: 0, offered: 0, classifier: 0 };
  const libraryTokens = new Map<Toolset, number>();
  let unmeasured = 0;

  for (const testCase of cases) {
    const tools = Toolset.of(router.visible(testCase));
    const library = cached(libraryTokens, tools, () =>
      sumOf(tools.skills, (skill) => counter.ofSkill(skill)),
    );
    const conversations =
      type === 'classifier'
        ? (trialsOf.get(testCase.id) ?? []).filter(({ turns }) => turns).map(routingsOf)
        : [await routeOffline(testCase, router)];

    for (const { offered, tokens = 0 } of conversations.flat()) {
      totals.turns++;
      totals.library += library;
      totals.classifier += tokens;
      for (const skill of offered.flatMap((name) => tools.find(name) ?? []))
        totals.offered += counter.ofSkill(skill);
    }
    if (!needsSkills(testCase)) continue;
    const misses = conversations.map((routings) => missedSkills(testCase, routings));
    if (misses.length === 0) unmeasured++;
    tallies.push({ trials: misses.length, successes: misses.filter((skills) => skills.length === 0).length });
    if (misses.flat().length > 0) missed.push({ case: testCase.id, skills: [...new Set(misses.flat())] });
  }

  const byId = new Map(cases.map((one) => [one.id, one]));
  const hadFairChoice = (trial: Trial): boolean => {
    const routings = routingsOf(trial);
    return (
      routings.every(({ settled, offered }) => !settled && offered.length > 0) &&
      missedSkills(byId.get(trial.case) as Case, routings).length === 0
    );
  };
  const mean = (total: number): number => Math.round(total / Math.max(1, totals.turns));
  const library = mean(totals.library);
  const offered = mean(totals.offered);
  const classifier = mean(totals.classifier);
  return {
    type,
    recall: rateOf(tallies),
    unmeasured,
    missed,
    modelRouting: rateOf(tallyByCase(modelTrials.filter(hadFairChoice), (trial) => trial.routed)),
    tokens:
      totals.turns > 0 ? { library, offered, classifier, saved: library - offered - classifier } : undefined,
  };
}

async function routeOffline(testCase: Case, router: Router): Promise<Routing[]> {
  const route = router.conversation(testCase);
  const routings: Routing[] = [];
  for (const { user } of testCase.turns) routings.push((await route(user)).routing as Routing);
  return routings;
}

function missedSkills({ turns }: Case, routings: Routing[]): string[] {
  return routings.flatMap(({ offered }, index) => skillsLacking(turns[index]?.expect.flow, new Set(offered)));
}

function routingsOf({ turns = [] }: Trial): Routing[] {
  return turns.flatMap(({ routing }) => routing ?? []);
}
