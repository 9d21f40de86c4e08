import { isObject, type JsonObject, own, valueAt } from '../config/json.ts';
import { ApiFailure, failureOf, TRY_LATER } from './api-failure.ts';
import type { ModelRequest, Reply, TokenCounts } from './model.ts';
import { holdsCall, repairCalls } from './repair.ts';

export const CARRIED_FIELDS = ['reasoning_content', 'reasoning_details'];

/** Reads a Chat Completions body. `cap` is the request's limit on output tokens. */
export function readChatReply(body: unknown, request: ModelRequest, cap: unknown): Reply {
  const choice = valueAt(body, ['choices', 0]);
  const message = own(choice, 'message');
  const ending = String(own(choice, 'finish_reason'));
  const base = { usage: usageOf(own(body, 'usage')), servedBy: contentText(own(body, 'model')) || undefined };

  if (/MALFORMED_FUNCTION_CALL/i.test(`${ending} ${own(choice, 'native_finish_reason')}`)) {
    return { text: '', calls: [], defect: 'malformed', ...base };
  }
  // Gateways report late failures inside a 200.
  const error = own(body, 'error') ?? own(choice, 'error');
  if (error) throw failureOf(Number(own(error, 'code')) || 500, error, JSON.stringify(error));
  if (!isObject(message) || ending === 'error' || ending === 'insufficient_system_resource') {
    throw new ApiFailure(
      'transient',
      `the server's reply holds no message: ${JSON.stringify(body)}`,
      TRY_LATER,
    );
  }

  const listed = Array.isArray(message.tool_calls) ? message.tool_calls : [];
  const raw = listed.length === 0 && message.function_call ? [{ function: message.function_call }] : listed;
  const { calls, repairs } = repairCalls(
    raw.map((call) => ({
      id: contentText(own(call, 'id')),
      name: contentText(valueAt(call, ['function', 'name'])),
      arguments: valueAt(call, ['function', 'arguments']),
      carry: pick(call, ['extra_content']),
    })),
    request,
  );
  const text = contentText(message.content) || contentText(message.refusal);

  // vLLM can label a reply that was cut off as finished.
  const truncated =
    ending === 'length' || (typeof cap === 'number' && cap > 0 && (base.usage?.output ?? 0) >= cap);
  let defect: Reply['defect'];
  if (truncated) defect = 'truncated';
  else if (ending === 'content_filter') defect = 'filtered';
  else if (calls.length === 0 && (ending === 'tool_calls' || holdsCall(text, request.tools)))
    defect = 'malformed';

  const carry = pick(message, CARRIED_FIELDS);
  return { text, calls, defect, carry, repairs: repairs.length > 0 ? repairs : undefined, ...base };
}

/** Some servers send a list of parts, with the model's thinking among them. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content.map((part) => (own(part, 'type') === 'text' ? contentText(own(part, 'text')) : '')).join('');
}

function usageOf(usage: unknown): TokenCounts | undefined {
  const [input, output] = [own(usage, 'prompt_tokens'), own(usage, 'completion_tokens')];
  // No request has zero input tokens: a zero is a server's way of not counting.
  return typeof input === 'number' && typeof output === 'number' && input > 0 ? { input, output } : undefined;
}

export function pick(value: unknown, keys: string[]): JsonObject | undefined {
  const entries = keys
    .map((key) => [key, own(value, key)])
    .filter(([, item]) => item !== undefined && item !== null);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
