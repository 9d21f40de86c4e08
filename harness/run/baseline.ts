import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Config, loadConfig } from '../config/config.ts';
import type { Field } from '../config/field.ts';
import { InputError } from '../config/input-error.ts';
import { readDocuments } from '../config/read-file.ts';
import { loadLibrary } from '../skill/library.ts';
import { readParameters } from '../skill/parameters.ts';
import type { Skill } from '../skill/skill.ts';
import { RUN_FILE, refuseOtherFormat } from './save.ts';

export type Definition = Pick<Skill, 'version' | 'parameters'>;

/** The skills of a folder, a saved run, a config file or a git ref. Nothing else is taken from any of them. */
export function loadBaseline(baseline: Field, config: Config): Map<string, Definition> {
  const byName = (skills: Skill[]): Map<string, Definition> =>
    new Map(skills.map((skill) => [skill.name, skill]));
  const path = resolve(config.folder, baseline.text());
  if (path === join(config.reports, RUN_FILE))
    baseline.fail('every run replaces this file', 'Copy it to reports/baseline.json, and name that.');
  if (!existsSync(path)) return byName(skillsAtRef(baseline, config));
  if (statSync(path).isDirectory())
    return byName(loadLibrary([{ pattern: path, folder: path, field: baseline }]).skills);
  const [document] = readDocuments(path);
  if (!document?.has('trials')) return byName(loadLibrary(loadConfig(config.folder, path).skills).skills);
  return new Map(
    refuseOtherFormat(document)
      .at('skills')
      .list()
      .map((skill) => {
        const parameters =
          skill.at('parameters').given ?? skill.fail('this saved run holds no parameters', 'Save a new run.');
        return [
          skill.at('name').text(),
          { version: skill.at('version').given?.text(), parameters: readParameters(parameters) },
        ];
      }),
  );
}

/** Checks the definitions out through an index of its own, so that neither the working tree nor git's index changes. */
function skillsAtRef(baseline: Field, { folder, skills }: Config): Skill[] {
  const scratch = mkdtempSync(join(tmpdir(), 'skillgauge-'));
  const env = { ...process.env, GIT_INDEX_FILE: join(scratch, 'index') };
  const git = (args: string[], input?: string): string =>
    execFileSync('git', args, {
      cwd: folder,
      env,
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    });
  try {
    let home: string;
    try {
      git([
        'read-tree',
        git(['rev-parse', '--verify', '--end-of-options', `${baseline.text()}^{tree}`]).trim(),
      ]);
      home = join(scratch, 'tree', git(['rev-parse', '--show-prefix']).trim());
      const definitions = git([
        'ls-files',
        '-z',
        '--',
        ...['yaml', 'yml', 'json'].map((type) => `:(top,icase)*.${type}`),
      ]);
      git(['checkout-index', `--prefix=${join(scratch, 'tree')}/`, '-z', '--stdin'], definitions);
    } catch {
      baseline.fail(
        `"${baseline.text()}" is no file, folder or git ref here`,
        'Correct it. In CI, fetch that ref first.',
      );
    }
    // A folder that the baseline did not have yet holds no skills.
    return loadLibrary(skills.map(({ pattern }) => ({ pattern, folder: home }))).skills;
  } catch (error) {
    if (!(error instanceof InputError) || !error.place?.file.startsWith(scratch)) throw error;
    const file = `${baseline.text()}:${error.place.file.slice(join(scratch, 'tree').length + 1)}`;
    throw new InputError(error.message, error.nextStep, { ...error.place, file });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
