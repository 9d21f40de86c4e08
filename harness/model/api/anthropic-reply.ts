import { isObject, type JsonObject, own, toJson } from '../../base/json.ts';
import type { Reply, TokenCounts } from '../model.ts';
import { brokenReply, refuseInnerError } from './api-failure.ts';
import { contentText, type RawReply } from './raw-reply.ts';
import { countAt, tokenCounts } from './token-counts.ts';

const DEFECTS = new Map<unknown, Reply['defect']>([
  ['max_tokens', 'truncated'],
  ['model_context_window_exceeded', 'truncated'],
  ['refusal', 'filtered'],
  ['schema_enforcement_failed', 'malformed'],
]);

export function readAnthropicReply(body: unknown, settings: JsonObject): RawReply {
  refuseInnerError(own(body, 'error'));
  const [blocks, ending] = [own(body, 'content'), own(body, 'stop_reason')];
  if (!Array.isArray(blocks) || !blocks.every(isObject)) throw brokenReply('no content', body);
  // Only the server's own tools pause a turn, and none is offered.
  if (ending === 'pause_turn') throw brokenReply('an unfinished turn', blocks);
  return {
    text: contentText(blocks),
    calls: blocks
      .filter(({ type }) => type === 'tool_use')
      .map(({ id, name, input }) => ({ id, name, arguments: input ? toJson(input) : input })),
    defect: DEFECTS.get(ending),
    announcesCalls: ending === 'end_turn' ? false : ending === 'tool_use' || undefined,
    cap: settings.max_tokens,
    parts: blocks.every(({ type }) => type === 'text' || type === 'tool_use') ? undefined : blocks,
    usage: usageOf(own(body, 'usage')),
  };
}

// Unlike OpenAI's, this API's `input_tokens` leaves out the cache.
function usageOf(usage: unknown): TokenCounts | undefined {
  const fresh = countAt(usage, 'input_tokens');
  const cached = countAt(usage, 'cache_read_input_tokens');
  const cacheWrite = countAt(usage, 'cache_creation_input_tokens');
  return tokenCounts({
    input: fresh === undefined ? undefined : fresh + (cached ?? 0) + (cacheWrite ?? 0),
    output: countAt(usage, 'output_tokens'),
    cached,
    cacheWrite,
    reasoning: countAt(usage, 'output_tokens_details', 'thinking_tokens'),
  });
}
