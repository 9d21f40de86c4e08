import { counted } from '../../base/format.ts';
import { TrialError } from '../../base/trial-error.ts';
import { baselineOf } from '../../compare/baseline/baseline.ts';
import { changesSince, groupsOf } from '../../compare/changes.ts';
import { compare } from '../../compare/compare.ts';
import { offering } from '../../compare/model-runner.ts';
import { DEFAULT_REGRESSION_CASES } from '../../config/gates-config.ts';
import type { ModelConfig } from '../../config/model-config.ts';
import type { Project } from '../../project/project.ts';
import { type Comparison, confirmedFlips, hasRegression } from '../../record/comparison.ts';
import type { Trial } from '../../record/run.ts';
import { holdAll } from '../../run/sample-model.ts';
import { withDefinition } from '../../skill/definition.ts';
import type { Skill } from '../../skill/skill.ts';
import type { Case } from '../../suite/case.ts';
import { modelJobs, type TrialRunner } from '../../trial/runner.ts';
import { withBoundaries } from './boundaries.ts';
import { type Mistake, mistakesOf } from './mistakes.ts';
import { rewritesBy } from './rewrites.ts';
import type { Split } from './split.ts';
import { type Candidate, gainOf, type Tuning } from './tuning.ts';

const FINALISTS = 3;
/** Some APIs refuse a longer description. */
const MOST_CHARS = 1024;

/** Fills in `tuning` as it goes, so that an outage still leaves something to report. */
export class Search {
  constructor(
    private readonly skill: Skill,
    private readonly project: Project,
    private readonly sampler: TrialRunner,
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
      .forTrial(`(tune ${skill.name})`, 0);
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
      one === skill ? withDefinition(skill, { ...skill, description }) : one,
    );
    return { ...project, skills, cases: cases.map(offering(skills, project.skills)) };
  }

  private async tryOn(cases: Case[], description: string): Promise<Trial[]> {
    const trials = await this.sampler.run(modelJobs(this.describedAs(description, cases).cases, [0]));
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
