import { distance } from 'fastest-levenshtein';

export interface Place {
  file: string;
  line?: number;
}

/** A fault in what the user wrote or typed. It ends the command with exit code 2. */
export class InputError extends Error {
  constructor(
    cause: string,
    readonly nextStep: string,
    readonly place?: Place,
  ) {
    super(cause);
  }
}

export function formatPlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The candidate that `word` is most likely a misspelling of. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const normalize = (text: string): string => text.toLowerCase().replace(/[-_\s]/g, '');
  const normalized = normalize(word);
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(normalized.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(normalized, normalize(candidate));
    if (edits < bestDistance && edits < normalized.length) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** The next step for a word that should have been one of `candidates`. */
export function suggest(word: string, candidates: readonly string[]): string {
  const match = nearest(word, candidates);
  if (match !== undefined) return `Did you mean "${match}"?`;
  if (candidates.length === 0) return 'Remove it.';
  return `Use one of: ${candidates.slice(0, 20).join(', ')}${candidates.length > 20 ? ', …' : '.'}`;
}
