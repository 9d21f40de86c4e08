import { ORDER, SETTINGS } from '../record/comparison.ts';
import type { Trial } from '../record/run.ts';
import { withDefinition } from '../skill/definition.ts';
import { byName, type Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import { type FinishedJob, type TrialJob, type TrialRunner, trialsIn } from '../trial/runner.ts';
import type { Changes } from './changes.ts';
import type { TrialSubject } from './flip.ts';
import type { ComparisonRunner, SampleRequest } from './runner.ts';

/** An agent, and the skills whose code it may run. */
interface Side {
  runner: TrialRunner;
  owners: Skill[];
}

/** Runs real trials on the baseline, on the current side, or on the current side with some edits undone. */
export class ModelComparisonRunner implements ComparisonRunner {
  readonly edits: string[];
  readonly jobs = new Map<TrialSubject, TrialJob>();
  readonly finished: FinishedJob[] = [];

  constructor(
    private readonly changes: Changes,
    private readonly sides: Record<'baseline' | 'current', Side>,
  ) {
    this.edits = changes.edits;
  }

  before(requests: SampleRequest[]): Promise<Trial[]> {
    return this.sample(requests, this.sides.baseline, this.changes.baseline.skills);
  }

  after(requests: SampleRequest[], undone: string[] = []): Promise<Trial[]> {
    const side = undone.includes(SETTINGS) ? this.sides.baseline : this.sides.current;
    return this.sample(requests, side, this.undo(new Set(undone)));
  }

  finishedOn(side: 'baseline' | 'current'): FinishedJob[] {
    return this.finished.filter(({ runner }) => runner === this.sides[side].runner);
  }

  private undo(undone: Set<string>): Skill[] {
    const sides = [this.sides.current.owners, this.changes.baseline.skills] as const;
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
    { runner, owners }: Side,
    definitions: Skill[],
  ): Promise<Trial[]> {
    const ownerOf = byName(owners);
    const skills = definitions.map((one) => withDefinition(ownerOf.get(one.name) ?? one, one));
    const offer = withLibrary(skills, this.sides.current.owners);
    const finished = await runner.run(
      requests.map(({ subject, sample }) => {
        const job = this.jobs.get(subject) as TrialJob;
        return { ...job, sample, testCase: offer(job.testCase) };
      }),
    );
    for (const job of finished) this.finished.push(job);
    return trialsIn(finished);
  }
}

/** Gives cases these skills in place of the `library` that they were read with. */
export function withLibrary(skills: Skill[], library: Skill[]): (testCase: Case) => Case {
  const [replacements, replaced] = [byName(skills), new Set(library)];
  const replace = (skill: Skill): Skill | [] =>
    replaced.has(skill) ? (replacements.get(skill.name) ?? []) : skill;
  return (testCase) => ({
    ...testCase,
    skills: testCase.skills === library ? skills : testCase.skills.flatMap(replace),
  });
}
