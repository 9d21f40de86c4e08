import { listed } from '../../base/format.ts';
import type { Run, Unexercised } from '../../record/run.ts';
import type { Note, Section } from './section.ts';

const UNEXERCISED: Record<Unexercised['skills'][number]['reason'], string> = {
  'not allowed': '"execute" does not allow it',
  'no code': 'no implementation was found',
  'no samples': 'there are no golden samples',
  offline: '--mode replay calls no endpoint',
};

/** What the run did not cover. */
export const coverageSection: Section = {
  notes: (run) => [...(run.stages.length > 1 ? coverageNotes(run) : []), ...libraryNotes(run)],
};

function libraryNotes({ stages, servers = [], setup }: Run): Note[] {
  const unfit = stages.filter(({ status }) => status === 'does not apply').map(({ name }) => name);
  const kept = servers.filter(({ source }) => source === 'snapshot').map(({ name }) => name);
  const hidden =
    setup?.library.filter(({ traits }) => traits['disable-model-invocation']).map(({ name }) => name) ?? [];
  return [
    unfit.length > 0 && `Stages that do not apply to SKILL.md skills: ${unfit.join(', ')}`,
    hidden.length > 0 && `Hidden from the model, as clients hide them: ${listed(hidden, 20)}`,
    kept.length > 0 &&
      `The tools of ${listed(kept, 5)} are from a snapshot, so later changes to the server are not tested.`,
  ];
}

function coverageNotes({ skills, trials, unexercised, cases }: Run): Note[] {
  const uncovered = skills.filter((skill) => skill.cases === 0).map(({ name }) => name);
  const unproved = trials
    .filter(({ stage, notes }) => stage === 'scripted' && notes)
    .map((trial) => trial.case);
  return [
    cases.total > 0 && uncovered.length > 0 && `No case expects: ${listed(uncovered, 20)}`,
    unproved.length > 0 &&
      `Not proved, as no fitting values could be derived (add a "script"): ${listed(unproved, 10)}`,
    ...Object.entries(UNEXERCISED).map(([reason, words]) => {
      const names = (unexercised?.skills ?? [])
        .filter((skill) => skill.reason === reason)
        .map(({ name }) => name);
      return names.length > 0 && `Code not exercised, as ${words}: ${listed(names, 20)}`;
    }),
    unexercised?.allowWith && `To allow it, put this in the config: ${unexercised.allowWith}`,
  ];
}
