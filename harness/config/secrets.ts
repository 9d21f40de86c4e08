import { isObject } from './json.ts';

export type Environment = Record<string, string | undefined>;

/** Returns the value with every secret in its text blanked. */
export type Redact = <Value>(value: Value) => Value;

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
// Shorter values are placeholders such as "ollama" or "true", and blanking them would damage text.
const MIN_SECRET_LENGTH = 8;

export function createRedact(env: Environment, keyNames: string[]): Redact {
  const secrets = Object.entries(env)
    .filter(([name]) => keyNames.includes(name) || SECRET_NAME.test(name))
    .map(([, value]) => value?.trim() ?? '')
    .filter((value) => value.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);

  const blank = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  const walk = (value: unknown): unknown => {
    if (typeof value === 'string') return blank(value);
    if (Array.isArray(value)) return value.map(walk);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [blank(key), walk(item)]));
  };
  return <Value>(value: Value): Value => (secrets.length === 0 ? value : (walk(value) as Value));
}
