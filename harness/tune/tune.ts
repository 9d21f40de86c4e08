import { DEFAULT_REGRESSION_CASES } from '../config/gates-config.ts';
import type { Host } from '../config/host.ts';
import { InputError, suggest } from '../config/input-error.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { TrialError } from '../model/model.ts';
import { baselineOf } from '../run/baseline/baseline.ts';
import { changesSince, groupsOf } from '../run/compare/changes.ts';
import { compare } from '../run/compare/compare.ts';
import { type Comparison, confirmedFlips, hasRegression } from '../run/compare/comparison.ts';
import { offering } from '../run/compare/model-lab.ts';
import { withContext } from '../run/context.ts';
import { refuseUnjudgedRubrics } from '../run/judge.ts';
import type { Project } from '../run/project.ts';
import type { Trial, Usage } from '../run/record.ts';
import { holdAll, type SamplingOptions, withSampler } from '../run/sample-model.ts';
import { modelJobs, type Sampler } from '../run/sampler.ts';
import { refuseMissingSkills } from '../run/trial.ts';
import { dressed } from '../skill/definition.ts';
import type { Skill } from '../skill/skill.ts';
import { counted } from '../stats/format.ts';
import type { Case } from '../suite/case.ts';
import { withBoundaries } from './boundaries.ts';
import { type Mistake, mistakesOf } from './mistakes.ts';
import { rewritesBy } from './rewrites.ts';
import { type Split, splitCases } from './split.ts';

export type TuneOptions = Omit<SamplingOptions, 'repeat'> & { seed: number };

export interface Candidate {
  source: 'boundary sentences' | 'rewrite';
  description: string;
  /** Of the misrouted picking cases, in one trial each. */
  mended: number;
  /** Confirmed on all picking cases, for those that got so far: fixed less broken. */
  gain?: number;
}

export interface Tuning {
  skill: string;
  outcome: 'better' | 'not better' | 'nothing better' | 'no mistakes' | 'too few cases' | 'undecided';
  cases: { own: number; needed: number; picking: number; heldOut: number; misrouted: number };
  candidates: Candidate[];
  picked?: Candidate;
  /** The picked description beside the current one, on the held-out cases. */
  heldOut?: Comparison;
  /** What it costs other skills, over both halves. */
  harms?: string;
  error?: Trial['error'];
  usage?: Usage;
}

/** A gain counts from two cases, and each half needs that many. */
const FEWEST_CASES = 2 * DEFAULT_REGRESSION_CASES;
const FINALISTS = 3;
/** Some APIs refuse a longer description. */
const MOST_CHARS = 1024;

export function skillToTune(name: string, { skills }: Project): Skill {
  const skill = skills.find((one) => one.name === name);
  if (skill) return skill;
  throw new InputError(
    `there is no skill "${name}"`,
    suggest(
      name,
      skills.map((one) => one.name),
    ),
  );
}

/** Looks for a better description on one half of the cases, and tests the best on the other. */
export async function tune(
  skill: Skill,
  project: Project,
  options: TuneOptions,
  host: Host,
): Promise<Tuning> {
  const { config, cases } = project;
  if (!config.model) throw new InputError('tuning needs a model', 'Set "model" in the config.');
  refuseUnjudgedRubrics(cases, config);
  const split = splitCases(cases, skill.name, options.seed);
  const own = cases.filter((one) => groupsOf(one).includes(skill.name)).length;
  const tuning: Tuning = {
    skill: skill.name,
    outcome: 'too few cases',
    cases: {
      own,
      needed: FEWEST_CASES,
      picking: split.picking.length,
      heldOut: split.heldOut.length,
      misrouted: 0,
    },
    candidates: [],
  };
  if (own < FEWEST_CASES) return tuning;

  return withContext(project, host, options, (context) => {
    refuseMissingSkills(cases, context);
    return withSampler(options, context, async (sampler) => {
      tuning.usage = sampler.sampling.studio.meter.usage;
      try {
        tuning.outcome = await new Search(skill, project, sampler, tuning).run(split);
      } catch (error) {
        if (!(error instanceof TrialError)) throw error;
        Object.assign(tuning, {
          outcome: 'undecided',
          error: { message: error.message, nextStep: error.nextStep },
        });
      }
      return tuning;
    });
  });
}

/** Cases fixed less cases broken, as fresh samples confirm them. */
export function gainOf(comparison: Comparison): number {
  return confirmedFlips(comparison, 'better').length - confirmedFlips(comparison, 'worse').length;
}

/** Fills in `tuning` as it goes, so that an outage still leaves something to report. */
class Search {
  constructor(
    private readonly skill: Skill,
    private readonly project: Project,
    private readonly sampler: Sampler,
    private readonly tuning: Tuning,
  ) {}

  async run({ picking, heldOut }: Split): Promise<Tuning['outcome']> {
    const { tuning, skill } = this;
    const mistakes = mistakesOf(skill.name, await this.tryOn(picking, skill.description));
    const ids = new Set(mistakes.map((mistake) => mistake.case));
    const misrouted = picking.filter(({ id }) => ids.has(id));
    tuning.cases.misrouted = misrouted.length;
    if (misrouted.length === 0) return 'no mistakes';

    for (const proposal of await this.propose(mistakes, picking)) {
      const trials = await this.tryOn(misrouted, proposal.description);
      tuning.candidates.push({ ...proposal, mended: trials.filter(({ routed }) => routed).length });
    }
    const finalists = tuning.candidates
      .filter(({ mended }) => mended > 0)
      .sort((a, b) => b.mended - a.mended || a.description.length - b.description.length)
      .slice(0, FINALISTS);
    let picked: Comparison | undefined;
    for (const candidate of finalists) {
      const comparison = await this.compareOn(picking, candidate.description);
      candidate.gain = gainOf(comparison);
      if (!this.harms([comparison]) && candidate.gain > (tuning.picked?.gain ?? 0))
        [tuning.picked, picked] = [candidate, comparison];
      // No other can mend more.
      if (tuning.picked?.gain === misrouted.length) break;
    }
    if (!tuning.picked || !picked) return 'nothing better';

    tuning.heldOut = await this.compareOn(heldOut, tuning.picked.description);
    tuning.harms = this.harms([picked, tuning.heldOut]);
    return !tuning.harms && gainOf(tuning.heldOut) >= DEFAULT_REGRESSION_CASES ? 'better' : 'not better';
  }

  /** A theft in each half is too little for either to fail on, but `compare` would see both. */
  private harms(comparisons: Comparison[]): string | undefined {
    const { name } = this.skill;
    const regressed = comparisons.filter(hasRegression);
    if (regressed.length > 0)
      return `${regressed.flatMap((one) => one.regressed).join(', ') || 'the suite'} regressed`;
    const broken = comparisons
      .flatMap((one) => confirmedFlips(one, 'worse'))
      .filter(({ groups }) => !groups.includes(name));
    return broken.length >= DEFAULT_REGRESSION_CASES
      ? `it breaks ${counted(broken.length, 'case')} of other skills`
      : undefined;
  }

  private async propose(mistakes: Mistake[], picking: Case[]): Promise<Omit<Candidate, 'mended'>[]> {
    const { skill, project, sampler } = this;
    const { judge, model } = project.config;
    const saidIn = (isOwn: boolean): string[] =>
      picking
        .filter((one) => groupsOf(one).includes(skill.name) === isOwn)
        .flatMap(({ turns }) => turns.map(({ user }) => user));
    const bounded = withBoundaries(skill, project.skills, mistakes, {
      own: saidIn(true),
      others: saidIn(false),
    });

    const { studio } = sampler.sampling;
    const tape = studio
      .recorderFor(judge ?? (model as ModelConfig), model as ModelConfig)
      .tape(`(tune ${skill.name})`, 0);
    const rewrites = await rewritesBy(tape.model, skill, project.skills, mistakes).finally(() =>
      studio.meter.add(tape.ledger),
    );
    const longest = Math.max(MOST_CHARS, skill.description.length);
    return [...new Set([...bounded, ...rewrites])]
      .filter(
        (description) =>
          description !== '' && description !== skill.description && description.length <= longest,
      )
      .map((description) => ({
        source: bounded.includes(description) ? 'boundary sentences' : 'rewrite',
        description,
      }));
  }

  private describedAs(description: string, cases: Case[]): Project {
    const { skill, project } = this;
    const skills = project.skills.map((one) =>
      one === skill ? dressed(skill, { ...skill, description }) : one,
    );
    return { ...project, skills, cases: cases.map(offering(skills, project.skills)) };
  }

  private async tryOn(cases: Case[], description: string): Promise<Trial[]> {
    const trials = await this.sampler.hold(modelJobs(this.describedAs(description, cases).cases, [0]));
    refuseErrors(trials);
    return trials;
  }

  private async compareOn(cases: Case[], description: string): Promise<Comparison> {
    const { config, skills } = this.project;
    const project = this.describedAs(description, cases);
    const held = await holdAll(modelJobs(project.cases, [0]), this.sampler);
    refuseErrors(held.map(({ trial }) => trial));
    const changes = changesSince(
      baselineOf('the current description', 'folder', { config, skills }),
      project,
    );
    const comparison = await compare(held, changes, project, this.sampler);
    refuseErrors(comparison.errors);
    return comparison;
  }
}

/** A choice made around missing trials would not be the one that a replay makes later. */
function refuseErrors(trials: Trial[]): void {
  const error = trials.find((trial) => trial.error)?.error;
  if (error) throw new TrialError(error.message, error.nextStep);
}
