// A double rounds whole numbers over 2^53, such as ids. Lists and mappings hold the double, which is all that ajv and
// JSON can take, and the digits are kept here. A number that has been taken out of one is a bigint.

const DIGITS = new WeakMap<object, Map<string, bigint>>();

/** A bigint for a whole number that would print with other digits than it was written with, and otherwise `value`. */
export function exactNumber(value: number, written: string): number | bigint {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(value)) return value;
  const [, sign, digits] = /^([-+]?)(\d+|0x[\da-f]+)(?:\.0*)?$/i.exec(written.replaceAll('_', '')) ?? [];
  if (digits === undefined) return value;
  const whole = BigInt(digits);
  const printed = Math.abs(value)
    .toExponential()
    .replace(/\.|e.*/g, '');
  if (String(whole).replace(/0+$/, '') === printed) return value;
  return sign === '-' ? -whole : whole;
}

export function rounded(value: unknown): unknown {
  return typeof value === 'bigint' ? Number(value) : value;
}

/** `value` is what `holder` has under `key`. */
export function exactly(value: unknown, holder: unknown, key: string | number): unknown {
  if (typeof value !== 'number' || Number.isSafeInteger(value)) return value;
  const whole = DIGITS.get(holder as object)?.get(String(key));
  return whole !== undefined && Number(whole) === value ? whole : value;
}

export function exactEntries(holder: object): [string, unknown][] {
  return Object.entries(holder).map(([key, value]) => [key, exactly(value, holder, key)]);
}

export function exactItems(holder: object): unknown[] {
  return exactEntries(holder).map(([, value]) => value);
}

export function keepDigits(holder: object, key: string | number, value: number | bigint): void {
  const digits = DIGITS.get(holder) ?? new Map<string, bigint>();
  if (typeof value === 'bigint') DIGITS.set(holder, digits.set(String(key), value));
  else digits.delete(String(key));
}

/** Turns the bigints of a new list or mapping into doubles, and keeps their digits. */
export function holdingDigits<Holder extends object>(holder: Holder): Holder {
  for (const key in holder) {
    const value = holder[key];
    if (typeof value !== 'bigint') continue;
    keepDigits(holder, key, value);
    (holder as Record<string, unknown>)[key] = Number(value);
  }
  return holder;
}
