import { isObject, own } from '../config/json.ts';

export interface SkillError {
  code: string;
  message: string;
}

/** How a call to a skill turned out. */
export type Outcome = { result: unknown; error?: never } | { error: SkillError; result?: never };

/** A skill fails deliberately by returning `{error: ...}` or `{status: "error", ...}`. */
export function outcomeOf(returned: unknown): Outcome {
  const failed = own(returned, 'status') === 'error' || Boolean(own(returned, 'error'));
  return failed ? { error: errorOf(returned) } : { result: returned ?? null };
}

/** Reads the usual shapes: plain text, `{code, message}`, or either of them under `error`. */
export function errorOf(value: unknown): SkillError {
  if (!isObject(value)) return { code: 'SKILL_ERROR', message: String(value) };
  const parts = [value, own(value, 'error')];
  const first = (...keys: string[]): unknown =>
    parts
      .flatMap((part) => keys.map((key) => own(part, key)))
      .find((item) => /string|number/.test(typeof item));
  return {
    code: String(first('error_code', 'code') ?? 'SKILL_ERROR'),
    message: String(first('message', 'error') ?? JSON.stringify(value)),
  };
}
