import { isObject, type JsonObject, own, valueAt, withKeys } from '../../base/json.ts';

// A router's forced call, and the settings of a user's own agent, are written for Chat Completions.
// Each function takes the config's `params` and such settings, and translates them for its API.

const ONLY_IN_CHAT = 'n seed frequency_penalty presence_penalty logit_bias logprobs stream_options'.split(
  ' ',
);
const NOT_IN_RESPONSES = [...ONLY_IN_CHAT, 'stop'];
// The version of the API that we ask for has no `temperature` or `top_p`.
const NOT_IN_MESSAGES = [
  ...ONLY_IN_CHAT,
  ...'temperature top_p top_logprobs verbosity store user metadata prompt_cache_key'.split(' '),
];

export function responsesSettings(params: JsonObject, ofRequest: JsonObject = {}): JsonObject {
  const {
    max_tokens,
    max_completion_tokens,
    reasoning_effort,
    verbosity,
    response_format,
    tool_choice,
    ...rest
  } = merged(params, ofRequest, NOT_IN_RESPONSES);
  const name = forcedName(tool_choice);
  const { json_schema, ...format } = isObject(response_format) ? response_format : {};
  return {
    ...rest,
    max_output_tokens: max_completion_tokens ?? max_tokens ?? rest.max_output_tokens,
    reasoning: extended(rest.reasoning, { effort: reasoning_effort }),
    text: extended(rest.text, { verbosity, format: response_format && extended(json_schema, format) }),
    tool_choice: name ? { type: 'function', name } : tool_choice,
  };
}

export function anthropicSettings(params: JsonObject, ofRequest: JsonObject = {}): JsonObject {
  const {
    max_completion_tokens,
    stop,
    reasoning_effort,
    response_format,
    tool_choice,
    parallel_tool_calls,
    ...rest
  } = merged(params, ofRequest, NOT_IN_MESSAGES);
  const schema = valueAt(response_format, ['json_schema', 'schema']);
  return {
    ...rest,
    max_tokens: max_completion_tokens ?? rest.max_tokens,
    stop_sequences: stop ? [stop].flat() : rest.stop_sequences,
    output_config: extended(rest.output_config, {
      effort: reasoning_effort,
      format: schema && { type: 'json_schema', schema },
    }),
    tool_choice: anthropicChoice(tool_choice, parallel_tool_calls === false),
  };
}

function anthropicChoice(given: unknown, oneCall: boolean): unknown {
  const name = forcedName(given);
  const named = typeof given === 'string' ? { type: given === 'required' ? 'any' : given } : given;
  const choice = name ? { type: 'tool', name } : named;
  return oneCall && own(choice, 'type') !== 'none'
    ? extended(choice ?? { type: 'auto' }, { disable_parallel_tool_use: true })
    : choice;
}

/** The config's `params` are always sent, since a compatible server may take more than the API does. */
function merged(params: JsonObject, ofRequest: JsonObject, unsupported: string[]): JsonObject {
  return { ...params, ...withKeys(ofRequest, (key) => !unsupported.includes(key)) };
}

function forcedName(choice: unknown): unknown {
  return valueAt(choice, ['function', 'name']);
}

function extended(base: unknown, members: JsonObject): unknown {
  const given = Object.entries(members).filter(([, value]) => value !== undefined && value !== null);
  return given.length > 0 ? { ...(isObject(base) && base), ...Object.fromEntries(given) } : base;
}
