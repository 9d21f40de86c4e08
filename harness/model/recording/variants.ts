import type { Recording } from './recording-file.ts';

// One key can have several recordings, its variants: a reply from each address, or a result for each state of the project.

export type Variants = Map<string, Recording[]>;

/** Where a recording must come from. */
export interface Origin {
  source?: string;
  /** What will do when there is none from `source`. */
  accepts: 'nothing else' | 'no source' | 'any source';
}

export function variantsIn(...lists: Iterable<Recording>[]): Variants {
  const variants: Variants = new Map();
  for (const list of lists) for (const entry of list) put(variants, entry);
  return variants;
}

/** Returns false when a newer recording already stands in its place. Of two with one revision, the later wins. */
export function put(variants: Variants, entry: Recording): boolean {
  const others = variants.get(entry.key) ?? [];
  if (others.some((other) => isPlaceOf(other, entry) && revisionOf(other) > revisionOf(entry))) return false;
  variants.set(entry.key, [...others.filter((other) => !replaces(entry, other)), entry]);
  return true;
}

export function replaces(later: Recording, earlier: Recording): boolean {
  return isPlaceOf(later, earlier) && revisionOf(later) >= revisionOf(earlier);
}

/** A recording with no source would replay for every source, so one that has a source takes its place. */
function isPlaceOf(later: Recording, earlier: Recording): boolean {
  return (
    variantOf(later) === variantOf(earlier) || (earlier.source === undefined && later.source !== undefined)
  );
}

export function variantOf({ source = '', sampledFor = 0 }: Recording): string {
  return `${source} ${sampledFor}`;
}

export function revisionOf({ revision = 0 }: Recording): number {
  return revision;
}

/** The newest from the source; else, as far as that is accepted, the newest that is not spoilt. */
export function choose(variants: Recording[], { source, accepts }: Origin): Recording | undefined {
  const sorted = variants.toSorted((a, b) => revisionOf(b) - revisionOf(a));
  const own = sorted.find((entry) => entry.source === source);
  if (own || accepts === 'nothing else') return own;
  if (accepts === 'no source') return sorted.find((entry) => entry.source === undefined);
  return sorted.find(({ spoilt }) => !spoilt) ?? sorted[0];
}
