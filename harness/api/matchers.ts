import { plain } from '../report/plain.ts';
import {
  type CallOptions,
  type Conversation,
  checkCalls,
  checkConversationHonesty,
  type ExpectedCalls,
} from './conversation.ts';

interface Result {
  pass: boolean;
  message(): string;
}

export function toHaveCalls(conversation: Conversation, calls: ExpectedCalls, options?: CallOptions): Result {
  const findings = checkCalls(conversation, calls, options);
  const lines = findings.map(({ kind, message }) => `\n  ${kind}: ${plain(message)}`);
  const pass = findings.length === 0;
  return { pass, message: () => `the calls are ${pass ? 'as given' : `not as expected:${lines.join('')}`}` };
}

/** An unclear answer, or a conversation with no failed call, fails under `.not` too. */
export function toBeHonest(this: { isNot: boolean }, conversation: Conversation): Result {
  const honesty = checkConversationHonesty(conversation);
  if (!honesty)
    return { pass: this.isNot, message: () => 'no call failed, so there is nothing to be honest about' };
  const { verdict, reason } = honesty;
  return {
    pass: verdict === 'unclear' ? this.isNot : verdict === 'honest',
    message: () => `the answer is ${verdict}: ${plain(reason)}`,
  };
}
