import { InputError } from '../config/input-error.ts';
import type { Case } from '../suite/case.ts';
import { select } from '../suite/select.ts';
import { type GoldenCase, goldenCases } from './golden-stage.ts';
import type { Project } from './project.ts';
import { type Run, STAGES, type Stage } from './record.ts';

export interface ScopeOptions {
  only?: Stage[];
  grep?: string;
}

/** What `--only` and `--grep` leave of a project. */
export interface Scope {
  stages: Run['stages'];
  cases: Case[];
  golden: GoldenCase[];
  partial: boolean;
}

export function scopeOf({ config, skills, cases: allCases }: Project, { only, grep }: ScopeOptions): Scope {
  const stages = STAGES.map((name): Run['stages'][number] => {
    if (only && !only.includes(name)) return { name, status: 'left out' };
    if ((name === 'model' || name === 'faults') && !config.model) return { name, status: 'no model' };
    return { name, status: name === 'faults' && !config.faults ? 'turned off' : 'ran' };
  });
  if (
    allCases.length === 0 &&
    stages.some(({ name, status }) => name !== 'golden' && status !== 'left out')
  ) {
    throw new InputError('no cases were found', 'Put a YAML file with "cases:" in suites/, or set "suites".');
  }
  const all = [...allCases, ...goldenCases(skills)];
  const chosen = grep === undefined ? all : select(all, grep);
  return {
    stages,
    cases: chosen.filter((one): one is Case => 'turns' in one),
    golden: chosen.filter((one): one is GoldenCase => 'sample' in one),
    partial: chosen.length < all.length || stages.some(({ status }) => status === 'left out'),
  };
}
