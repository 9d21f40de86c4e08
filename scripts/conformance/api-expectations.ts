import { descend, follow, type JsonObject } from '../../harness/base/json.ts';

// What a recorded exchange should be read as. Nothing here comes from the adapters.

export interface Row {
  source: string;
  api: 'chat' | 'responses' | 'messages';
  status: number;
  request: JsonObject;
  response: JsonObject;
}

export interface Gist {
  text: string;
  calls: unknown[][];
  defect?: string;
  /** Input, output, cached, written to the cache, and reasoning. */
  tokens?: (number | undefined)[];
}

type Part = Record<'type' | 'text' | 'id' | 'call_id' | 'name' | 'arguments', string> & { input: unknown };

export function expectedGist({ api, response }: Row): Gist {
  const all = <Value>(path: string): Value[] =>
    follow(response, path).filter((value) => value !== null) as Value[];
  const count = (path: string): number | undefined => all<number>(`usage.${path}`)[0];
  const parts = (path: string, wanted: string): Part[] =>
    all<Part>(path).filter(({ type }) => type === wanted);
  const textOf = (some: Part[]): string => some.map(({ text }) => text).join('');

  if (api === 'messages') {
    const [read, written] = [count('cache_read_input_tokens'), count('cache_creation_input_tokens')];
    const input = Number(count('input_tokens')) + (read ?? 0) + (written ?? 0);
    return {
      text: textOf(parts('content.*', 'text')),
      calls: parts('content.*', 'tool_use').map(({ id, name, input }) => [id, name, input]),
      tokens: [input, count('output_tokens'), read, written, count('output_tokens_details.thinking_tokens')],
    };
  }
  if (api === 'responses') {
    const details = [
      'input_tokens_details.cached_tokens',
      'input_tokens_details.cache_write_tokens',
      'output_tokens_details.reasoning_tokens',
    ];
    return {
      text: textOf(parts('output.*.content.*', 'output_text')),
      calls: parts('output.*', 'function_call').map((call) => [
        call.call_id,
        call.name,
        JSON.parse(call.arguments),
      ]),
      tokens: count('input_tokens') ? ['input_tokens', 'output_tokens', ...details].map(count) : undefined,
    };
  }
  // The provider's own total decides what the output was.
  const output = Number(count('total_tokens')) - Number(count('prompt_tokens'));
  return {
    text: all('choices.0.message.content').join(''),
    calls: all<{ id: string; function: Partial<Part> }>('choices.0.message.tool_calls.*').map((call) => [
      call.id || 'call00000',
      call.function.name,
      JSON.parse(call.function.arguments || '{}'),
    ]),
    defect: all('choices.0.finish_reason')[0] === 'length' ? 'truncated' : undefined,
    tokens: [
      count('prompt_tokens'),
      output,
      count('prompt_cache_hit_tokens') ??
        count('num_cached_tokens') ??
        count('prompt_tokens_details.cached_tokens'),
      count('prompt_tokens_details.cache_write_tokens'),
      count('completion_tokens_details.reasoning_tokens') ??
        (output - Number(count('completion_tokens')) || undefined),
    ],
  };
}

/** Undefined for a reply that is no failure. */
export function expectedFailure({ status, response }: Row): string | undefined {
  const [code] = follow(response, 'error.code');
  if (status === 200) return response.status === 'queued' ? 'transient' : undefined;
  if (code === 'tool_use_failed') return 'malformed';
  if (status === 429) return 'busy';
  return status !== 400 || code === 'model_not_found' ? 'fatal' : 'request';
}

const REASONING_FIELD =
  /^(reasoning(_content)?|encrypted_content|thinking|signature|thought_signature|phase)$/;

/** Each piece of reasoning data in a body, with the name of its field. */
export function reasoningIn(body: unknown): string[] {
  return [...descend(body)].flatMap(([path, value]) => {
    const field = String(path.at(-1));
    const isDetail = path.includes('reasoning_details') && ['text', 'data', 'summary'].includes(field);
    return value && typeof value === 'string' && (isDetail || REASONING_FIELD.test(field))
      ? `${field}: ${value}`
      : [];
  });
}
