import { createHash } from 'node:crypto';

/** 96 bits: short enough for a diff, and far too long to collide by chance. */
export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}
