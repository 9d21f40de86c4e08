import type { ErrorObject } from 'ajv';
import { formatPath, type Path, show } from '../base/json.ts';

/** One way in which a value differs from a schema or a matcher. */
export interface Problem {
  path: Path;
  message: string;
}

export function formatProblems(problems: Problem[]): string {
  const shown = problems.slice(0, 5).map(({ path, message }) => `${formatPath(path)} ${message}`.trim());
  return shown.join('; ') + (problems.length > shown.length ? `; and ${problems.length - 5} more` : '');
}

/** The problems of a value that lies at `path` in a larger one. */
export function problemsUnder(path: Path, problems: Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));
}

export function pointerOf(path: Path): string {
  const escapeStep = (step: string): string => step.replaceAll('~', '~0').replaceAll('/', '~1');
  return path.map((step) => `/${encodeURIComponent(escapeStep(String(step)))}`).join('');
}

export function pathOf(pointer: string): Path {
  return pointer
    .split('/')
    .slice(1)
    .map((step) =>
      /^(0|[1-9]\d*)$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
    );
}

export function describeErrors(errors: ErrorObject[]): Problem[] {
  return errors.map(({ keyword, instancePath, params, message, data }) => {
    const path = pathOf(instancePath);
    switch (keyword) {
      case 'required':
        return { path: [...path, params.missingProperty], message: 'is required' };
      case 'additionalProperties':
        return { path: [...path, params.additionalProperty], message: 'is not allowed' };
      case 'enum':
        return { path, message: `must be one of ${show(params.allowedValues)}, not ${show(data)}` };
      case 'const':
        return { path, message: `must be ${show(params.allowedValue)}, not ${show(data)}` };
      default:
        return { path, message: `${message}, not ${show(data)}` };
    }
  });
}
