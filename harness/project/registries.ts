import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findFiles } from '../base/files/find-files.ts';
import type { Config } from '../config/config.ts';
import { LIBRARY_FILES } from '../skill/library.ts';
import { isRegistry } from '../skill/skill-file.ts';

/** The project's registry.json files: those among the skills, then the one beside the config. */
export function findRegistries({ skills, folder }: Config): string[] {
  const among = findFiles(skills, LIBRARY_FILES).map(({ path }) => path);
  return [...new Set([...among.filter(isRegistry), ...[join(folder, 'registry.json')].filter(existsSync)])];
}
