import type { JsonObject } from '../base/json.ts';
import { RISKS, type Skill } from './skill.ts';

/** What steers a model or a router besides the description and parameters, as a skill.yaml spells it. */
export function routingTraitsOf({
  kind,
  risk,
  strict,
  triggerKeywords,
  requires,
  guardrails,
  instructions,
}: Skill): JsonObject {
  return {
    kind,
    risk,
    strict,
    markdown: instructions && true,
    when_to_use: instructions?.whenToUse,
    'disable-model-invocation': instructions?.isHidden || undefined,
    trigger_keywords: triggerKeywords.length > 0 ? triggerKeywords : undefined,
    requires: requires.length > 0 ? requires.map((field) => field.text()) : undefined,
    fallback: guardrails.fallback,
    max_result_chars: guardrails.maxResultChars,
  };
}

/** The order of a schema's keys counts, since a model sees it. What `old` does not state, it takes from `now`. */
export function partsThatDiffer(old: Skill, now: Skill): string[] {
  const partsOf = (skill: Skill): JsonObject => ({
    name: skill.shownAs ?? skill.name,
    description: skill.description,
    parameters: skill.parameters.json,
    returns: skill.returns?.json,
    samples: skill.samples.map(({ field }) => field.value),
    group: skill.group,
    body: skill.instructions?.body,
    ...routingTraitsOf(skill),
  });
  const [theirs, ours] = [
    partsOf({ ...withDefinition(now, old), kind: old.kind ?? now.kind, risk: old.risk ?? now.risk }),
    partsOf(now),
  ];
  return Object.keys(ours).filter((part) => JSON.stringify(ours[part]) !== JSON.stringify(theirs[part]));
}

/** A skill that looks like `definition`, and has the code and limits of `owner`. It is never less guarded than that. */
export function withDefinition(owner: Skill, definition: Skill): Skill {
  if (owner === definition) return owner;
  const {
    shownAs,
    description,
    parameters,
    group,
    version,
    strict,
    triggerKeywords,
    requires,
    instructions,
  } = definition;
  const { fallback, maxResultChars } = definition.guardrails;
  return {
    ...owner,
    ...{ shownAs, description, parameters, group, version, strict, triggerKeywords, requires },
    risk: RISKS.findLast((risk) => risk === owner.risk || risk === definition.risk),
    kind: owner.kind === 'action' ? owner.kind : (definition.kind ?? owner.kind),
    returns: definition.returns ?? owner.returns,
    samples: definition.samples.length > 0 ? definition.samples : owner.samples,
    instructions: instructions && { ...instructions, body: instructions.body ?? owner.instructions?.body },
    guardrails: { ...owner.guardrails, fallback, maxResultChars },
    codeOwner: owner.codeOwner ?? owner,
  };
}
