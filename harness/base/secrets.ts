import { mapText } from './json.ts';

export type Environment = Record<string, string | undefined>;

/** Returns the value with every secret in its text blanked. */
export type Redact = <Value>(value: Value) => Value;

export interface SecretRules {
  /** Variables that are known to hold a key. */
  keys?: string[];
  /** Variables that may hold a secret, although their names do not suggest it. */
  suspects?: string[];
  /** True for a value to leave unredacted, such as text that the user wrote and that a check must see. */
  isPublic?(value: string): boolean;
}

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASS(WORD|WD)?)(_(?!.*(FILE|PATH|DIR|URL|NAME)$)|$)/i;
const URL_PASSWORD = /^[\w+.-]+:\/\/[^:/@]*:([^@]+)@/;
// Shorter values are placeholders such as "ollama" or "true", and blanking them would damage text.
const MIN_SECRET_LENGTH = 8;
// Plain words, such as "postgres", are taken for placeholders too.
const PLAIN_WORD = /^[a-z]{1,15}$/;

/** Blanks keys, the values of variables that are named like secrets, and passwords in addresses. */
export function createRedact(
  env: Environment,
  { keys = [], suspects = [], isPublic }: SecretRules = {},
): Redact {
  const secrets = Object.entries(env).flatMap(([name, untrimmed = '']) => {
    const value = untrimmed.trim();
    const isSuspect = SECRET_NAME.test(name) || suspects.includes(name);
    const secret = keys.includes(name) || isSuspect ? value : (URL_PASSWORD.exec(value)?.[1] ?? '');
    if (secret.length < MIN_SECRET_LENGTH) return [];
    if (!keys.includes(name) && (PLAIN_WORD.test(secret) || isPublic?.(secret))) return [];
    // Errors and links often quote a request's address, in which the secret is URL-encoded.
    return [
      ...new Set([
        secret,
        new URLSearchParams({ s: secret }).toString().slice(2),
        encodeURIComponent(secret),
      ]),
    ];
  });
  secrets.sort((a, b) => b.length - a.length);

  const blank = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  return <Value>(value: Value): Value => (secrets.length === 0 ? value : mapText(value, blank));
}
