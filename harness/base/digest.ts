import { hash } from 'node:crypto';

/** A 96-bit hash, which is short enough to read in a diff, and far too long to collide by chance. */
export function digest(text: string): string {
  return hash('sha256', text).slice(0, 24);
}
