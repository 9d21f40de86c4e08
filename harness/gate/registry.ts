import { readFileSync } from 'node:fs';
import { relativePath } from '../base/files/find-files.ts';
import { listed } from '../base/format.ts';
import { InputError } from '../base/input-error.ts';
import { findRegistries } from '../project/registries.ts';
import { RegistryFile } from '../project/registry-file.ts';
import type { Skill } from '../skill/skill.ts';
import type { Gate } from './gate.ts';

/** Another program's registry.json has none of these keys. */
const SKILL_KEY = /"(generated_from|parameters|input_schema|inputSchema)"\s*:/;

/** An agent that loads a stale registry is not the one that was tested. A current one is no evidence, so it never passes. */
export const registryGate: Gate = {
  name: 'registry',
  // Every run has this stage, and the commands of single stages do not.
  needs: ['scripted'],
  decide({ config, library }) {
    const paths = findRegistries(config);
    return paths.flatMap((path) => {
      const fault = faultOf(path, library, paths.length === 1);
      return fault ? { status: 'fail', reason: `${relativePath(config.folder, path)} ${fault}` } : [];
    });
  },
  advice: () => [{ text: 'Bring the registry up to date, with "skillgauge registry"' }],
};

/** One of several registries, like one of admitted skills, need not list every skill. */
function faultOf(path: string, library: Skill[], isTheOnlyOne: boolean): string | undefined {
  let file: RegistryFile;
  try {
    file = new RegistryFile(path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return SKILL_KEY.test(readFileSync(path, 'utf8')) ? `cannot be read: ${error.message}` : undefined;
  }
  const { defined, own } = file.skillsToList(library);
  // A tool list that copies nothing is a source of skills, and was tested as it is.
  if (own.length === file.entries.size) return undefined;
  const { added, removed } = file.changesTo([...defined, ...own].map((skill) => ({ skill })));
  const changes = Object.entries({
    added: isTheOnlyOne && !file.isAdmitted ? added : [],
    changed: defined.filter((skill) => file.misstates(skill)).map(({ name }) => name),
    removed,
  }).flatMap(([kind, names]) => (names.length > 0 ? `${kind}: ${listed(names, 3)}` : []));
  return changes.length > 0
    ? `is stale (${changes.join('; ')}), and "skillgauge registry" updates it`
    : undefined;
}
