import { TrialError } from '../../base/trial-error.ts';
import type { Message, Reply } from '../../model/model.ts';
import { Toolset } from '../../model/toolset.ts';
import type { Call } from '../../trace/trace.ts';
import { isShownAsFailure, resultMessage } from '../present.ts';
import type { Session } from '../session.ts';
import { validateCall } from '../validate-call.ts';

interface RequestedCall {
  id: string;
  call: Call;
  /** Its place among the calls of the turn. */
  order: number;
}

/** The calls in the replies that a user's agent gets. Each reaches the trace, whether or not the agent passes it on. */
export class RequestedCalls {
  private waiting: RequestedCall[] = [];
  private readonly orders = new Map<Call, number>();
  /** By call id: the mocks and faults that the model gets in place of the agent's own results. */
  private readonly replacements = new Map<string, Message>();
  private count = 0;

  constructor(private readonly session: Session) {}

  get hasForbiddenCall(): boolean {
    const { testCase, trace } = this.session.parts;
    const never = testCase.turns[trace.length - 1]?.expect.never ?? [];
    return this.waiting.some(({ call }) => never.includes(call.skill));
  }

  /** `sent` are the tools of the agent's request. Those that are no skill are its own business. */
  add({ calls }: Reply, sent: Toolset): void {
    const { observer, parts } = this.session;
    for (const toolCall of calls) {
      const isAgentsTool = !observer.tools.find(toolCall.name) && sent.find(toolCall.name);
      const tools = isAgentsTool ? Toolset.of(parts.testCase.skills) : observer.tools;
      if (isAgentsTool && !tools.find(toolCall.name)) continue;
      const call = validateCall(toolCall, tools, observer.replyNumber);
      this.waiting.push({ id: toolCall.id, call, order: this.count++ });
    }
  }

  /** Writes down a call that the agent passes on, with the arguments that it gives. */
  passOn(name: string, args: string): { call: Call; wasRequested: boolean } {
    const { observer } = this.session;
    const { skill } = validateCall({ name, arguments: args }, observer.tools, 0);
    const requested = this.waiting.find(({ call }) => call.skill === skill);
    this.waiting = this.waiting.filter((one) => one !== requested);
    if (!requested) observer.nextStep();
    const call = observer.addCall({ name, arguments: args });
    this.orders.set(call, requested?.order ?? this.count++);
    return { call, wasRequested: requested !== undefined };
  }

  /** Writes down the calls that the agent has answered itself in `messages`, and returns what the model should get. */
  async readResults(messages: Message[]): Promise<Message[]> {
    const { executor, agent, testCase } = this.session.parts;
    for (const requested of this.waiting) {
      const { id, call } = requested;
      const result = messages.findLast((message) => message.role === 'tool' && message.callId === id);
      // Without a result, the agent may yet pass it on.
      if (result?.role !== 'tool' && !call.rejected) continue;
      this.keep(requested);
      const skill = Toolset.of(testCase.skills).find(call.skill);
      if (!skill || call.rejected || typeof call.arguments === 'string' || result?.role !== 'tool') continue;
      Object.assign(call, await executor.execute(skill, call.arguments, call.reply, result.text));
      if (call.source === 'transcript') continue;
      const text = resultMessage(call, skill, agent);
      this.replacements.set(id, { ...result, text, failed: isShownAsFailure(call) });
    }
    return messages.map(
      (message) => (message.role === 'tool' && this.replacements.get(message.callId)) || message,
    );
  }

  /** Writes down the calls that are left at the end of the turn. Returns an error if one of them had a mock to show. */
  finish(): TrialError | undefined {
    const { mocks } = this.session.parts.testCase;
    const unshown = this.waiting.find(({ call }) => !call.rejected && mocks.has(call.skill));
    for (const requested of this.waiting) this.keep(requested);
    return (
      unshown &&
      new TrialError(
        `the mock of ${unshown.call.skill} was not shown, as the agent sent the model no result of that call`,
        'Have the agent use callSkill, or send the result in a "tool" message.',
      )
    );
  }

  private keep(requested: RequestedCall): void {
    const { observer } = this.session;
    this.waiting = this.waiting.filter((one) => one !== requested);
    this.orders.set(observer.addUnguarded(requested.call), requested.order);
    observer.turn.calls.sort((a, b) => (this.orders.get(a) ?? 0) - (this.orders.get(b) ?? 0));
  }
}
