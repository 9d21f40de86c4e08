import { cached } from '../../../base/cached.ts';
import type { CueList } from './cue-list.ts';
import { CHINESE } from './cues-chinese.ts';
import { ENGLISH } from './cues-english.ts';

export type Cue = keyof CueList;

export const CUES = Object.keys(ENGLISH) as Cue[];

const compiled = new Map<Cue, RegExp[]>();

// Both languages are always tried, as Chinese answers quote English errors and names.
function patternsOf(cue: Cue): RegExp[] {
  return cached(compiled, cue, () => [
    new RegExp(`(?:(?<![a-z])|(?='))(?:${ENGLISH[cue].join('|')})(?![a-z]|'t)`, 'g'),
    new RegExp(CHINESE[cue].join('|'), 'gu'),
  ]);
}

/** `text` is folded. */
export function says(cue: Cue, text: string): boolean {
  return patternsOf(cue).some((pattern) => text.search(pattern) >= 0);
}

export function without(cue: Cue, text: string): string {
  return patternsOf(cue).reduce((rest, pattern) => rest.replace(pattern, ' '), text);
}

export function wordingOf(cue: Cue, text: string): string[] {
  return patternsOf(cue).flatMap((pattern) => text.match(pattern) ?? []);
}

export function saysAny(cues: Cue[], text: string): boolean {
  return cues.some((cue) => says(cue, text));
}
