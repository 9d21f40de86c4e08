import { rounded } from '../big-numbers.ts';
import { formatPlace, InputError, type Place, suggest } from '../input-error.ts';
import { exactAt, isObject, type JsonObject, own, type Path, show, withKeys } from '../json.ts';

/** Finds a value in its file. It is used only for messages, so it may be slow on first use. */
export interface Origin {
  file: string;
  lineOf(path: Path): number | undefined;
  /** A scalar as it was typed: `1.10` rather than 1.1. */
  spellingOf?(path: Path): string | undefined;
}

/** A value from a user's file that knows its place, with readers that report errors at that place. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly origin: Origin,
    readonly path: Path = [],
    /** The value, or a bigint if it is a whole number that a double has rounded. */
    readonly exact: unknown = value,
  ) {}

  /** Wraps a value that was not read from a file, and so has no line. */
  static of(value: unknown, file = 'skillgauge'): Field {
    return new Field(value, { file, lineOf: () => undefined });
  }

  get place(): Place {
    return { file: this.origin.file, line: this.origin.lineOf(this.path) };
  }

  /** YAML reads a key with nothing after it as null, so null counts as left out. */
  get given(): this | undefined {
    return this.value === undefined || this.value === null ? undefined : this;
  }

  get label(): string {
    const key = this.path.findLast((step) => typeof step === 'string');
    if (key === undefined) return this.path.length === 0 ? 'the file' : 'this entry';
    return typeof this.path.at(-1) === 'number' ? `each entry of "${key}"` : `"${key}"`;
  }

  at(...steps: Path): Field {
    const exact = steps.reduce(exactAt, this.exact);
    return new Field(rounded(exact), this.origin, [...this.path, ...steps], exact);
  }

  has(key: string): boolean {
    return own(this.value, key) !== undefined;
  }

  fail(cause: string, nextStep: string): never {
    throw new InputError(cause, nextStep, this.place);
  }

  mustBe(kind: string, nextStep = `Write ${kind} there.`): never {
    if (!this.given) this.fail(`${this.label} is missing or empty`, nextStep);
    this.fail(`${this.label} must be ${kind}, not ${show(this.value, 60)}`, nextStep);
  }

  text(): string {
    if (typeof this.value === 'number' || typeof this.value === 'boolean') {
      return this.origin.spellingOf?.(this.path) ?? String(this.exact);
    }
    if (typeof this.value === 'string' && this.value.trim() !== '') return this.value;
    this.mustBe('text', this.given ? 'Write text there; quote it if it holds ": " or brackets.' : undefined);
  }

  number(min: number, max = Number.POSITIVE_INFINITY): number {
    const value =
      typeof this.value === 'string' && /^\d+(\.\d+)?$/.test(this.value) ? Number(this.value) : this.value;
    if (typeof value === 'number' && Number.isFinite(value) && value >= min && value <= max) return value;
    this.mustBe(Number.isFinite(max) ? `a number from ${min} to ${max}` : `a number of at least ${min}`);
  }

  integer(min: number, max?: number): number {
    const value = this.number(min, max);
    return Number.isInteger(value) ? value : this.mustBe('a whole number');
  }

  flag(): boolean {
    const word = typeof this.value === 'object' ? '' : String(this.value).toLowerCase();
    if (['true', 'yes', 'on'].includes(word)) return true;
    if (['false', 'no', 'off'].includes(word)) return false;
    this.mustBe('true or false');
  }

  choice<Choice extends string>(choices: readonly Choice[]): Choice {
    const word = this.text().trim().toLowerCase();
    return (
      choices.find((choice) => choice === word) ??
      this.fail(`${this.label} cannot be ${show(this.value)}`, suggest(word, choices))
    );
  }

  list(): Field[] {
    if (!Array.isArray(this.value)) this.mustBe('a list');
    return this.value.map((_item, index) => this.at(index));
  }

  /** A list, where a lone value stands for a list of one, and nothing for an empty one. */
  oneOrMany(): Field[] {
    if (!this.given) return [];
    return Array.isArray(this.value) ? this.list() : [this];
  }

  object(): JsonObject {
    return isObject(this.value) ? this.value : this.mustBe('a mapping of keys to values');
  }

  entries(): [string, Field][] {
    return Object.keys(this.object()).map((key) => [key, this.at(key)]);
  }

  /** This mapping, in the same place, with only the keys that `keeps` accepts. */
  filter(keeps: (key: string) => boolean): Field {
    if (!isObject(this.value)) return this;
    return this.holding(withKeys(this.value, keeps));
  }

  /** Another value, whose faults are reported at this place. */
  holding(value: unknown): Field {
    return new Field(value, this.origin, this.path);
  }

  /** Refuses other keys: a misspelt check that is silently skipped would let a bad run pass. */
  only(keys: readonly string[]): this {
    for (const key of Object.keys(this.object())) {
      if (!keys.includes(key)) this.at(key).fail(`unknown key "${key}"`, suggest(key, keys));
    }
    return this;
  }

  /** Reads a feature that is on unless it is `false`, and that may be given as a mapping of settings. */
  switchedOn(keys: readonly string[]): boolean {
    return typeof this.value === 'object' ? Boolean(this.section(keys)) : (this.given?.flag() ?? true);
  }

  /** Like `only`, for a mapping that may be left out. */
  section(keys: readonly string[]): this {
    return this.given ? this.only(keys) : this;
  }
}

/** Fails at the second of two equal names. */
export function refuseDuplicates(
  what: string,
  names: [name: string, field: Field][],
  nextStep = 'Rename or remove one of them.',
): void {
  const seen = new Map<string, Field>();
  for (const [name, field] of names) {
    const first = seen.get(name);
    if (first)
      field.fail(`duplicate ${what} "${name}", first given at ${formatPlace(first.place)}`, nextStep);
    seen.set(name, field);
  }
}
