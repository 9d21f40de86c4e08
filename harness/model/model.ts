import type { JsonObject } from '../base/json.ts';
import { TrialError } from '../base/trial-error.ts';
import type { Toolset } from './toolset.ts';

export interface Model {
  reply(request: ModelRequest): Promise<Reply>;
}

export interface ModelRequest {
  messages: Message[];
  tools: Toolset;
  /** Tells apart repeated draws for the same request. */
  sample: number;
  /** Settings for this request alone, such as a forced tool, as Chat Completions spells them. They win over the model's `params`. */
  params?: JsonObject;
}

export type Message =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; reply: Reply }
  | { role: 'tool'; callId: string; text: string; failed?: boolean };

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Set when the reply is unusable through the model's own doing. */
  defect?: 'truncated' | 'malformed' | 'filtered';
  /** It is malformed because a call stands in its text, which may be the server's doing. */
  leaked?: true;
  /** Fields of a Chat Completions message that the provider wants sent back, such as reasoning. */
  carry?: JsonObject;
  /** The whole reply as another API listed it, when that holds more than text and calls. */
  parts?: JsonObject[];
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

/** A part that the server did not report is absent. */
export interface TokenCounts {
  /** With `cached` and `cacheWrite`. */
  input: number;
  /** With `reasoning`. */
  output: number;
  cached?: number;
  cacheWrite?: number;
  reasoning?: number;
}

/** The server answered, but in a way that says nothing about the model. */
export class ServerFault extends TrialError {}
