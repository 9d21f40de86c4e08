import { mapText } from '../base/json.ts';
import { createRedact, type Environment, type Redact } from '../base/secrets.ts';
import { TrialError } from '../base/trial-error.ts';

const VARIABLE = /\$\{(\w+)\}/g;

/** An HTTP skill's endpoint, or an MCP server's address or command. */
interface Target {
  url?: string;
  headers?: Record<string, string>;
  env?: Record<string, string>;
}

/** Fills in `${NAME}`. `redact` blanks what went into headers, the query and the environment, which may hold keys. */
export function withVariables<Code extends Target>(
  code: Code,
  env: Environment,
  mocked: boolean,
): { code: Code; redact: Redact } {
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_match, name: string, offset: number) => {
      // A mocked call needs no key, and its address only has to be well formed.
      if (mocked) return offset === 0 ? 'http://localhost' : '1';
      const value = env[name];
      if (!value)
        throw new TrialError(`${name} is not set, and a skill needs it`, 'Set it, or mock the skill.');
      return text === code.url && text.slice(0, offset).includes('?') ? encodeURIComponent(value) : value;
    });
  const mayHoldKeys = JSON.stringify([code.headers, code.url?.split('?')[1], code.env]);
  const suspects = Array.from(mayHoldKeys.matchAll(VARIABLE), ([, name]) => name ?? '');
  const filled = mapText(code, fill);
  // A key may also be written out in the config.
  const written = Object.entries({ ...filled.env, ...filled.headers }).map(([name, value]) => [
    `written ${name.replace(/^authorization$/i, 'TOKEN')}`,
    value.replace(/^(?:Bearer|Basic) /i, ''),
  ]);
  return { code: filled, redact: createRedact({ ...env, ...Object.fromEntries(written) }, { suspects }) };
}
