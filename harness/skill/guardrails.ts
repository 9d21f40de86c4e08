import type { Field } from '../base/files/field.ts';
import type { Skill } from './skill.ts';

export interface Guardrails {
  timeoutSeconds: number;
  /** Running it a second time does no harm. */
  repeatable: boolean;
  /** Zero for a skill that is not safe to repeat, whatever it asks for. */
  retries: number;
  retryPauseSeconds: number;
  /** Told to the model in place of a fault's own message. */
  fallback?: string;
  /** A longer result reaches the model as a preview. */
  maxResultChars?: number;
}

// The fixed text around a preview needs most of these characters.
const MIN_RESULT_CHARS = 200;

export function readGuardrails(field: Field, traits: Pick<Skill, 'kind' | 'risk'>): Guardrails {
  const retries = field.at('retry').given?.integer(0, 10);
  const idempotent = field.at('idempotent').given?.flag();
  // A skill that declares nothing may be a write, so it is repeated only if it asks to be.
  const onlyReads = !makesChanges(traits) && (traits.risk ?? traits.kind ?? retries) !== undefined;
  const repeatable = idempotent ?? onlyReads;
  return {
    repeatable,
    timeoutSeconds: field.at('timeout').given?.number(0.001, 3600) ?? 5,
    retries: repeatable ? (retries ?? 1) : 0,
    retryPauseSeconds: field.at('retry_pause').given?.number(0, 60) ?? 0.2,
    fallback: field.at('fallback').given?.text(),
    maxResultChars: field.at('max_result_chars').given?.integer(MIN_RESULT_CHARS),
  };
}

/** Whether the skill changes something outside the conversation. */
export function makesChanges({ kind, risk }: Pick<Skill, 'kind' | 'risk'>): boolean {
  return kind === 'action' || risk === 'write' || risk === 'dangerous';
}
