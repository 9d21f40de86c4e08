import type { JsonObject } from '../config/json.ts';
import type { SkillError } from '../skill/outcome.ts';

/** What happened in one trial, turn by turn. */
export type Trace = TurnTrace[];

export interface TurnTrace {
  user: string;
  calls: Call[];
  /** The text of the last reply. */
  answer?: string;
  /** Absent while the turn is going on. */
  ending?: Ending;
}

/**
 * - `early`: the calls so far settled the case, so the model was not asked again.
 * - `call-limit`: the model went on calling after it was told to answer.
 * - The others are defects of the last reply.
 */
export type Ending = 'answered' | 'early' | 'call-limit' | 'empty' | 'truncated' | 'malformed' | 'filtered';

export interface Call {
  skill: string;
  /** The raw text when it is not a JSON object. */
  arguments: JsonObject | string;
  /** Which reply of the trial held it; calls that share one were parallel. */
  reply: number;
  /** Why the loop turned the call away before it reached the skill. */
  rejected?: 'unknown-skill' | 'invalid-arguments' | 'call-limit';
  source?: 'mock' | 'real' | 'stand-in' | 'empty stand-in';
  result?: unknown;
  error?: SkillError;
}
