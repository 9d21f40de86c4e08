import { mapText } from '../../config/json.ts';
import { createRedact, type Environment, type Redact } from '../../config/secrets.ts';
import { TrialError } from '../../model/model.ts';
import type { HttpCode } from '../../skill/implementation.ts';

const VARIABLE = /\$\{(\w+)\}/g;

/** Fills in `${NAME}`. `redact` blanks what went into headers and the query, where keys travel. */
export function withVariables(
  code: HttpCode,
  env: Environment,
  mocked: boolean,
): { code: HttpCode; redact: Redact } {
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_match, name: string, offset: number) => {
      // A mocked call needs no key, and its address only has to be well formed.
      if (mocked) return offset === 0 ? 'http://localhost' : '1';
      const value = env[name];
      if (!value)
        throw new TrialError(`${name} is not set, and an HTTP skill needs it`, 'Set it, or mock the skill.');
      return text === code.url && text.slice(0, offset).includes('?') ? encodeURIComponent(value) : value;
    });
  const carriers = JSON.stringify([code.headers, code.url.split('?')[1]]);
  const suspects = Array.from(carriers.matchAll(VARIABLE), ([, name]) => name ?? '');
  return { code: mapText(code, fill), redact: createRedact(env, { suspects }) };
}
