import { digest } from '../../base/digest.ts';
import { canonicalJson, mapText } from '../../base/json.ts';
import type { Project } from '../../project/project.ts';
import { callsInTurns, type Setup, type Trial } from '../../record/run.ts';
import { routingTraitsOf } from '../../skill/definition.ts';
import type { Case } from '../../suite/case.ts';
import { caseIdOf } from '../../suite/read-case.ts';
import type { SuiteEntries } from '../../suite/suites.ts';
import type { Call } from '../../trace/trace.ts';
import { savedSettings } from './settings.ts';

/** These keys do not change what a model is asked, or what counts as right. */
const LABELS = ['id', 'description', 'tags', 'critical', 'script', 'caught'];

/** With `oldNames`, the hash that the case had before those skills were renamed. */
export function caseDigest(
  { field, ignored }: Pick<Case, 'field' | 'ignored'>,
  oldNames?: Map<string, string>,
): string {
  const content = [field.filter((key) => !LABELS.includes(key)).value, ignored];
  const asItWas = oldNames?.size ? mapText(content, (text) => oldNames.get(text) ?? text) : content;
  return digest(canonicalJson(asItWas)).slice(0, 12);
}

/** Undefined when there is no suite. */
export function digestsOf(suites: SuiteEntries[]): Map<string, string> | undefined {
  const digests = suites.flatMap((suite) => {
    const ignored = suite.ignored.map((name) => name.text());
    return suite.entries.map((field) => [caseIdOf(field), caseDigest({ field, ignored })] as const);
  });
  return digests.length > 0 ? new Map(digests) : undefined;
}

/** The skills whose results a trial's model was shown, from any source or `only` from one. */
export function skillsWithShownResults({ turns, endedEarly }: Trial, only?: Call['source']): string[] {
  const calls = callsInTurns(turns);
  const lastReply = Math.max(...calls.map(({ reply }) => reply));
  const shown = calls.filter(({ source, reply }) => source && !(endedEarly && reply === lastReply));
  return shown.filter(({ source }) => !only || source === only).map(({ skill }) => skill);
}

export function setupOf(project: Project, trials: Trial[]): Setup {
  const { skills, cases } = project;
  const hasBodies = skills.some(({ instructions }) => instructions);
  const shown = new Set(hasBodies ? trials.flatMap((trial) => skillsWithShownResults(trial)) : []);
  return {
    ...savedSettings(project),
    library: skills.map((skill) => ({
      name: skill.name,
      traits: routingTraitsOf(skill),
      body: shown.has(skill.name) ? skill.instructions?.body : undefined,
    })),
    cases: Object.fromEntries(cases.map((testCase) => [testCase.id, caseDigest(testCase)])),
  };
}
