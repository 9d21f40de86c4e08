import { hash } from 'node:crypto';

/** 96 bits: short enough for a diff, and far too long to collide by chance. */
export function digest(text: string): string {
  return hash('sha256', text).slice(0, 24);
}
