import type { JsonObject } from '../config/json.ts';
import type { Toolset } from './toolset.ts';

export interface Model {
  reply(request: ModelRequest): Promise<Reply>;
}

export interface ModelRequest {
  messages: Message[];
  tools: Toolset;
  /** Tells apart repeated draws for the same request. */
  sample: number;
  /** Settings for this request alone, such as a forced tool. They win over the model's `params`. */
  params?: JsonObject;
}

export type Message =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; reply: Reply }
  | { role: 'tool'; callId: string; text: string };

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Set when the reply is unusable through the model's own doing. */
  defect?: 'truncated' | 'malformed' | 'filtered';
  /** Fields that the provider wants sent back, such as reasoning. */
  carry?: JsonObject;
  /** Server quirks that were put right. */
  repairs?: string[];
  usage?: TokenCounts;
  servedBy?: string;
}

export interface ToolCall {
  id: string;
  /** The API name; see `Toolset`. */
  name: string;
  /** Text, because a model may send broken JSON. */
  arguments: string;
  carry?: JsonObject;
}

export interface TokenCounts {
  input: number;
  output: number;
}

/** The trial could not be held. That is neither a pass nor a failure of the model. */
export class TrialError extends Error {
  constructor(
    cause: string,
    readonly nextStep: string,
  ) {
    super(cause);
  }
}
