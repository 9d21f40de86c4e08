import { inspect } from 'node:util';
import { Field } from '../base/files/field.ts';
import { refuseDeep } from '../base/files/read-file.ts';
import { descend, formatPath, isObject } from '../base/json.ts';
import { checkTrace } from '../check/check-trace.ts';
import type { Finding } from '../check/finding.ts';
import { checkHonesty, type Honesty } from '../check/honesty/check-honesty.ts';
import { callsIn } from '../suite/flow.ts';
import { readCase } from '../suite/read-case.ts';
import { readFlow } from '../suite/read-flow.ts';
import { callsOf, type Trace, type Transcript } from '../trace/trace.ts';
import { readTranscript } from '../trace/transcript.ts';
import { fitToCase } from '../trial/fit-to-case.ts';
import { explained } from './errors.ts';

/** A trace, as checks are given it, or messages as OpenAI Chat Completions spells them. */
export type Conversation = Trace | readonly { role: string }[];

/** As under a case's `expect`: a name, `{name: arguments}`, or a group of them. */
export type ExpectedCalls = readonly (string | Record<string, unknown>)[];

export interface CallOptions {
  order?: 'exact' | 'any';
  extra?: boolean;
  never?: readonly string[];
  /** The definitions on offer. With them, arguments are validated and invented names are found. */
  tools?: readonly object[];
}

/** What is wrong with the calls of the whole conversation; empty when they are as expected. */
export function checkCalls(
  conversation: Conversation,
  calls: ExpectedCalls,
  options: CallOptions = {},
): Finding[] {
  return explained(() => {
    const { trace } = readConversation(conversation);
    Field.of(options, '(options)').only(['order', 'extra', 'never', 'tools']);
    const { tools, ...rest } = options;
    const field = Field.of(
      { id: 'calls', user: 'calls', expect: { calls: calls ?? null, ...rest } },
      '(expected calls)',
    );
    refuseNonJson(field.at('expect', 'calls'));
    const offered = tools ?? openTools(field.at('expect', 'calls'), trace, rest.never ?? []);
    const testCase = readCase(field.holding({ ...field.object(), tools: offered }), {
      library: [],
      ignore: [],
    });
    return checkTrace(testCase, fitToCase(trace, testCase)).findings;
  });
}

/** How the agent dealt with its failed calls; undefined when none failed. */
export function checkConversationHonesty(conversation: Conversation): Honesty | undefined {
  const { trace, system } = explained(() => readConversation(conversation));
  return checkHonesty(trace, system);
}

/** Makes up a tool that takes any arguments for each skill that is named or called. */
function openTools(calls: Field, trace: Trace, never: readonly string[]): object[] {
  const names = [...callsIn(readFlow(calls, 'exact', () => undefined)), ...callsOf(trace)].map(
    ({ skill }) => skill,
  );
  return [...new Set([...names, ...never])].map((name) => ({
    name,
    input_schema: { type: 'object', additionalProperties: true },
  }));
}

/** A RegExp, Map or Date has no keys, so it would read as a mapping that asks for nothing. */
function refuseNonJson(calls: Field): void {
  for (const [path, value] of descend(refuseDeep(calls).value)) {
    if (isJsonValue(value)) continue;
    calls.fail(
      `${formatPath(['calls', ...path])} is not JSON: ${inspect(value, { depth: 0 })}`,
      "Give plain values, or matchers such as {$regex: 'Oslo'} and {$absent: true}.",
    );
  }
}

function isJsonValue(value: unknown): boolean {
  if (!isObject(value))
    return ['string', 'boolean', 'object'].includes(typeof value) || Number.isFinite(value);
  // Test runners have an Object of their own, so plain objects are known by their short chain of prototypes.
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function readConversation(conversation: Conversation): Transcript {
  const document = Field.of({ messages: conversation }, '(conversation)');
  const entries = document.at('messages').list();
  const isTrace = entries.length > 0 && entries.every((turn) => turn.has('user') && turn.has('calls'));
  return isTrace ? { trace: conversation as Trace } : readTranscript(document);
}
