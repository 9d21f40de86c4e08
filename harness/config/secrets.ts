import { mapText } from './json.ts';

export type Environment = Record<string, string | undefined>;

/** Returns the value with every secret in its text blanked. */
export type Redact = <Value>(value: Value) => Value;

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
// Shorter values are placeholders such as "ollama" or "true", and blanking them would damage text.
const MIN_SECRET_LENGTH = 8;
// So are plain words, such as "postgres".
const PLAIN_WORD = /^[a-z]{1,15}$/;

/**
 * Blanks the values of `keyNames`, and of variables that are named like secrets.
 * The latter are spared when `isPublic`: a check on text that the user wrote must see that text.
 */
export function createRedact(
  env: Environment,
  keyNames: string[],
  isPublic = (_value: string): boolean => false,
): Redact {
  const secrets = Object.entries(env)
    .map(([name, value = '']) => ({ name, value: value.trim() }))
    .filter(({ value }) => value.length >= MIN_SECRET_LENGTH)
    .filter(
      ({ name, value }) =>
        keyNames.includes(name) || (SECRET_NAME.test(name) && !PLAIN_WORD.test(value) && !isPublic(value)),
    )
    .map(({ value }) => value)
    .sort((a, b) => b.length - a.length);

  const blank = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  return <Value>(value: Value): Value => (secrets.length === 0 ? value : mapText(value, blank));
}
