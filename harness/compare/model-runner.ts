import { ORDER, SETTINGS } from '../record/comparison.ts';
import type { Trial } from '../record/run.ts';
import { withDefinition } from '../skill/definition.ts';
import { byName, type Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import type { TrialJob, TrialRunner } from '../trial/runner.ts';
import type { Changes } from './changes.ts';
import type { TrialSubject } from './flip.ts';
import type { ComparisonRunner, SampleRequest } from './runner.ts';

/** An agent, and the skills whose code it may run. */
export interface Side {
  sampler: TrialRunner;
  owners: Skill[];
}

/** Holds real trials on either side, or anywhere between them. */
export class ModelComparisonRunner implements ComparisonRunner {
  readonly edits: string[];
  readonly jobs = new Map<TrialSubject, TrialJob>();
  readonly errors: Trial[] = [];
  readonly keys = new Set<string>();

  constructor(
    private readonly changes: Changes,
    private readonly baseline: Side,
    private readonly current: Side,
  ) {
    this.edits = changes.edits;
  }

  before(requests: SampleRequest[]): Promise<Trial[]> {
    return this.sample(requests, this.baseline, this.changes.baseline.skills);
  }

  after(requests: SampleRequest[], undone: string[] = []): Promise<Trial[]> {
    return this.sample(
      requests,
      undone.includes(SETTINGS) ? this.baseline : this.current,
      this.undo(new Set(undone)),
    );
  }

  private undo(undone: Set<string>): Skill[] {
    const sides = [this.current.owners, this.changes.baseline.skills] as const;
    const [now, old] = [byName(sides[0]), byName(sides[1])];
    const [leading, other] = undone.has(ORDER) ? [sides[1], sides[0]] : sides;
    const names = leading.map(({ name }) => name);
    // A skill that only the other side has goes back to about where it stood.
    const listed = new Set(names);
    for (const [at, { name }] of other.entries()) if (!listed.has(name)) names.splice(at, 0, name);
    return names.flatMap((name) => (undone.has(name) ? old : now).get(name) ?? []);
  }

  private async sample(
    requests: SampleRequest[],
    { sampler, owners }: Side,
    definitions: Skill[],
  ): Promise<Trial[]> {
    const ownerOf = byName(owners);
    const skills = definitions.map((one) => withDefinition(ownerOf.get(one.name) ?? one, one));
    const offer = offering(skills, this.current.owners);
    const trials = await sampler.run(
      requests.map(({ subject, sample }) => {
        const job = this.jobs.get(subject) as TrialJob;
        return { ...job, sample, testCase: offer(job.testCase) };
      }),
    );
    for (const trial of trials) {
      if (trial.status === 'error') this.errors.push(trial);
      for (const key of trial.recordings ?? []) this.keys.add(key);
    }
    return trials;
  }
}

/** Gives cases these skills in place of the `library` that they were read with. */
export function offering(skills: Skill[], library: Skill[]): (testCase: Case) => Case {
  const [replacements, replaced] = [byName(skills), new Set(library)];
  return (testCase) => ({
    ...testCase,
    skills:
      testCase.skills === library
        ? skills
        : testCase.skills.flatMap((skill) =>
            replaced.has(skill) ? (replacements.get(skill.name) ?? []) : skill,
          ),
  });
}
