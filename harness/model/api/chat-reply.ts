import { isObject, type JsonObject, own, valueAt } from '../../base/json.ts';
import type { Reply, TokenCounts } from '../model.ts';
import { brokenReply, refuseInnerError } from './api-failure.ts';
import { contentText, isRefusal, type RawReply } from './raw-reply.ts';
import { countAt, tokenCounts } from './token-counts.ts';

export const CARRIED_FIELDS = ['reasoning_content', 'reasoning_details', 'reasoning', 'extra_content'];

const DEFECTS = new Map<unknown, Reply['defect']>([
  ['length', 'truncated'],
  ['model_length', 'truncated'],
  ['content_filter', 'filtered'],
]);
/** The server gave up on the reply. */
const BROKEN_ENDINGS: unknown[] = ['error', 'abort', 'insufficient_system_resource'];

export function readChatReply(body: unknown, settings: JsonObject): RawReply {
  const choice = valueAt(body, ['choices', 0]);
  const message = own(choice, 'message');
  const ending = own(choice, 'finish_reason');
  const { usage, hiddenReasoning } = usageOf(own(body, 'usage'));

  if (/MALFORMED_FUNCTION_CALL/i.test(`${ending} ${own(choice, 'native_finish_reason')}`))
    return { text: '', calls: [], defect: 'malformed', usage };
  refuseInnerError(own(body, 'error') ?? own(choice, 'error'));
  if (!isObject(message) || BROKEN_ENDINGS.includes(ending)) throw brokenReply('no message', body);
  const listed = message.tool_calls ?? [];
  if (!Array.isArray(listed)) throw brokenReply('calls that are not a list', listed);

  const raw = listed.length === 0 && message.function_call ? [{ function: message.function_call }] : listed;
  const cap = settings.max_completion_tokens ?? settings.max_tokens;
  return {
    text: contentText(message.content) || contentText(message.refusal),
    calls: raw.map((call) => ({
      id: own(call, 'id'),
      name: valueAt(call, ['function', 'name']),
      arguments: valueAt(call, ['function', 'arguments']),
      carry: pick(call, ['extra_content']),
    })),
    defect: isRefusal(message) ? 'filtered' : DEFECTS.get(ending),
    announcesCalls: ending === 'stop' ? false : ending === 'tool_calls' || undefined,
    cap: typeof cap === 'number' ? cap + hiddenReasoning : undefined,
    carry: pick(message, CARRIED_FIELDS),
    usage,
  };
}

/** Gemini leaves reasoning out of `completion_tokens`, so that it shows only in the total. It is billed as output. */
function usageOf(usage: unknown): { usage?: TokenCounts; hiddenReasoning: number } {
  const [input, output] = [countAt(usage, 'prompt_tokens'), countAt(usage, 'completion_tokens')];
  if (input === undefined || output === undefined) return { hiddenReasoning: 0 };
  const hiddenReasoning = Math.max(0, (countAt(usage, 'total_tokens') ?? 0) - input - output);
  const reasoning = countAt(usage, 'completion_tokens_details', 'reasoning_tokens');
  return {
    hiddenReasoning,
    usage: tokenCounts({
      input,
      output: output + hiddenReasoning,
      // OpenAI's spelling, DeepSeek's and Mistral's.
      cached:
        countAt(usage, 'prompt_tokens_details', 'cached_tokens') ??
        countAt(usage, 'prompt_cache_hit_tokens') ??
        countAt(usage, 'num_cached_tokens'),
      cacheWrite: countAt(usage, 'prompt_tokens_details', 'cache_write_tokens'),
      reasoning: reasoning || hiddenReasoning || reasoning,
    }),
  };
}

export function pick(value: unknown, keys: string[]): JsonObject | undefined {
  const given = keys.filter((key) => (own(value, key) ?? null) !== null);
  return given.length > 0 ? Object.fromEntries(given.map((key) => [key, own(value, key)])) : undefined;
}
