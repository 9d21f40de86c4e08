import type { Path } from '../json.ts';
import type { Origin } from './field.ts';

/** A list or mapping with more children keeps an index of them, or finding each would take quadratic time. */
const MAX_SCANNED = 32;

/** The line of every value in a document, in a fraction of a syntax tree's memory. Entries are numbered in reading order. */
export class Outline {
  private readonly lines: number[] = [];
  private readonly keys: (string | undefined)[] = [];
  /** The first entry that does not lie inside this one. */
  private readonly ends: number[] = [];
  private readonly spellings = new Map<number, string>();
  private readonly indexes = new Map<number, Map<string, number>>();

  /** What is added before the entry is closed lies inside it. An item of a list has no key. */
  add(line: number, key: string | undefined): number {
    this.lines.push(line);
    this.keys.push(key);
    return this.ends.push(this.lines.length) - 1;
  }

  /** `spelling` is a scalar as it was typed, where that differs from how its value prints. */
  close(entry: number, spelling?: string): void {
    this.ends[entry] = this.lines.length;
    if (spelling !== undefined) this.spellings.set(entry, spelling);
  }

  originIn(file: string): Origin {
    return {
      file,
      lineOf: (path) => this.lineOf(path),
      spellingOf: (path) => this.spellings.get(this.entriesAlong(path)[path.length] ?? -1),
    };
  }

  /** Falls back to the nearest parent, which is where a missing key belongs. */
  lineOf(path: Path): number | undefined {
    return this.lines[this.entriesAlong(path).at(-1) ?? 0];
  }

  private entriesAlong(path: Path): number[] {
    const entries = [0];
    for (const step of path) {
      const child = this.childrenOf(entries.at(-1) ?? 0).get(String(step));
      if (child === undefined) break;
      entries.push(child);
    }
    return entries;
  }

  private childrenOf(parent: number): Map<string, number> {
    const known = this.indexes.get(parent);
    if (known) return known;
    const children = new Map<string, number>();
    const end = this.ends[parent] ?? 0;
    for (let child = parent + 1; child < end; child = this.ends[child] ?? end)
      children.set(this.keys[child] ?? String(children.size), child);
    if (children.size > MAX_SCANNED) this.indexes.set(parent, children);
    return children;
  }
}

/** Turns offsets into lines. It only moves forward, so offsets must come in order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  return (offset) => {
    for (; nextBreak !== -1 && nextBreak < offset; line++) nextBreak = text.indexOf('\n', nextBreak + 1);
    return line;
  };
}
