import { descend, parseJson } from '../../config/json.ts';
import { conversionsOf, isMeasure, type Pool, worksOut } from './arithmetic.ts';
import { fold } from './language.ts';
import { type Figure, type Value, valuesIn } from './values.ts';

const MAX_STATED = 16;
const RICH = 48;

/** The figures and names that some sources have really supplied, and what follows from them. */
export class Support {
  private readonly text: string;
  private readonly pool: Pool;

  constructor(
    sources: unknown[],
    /** Today's date is known, so any other date can be worked out. */
    private readonly hasCalendar = false,
  ) {
    const parsed = sources.map((source) =>
      typeof source === 'string' ? (parseJson(source) ?? source) : source,
    );
    const parts = [...descend(parsed)].flatMap(([path, value]) => [
      typeof path.at(-1) === 'string' ? path.at(-1) : '',
      typeof value === 'object' ? '' : value,
    ]);
    const text = fold(parts.join(' | '));
    // A comma between digits may part thousands or cells, so both readings are kept.
    this.text = /\d,\d{3}/.test(text) ? `${text} ${text.replaceAll(',', ', ')}` : text;
    const values = valuesIn(this.text);
    this.pool = {
      amounts: [...new Set(values.flatMap((value) => (value.kind === 'number' ? value.amount : [])))].sort(
        (a, b) => a - b,
      ),
      times: [...new Set(values.flatMap((value) => (value.kind === 'time' ? value.minutes : [])))],
      totals: parsed.flatMap(totalsIn),
      stated: [],
      inCents: /cents|_fen|minor/.test(text),
      inPairs: /\b(?:two|twice|double|half|couple|pair)\b|[两双俩半]/.test(text),
    };
  }

  /** With so many figures at hand, one that cannot be traced may still have been worked out from them. */
  get isRich(): boolean {
    return this.pool.amounts.length > RICH;
  }

  /** Whether the value stands in a source, rounded or reformatted at most. */
  repeats(value: Value): boolean {
    if (value.kind === 'name') return this.hasName(value.text);
    if (value.kind === 'time') {
      const hour = value.minutes / 60;
      return (
        this.pool.times.includes(value.minutes) ||
        (Number.isInteger(hour) && [hour, hour + 12].some((one) => this.hasAmount(one, 0)))
      );
    }
    if (this.hasAmount(value.amount, value.slack)) return true;
    // The 8 of a date or a clock time is no temperature or price.
    if (isMeasure(value) || !Number.isSafeInteger(value.amount)) return false;
    return (
      this.hasDigits(String(value.amount)) ||
      (value.amount <= 24 && this.pool.times.includes((value.amount % 12) * 60))
    );
  }

  /** Whether it is repeated or worked out. Figures that pass can be used to work out later ones. */
  backs(value: Value): boolean {
    if (value.kind === 'name') return this.repeats(value);
    if (value.kind === 'time') return this.repeats(value) || this.shiftsTo(value.minutes);
    if (value.kind === 'date') return this.hasCalendar || this.repeats(value);
    if (!this.repeats(value) && !this.derives(value)) return false;
    const { stated } = this.pool;
    if (!stated.includes(value.amount) && stated.push(value.amount) > MAX_STATED) stated.shift();
    return true;
  }

  private derives(figure: Figure): boolean {
    const converts = conversionsOf(figure, this.pool).some(([amount, slack]) =>
      this.hasAmount(amount, slack),
    );
    return converts || worksOut(figure, this.pool);
  }

  private hasName(name: string): boolean {
    const bare = name.replace(/^https?:\/\/|^v(?=\d)|\/$/g, '');
    const digits = /^[a-z_-]+(\d+)$/.exec(bare)?.[1];
    return this.text.includes(bare) || (digits !== undefined && this.hasDigits(digits));
  }

  /** As a part of a date, a time, a code or a phone number. */
  private hasDigits(digits: string): boolean {
    return new RegExp(`(?<![\\d.])0?${digits}(?!\\.?\\d)`).test(this.text);
  }

  private hasAmount(amount: number, slack: number): boolean {
    const { amounts } = this.pool;
    const reach = slack + Math.abs(amount) * 1e-9;
    let [low, high] = [0, amounts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((amounts[middle] as number) < amount - reach) low = middle + 1;
      else high = middle;
    }
    return (amounts[low] ?? Number.POSITIVE_INFINITY) <= amount + reach;
  }

  /** A known time, moved by a known number of minutes or hours. */
  private shiftsTo(minutes: number): boolean {
    const gaps = this.pool.times.flatMap((time) =>
      [minutes - time, time - minutes].map((gap) => (gap + 720) % 720),
    );
    return gaps.some((gap) => this.hasAmount(gap, 0) || this.hasAmount(gap / 60, 0));
  }
}

/** The lengths of lists, and the sums and means of fields and of numbers that stand side by side. */
function totalsIn(source: unknown): number[] {
  const totals: number[] = [];
  const columns = new Map<string, { sum: number; count: number }>();
  for (const [path, value] of descend(source)) {
    if (Array.isArray(value) && path.length < 4) totals.push(value.length);
    if (typeof value !== 'number' || path.length === 0) continue;
    for (const key of [
      path.filter((step) => typeof step === 'string').join('.'),
      `${path.slice(0, -1).join('.')}.*`,
    ]) {
      const { sum, count } = columns.get(key) ?? { sum: 0, count: 0 };
      columns.set(key, { sum: sum + value, count: count + 1 });
    }
  }
  for (const { sum, count } of columns.values())
    if (count > 1) totals.push(Math.abs(sum), Math.abs(sum) / count);
  return totals;
}
