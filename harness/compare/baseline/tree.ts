import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Field } from '../../base/files/field.ts';
import { isWithin, type PathPattern, rootOf } from '../../base/files/find-files.ts';
import { readDocuments, readText } from '../../base/files/read-file.ts';
import { InputError } from '../../base/input-error.ts';
import { type Config, DEFAULT_RECORDINGS, readSources } from '../../config/config.ts';
import { readServers } from '../../config/mcp-config.ts';
import type { Project } from '../../project/project.ts';
import { readSnapshot } from '../../project/servers.ts';
import { loadLibrary } from '../../skill/library.ts';
import { findSuites } from '../../suite/suites.ts';
import type { BaselineContent } from './baseline.ts';
import { recodedSkills } from './code.ts';
import type { Tree } from './git.ts';
import { borrowedSettings, readSettings } from './settings.ts';
import { digestsOf } from './setup.ts';

/** Reads a copy of the whole project. Its config is read for paths and settings only. */
export function readTree(tree: Tree, project: Project): BaselineContent {
  const { home, fetch } = tree;
  const { config, model } = project;
  const candidates = [basename(config.file ?? 'skillgauge.yaml'), 'skillgauge.yaml', 'skillgauge.yml'].map(
    (name) => join(home, name),
  );
  fetch(candidates);
  const [own] = candidates.filter(existsSync).slice(0, 1).flatMap(readDocuments);
  const [skills, suites] = [sourcesIn(tree, own, config, 'skills'), sourcesIn(tree, own, config, 'suites')];
  const recordings = resolve(home, own?.at('recordings').given?.text() ?? DEFAULT_RECORDINGS);
  const servers = own ? readServers(own.at('skills'), home, recordings) : [];
  fetch([...[...skills, ...suites].map(rootOf), ...servers.map(({ snapshot }) => snapshot)]);
  // A definition's code and tests lie beside it.
  const files = skills.map(rootOf).filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  fetch(files.map(dirname));

  const served = servers.flatMap((server) =>
    readSnapshot(server, 'Commit the recordings folder, or compare with a saved run.'),
  );
  const library = loadLibrary(skills, served);
  const settings = own ? readSettings(own, project) : { config, model };
  const cases = digestsOf(findSuites(suites, library));
  const borrowed = own ? borrowedSettings(own, config) : [];
  if (hasOtherAgent(tree, config)) borrowed.push('agent.module');
  return {
    ...settings,
    skills: library.skills,
    cases,
    unseen: { settings: borrowed, code: recodedSkills(library.skills, skills, project) },
  };
}

/** A path need not match anything, since the baseline may be older than the folder that it names. */
function sourcesIn(
  { root, home }: Tree,
  own: Field | undefined,
  config: Config,
  key: 'skills' | 'suites',
): PathPattern[] {
  return (own ? readSources(own, key, home) : config[key]).map(({ pattern, field }): PathPattern => {
    const source = { pattern, folder: home };
    if (isWithin(rootOf(source), root) && !isAbsolute(pattern)) return source;
    // Both sides would read today's files, and so always agree.
    const nextStep = 'Use a relative path inside the repository, or compare with a saved run.';
    throw new InputError(`"${pattern}" lies outside the baseline`, nextStep, field?.place);
  });
}

function hasOtherAgent({ home, fetch }: Tree, { agent: { module }, folder }: Config): boolean {
  if (!module) return false;
  const old = join(home, relative(folder, module.file));
  fetch([old]);
  return existsSync(old) && readText(old) !== readText(module.file);
}
