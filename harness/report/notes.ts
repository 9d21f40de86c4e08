import { counted, dollars, listed, percent } from '../base/format.ts';
import type { Estimate, Run, Unexercised } from '../record/run.ts';
import { fuzzNotes } from './fuzz-text.ts';
import { usageNotes } from './token-text.ts';

const UNEXERCISED: Record<Unexercised['skills'][number]['reason'], string> = {
  'not allowed': '"execute" does not allow it',
  'no code': 'no implementation was found',
  'no samples': 'there are no golden samples',
  offline: '--mode replay calls no endpoint',
};

/** The lines under the tables: what was not covered, and what the run spent. */
export function footnotes(run: Run): string[] {
  return [
    ...(run.stages.length > 1 ? coverageNotes(run) : []),
    ...libraryNotes(run),
    ...fuzzNotes(run),
    ...faultNotes(run),
    ...routerNotes(run),
    ...modelNotes(run),
  ].filter((note) => typeof note === 'string');
}

type Note = string | false | undefined;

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

function faultNotes({ stages, trials, skills, errored }: Run): Note[] {
  const status = stages.find(({ name }) => name === 'faults')?.status;
  const struck = new Set(trials.map(({ fault }) => fault?.skill));
  const spared = skills
    .filter(({ name, expected }) => expected > 0 && !struck.has(name))
    .map(({ name }) => name);
  return [
    status === 'nothing to run' &&
      errored === 0 &&
      'No fault was tried, as no case with a call was routed right.',
    status === 'ran' && spared.length > 0 && `No fault was tried on: ${listed(spared, 20)}`,
  ];
}

export function routerNotes({ router }: Run): Note[] {
  if (!router) return [];
  const { type, tokens, missed } = router;
  const cost = tokens?.classifier ? `, and the classifier costs ${tokens.classifier}` : '';
  return [
    tokens &&
      `The ${type} router offers about ${tokens.offered} of ${tokens.library} definition tokens${cost}: ${Math.abs(tokens.saved)} ${tokens.saved < 0 ? 'more' : 'fewer'} a request (${percent(Math.abs(tokens.saved) / Math.max(1, tokens.library))}).`,
    missed.length > 0 &&
      `It missed: ${listed(
        missed.map((miss) => `${miss.case} (${miss.skills.join(', ')})`),
        10,
      )}`,
  ];
}

function modelNotes({ trials, usage, perCase, model, judge, pruned }: Run): Note[] {
  if (!model && !judge) return [];
  const repairs = trials.flatMap((trial) => trial.repairs ?? []);
  return [
    repairs.length > 0 &&
      `Repaired ${counted(repairs.length, 'server quirk')}: ${[...new Set(repairs)].join(', ')}`,
    ...usageNotes({ usage, perCase }),
    model &&
      model.servedBy.length > 1 &&
      `The replies come from several models: ${listed(model.servedBy, 5)}`,
    pruned &&
      ('removed' in pruned
        ? `Pruned ${counted(pruned.removed, 'stale recording')}.`
        : `Nothing was pruned: ${pruned.refused}.`),
  ];
}

export function estimateText({ requests, cost }: Estimate): string {
  return `about ${counted(requests, 'request')}, ${cost === null ? 'at an unknown price' : `for about ${dollars(cost)}`}`;
}
