import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Field } from '../config/field.ts';
import { suggest } from '../config/input-error.ts';
import { RISKS, type Skill } from './skill.ts';

export interface CodeReference {
  file: string;
  name: string;
}

const EXTENSIONS = ['ts', 'js', 'mjs'];
const SOURCE_FILE = /\.([cm]?[jt]s|py)$/;

/** The skills whose real code `execute` allows, by risk level, group or name. */
export function allowedSkills(execute: Field[], skills: Skill[]): Set<Skill> {
  const labelsOf = ({ risk, group, name }: Skill): string[] => [
    name,
    ...(risk ? [risk] : []),
    ...groupLabel(group),
  ];
  const known = [...new Set([...RISKS, ...skills.flatMap(labelsOf)])];
  const words = execute.map((field) => {
    const word = field.text();
    if (!known.includes(word)) field.fail(`"${word}" is no risk level, group or skill`, suggest(word, known));
    return word;
  });
  return new Set(skills.filter((skill) => labelsOf(skill).some((label) => words.includes(label))));
}

// `execute: [read]` must not switch on every skill in a folder that happens to be named "read".
function groupLabel(group: string): string[] {
  return (RISKS as readonly string[]).includes(group) ? [] : [group];
}

/** Undefined when the skill names no code and has no implementation file beside it. */
export function findCode(skill: Skill): CodeReference | undefined {
  const field = skill.field.at('execute');
  const folder = dirname(skill.field.origin.file);
  const text = field.given?.text().trim() ?? skill.name;
  const [, path, name] = /^(.+\.(?:[cm]?[jt]s|py))(?::(.+))?$/.exec(field.given ? text : '') ?? [];
  const candidates = path ? [path] : EXTENSIONS.map((extension) => `implementation.${extension}`);
  const file = candidates.map((candidate) => resolve(folder, candidate)).find(existsSync);
  if (file) return { file, name: path ? (name ?? skill.name) : text };
  if (!field.given) return undefined;
  return field.fail(`there is no ${candidates.join(' or ')} beside this file`, 'Write it as FILE:FUNCTION.');
}

/** Changes when any source file in the code's folder does, so that recorded results go stale with it. */
export function fingerprintOf(file: string): string {
  const folder = dirname(file);
  const hash = createHash('sha256');
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
    a.name < b.name ? -1 : 1,
  )) {
    if (entry.isDirectory() || !SOURCE_FILE.test(entry.name)) continue;
    hash.update(readFileSync(join(folder, entry.name), 'utf8').replaceAll('\r\n', '\n'));
  }
  return hash.digest('hex');
}
