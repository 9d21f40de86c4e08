import { descend } from '../base/json.ts';
import type { AgentConfig } from '../config/agent-config.ts';
import type { Message, Model, ModelRequest, Reply, TokenCounts, ToolCall } from '../model/model.ts';
import { Toolset } from '../model/toolset.ts';
import type { Case } from '../suite/case.ts';
import type { Call, Ending, Trace, TurnTrace } from '../trace/trace.ts';
import type { Executor } from './executor.ts';
import { guard } from './guards.ts';
import { resultMessage, systemPrompt } from './present.ts';
import type { Offer } from './router/router.ts';
import { validateCall } from './validate-call.ts';

export interface SessionParts {
  testCase: Case;
  agent: AgentConfig;
  model: Model;
  sample: number;
  executor: Executor;
  /** Filled in as the trial goes, so that a script can read it. */
  trace: Trace;
  /** The skills for the user's next message. */
  route(user: string): Promise<Offer>;
  /** Whether the calls so far decide the case, so that no further reply is needed. */
  isSettled(): boolean;
}

/** Takes the session from a user's message to the end of a turn. */
export type Driver = (session: Session) => Promise<void>;

/** What the audit log needs to know about a call, besides the call itself. */
export interface CallContext {
  call: Call;
  time: number;
  user?: string;
  tools: Toolset;
  /** Of the reply that held it. */
  tokens?: TokenCounts;
}

/** One trial's conversation. Whatever drives it, every call passes through here. */
export class Session {
  readonly messages: Message[] = [];
  readonly log: CallContext[] = [];
  tools = Toolset.empty;
  private replyNumber = -1;
  private tokens?: TokenCounts;

  constructor(readonly parts: SessionParts) {}

  get turn(): TurnTrace {
    return this.parts.trace.at(-1) as TurnTrace;
  }

  async run(driver: Driver): Promise<void> {
    try {
      while (await this.beginTurn()) {
        this.messages.push({ role: 'user', text: this.turn.user });
        await driver(this);
        if (this.turn.ending !== 'answered') return;
      }
    } finally {
      await this.parts.executor.dispose();
    }
  }

  get mayCall(): boolean {
    return this.turn.calls.length < this.parts.agent.maxCalls;
  }

  /** Asks the model, without tools once the calls are used up, and forcing a skill that the router settled on. */
  async ask({ messages, tools, params }: Omit<ModelRequest, 'sample'>): Promise<Reply> {
    const { model, sample } = this.parts;
    const name =
      this.turn.routing?.settled && this.turn.calls.length === 0
        ? this.tools.definitions[0]?.name
        : undefined;
    const forced = name &&
      tools.find(name) && { ...params, tool_choice: { type: 'function', function: { name } } };
    const reply = await model.reply({
      messages,
      tools: this.mayCall ? tools : Toolset.empty,
      params: forced || params,
      sample,
    });
    this.tokens = reply.usage;
    this.nextStep();
    return reply;
  }

  /** Asks with the session's own messages, and adds the reply to them. */
  async continueWith(tools: Toolset): Promise<Reply> {
    const reply = await this.ask({ messages: this.messages, tools });
    this.messages.push({ role: 'assistant', reply });
    return reply;
  }

  /** Later calls count as made after the results so far, as if they came in a new reply. */
  nextStep(): void {
    this.replyNumber++;
  }

  /** Checks a call and adds it to the turn. */
  admit(toolCall: Pick<ToolCall, 'name' | 'arguments'>): Call {
    const { trace, testCase, agent } = this.parts;
    const checked = validateCall(toolCall, this.tools, this.replyNumber);
    const skill = this.tools.find(checked.skill);
    const call = skill && !checked.rejected ? guard(checked, skill, trace, testCase, agent) : checked;
    this.turn.calls.push(call);
    this.log.push({ call, time: Date.now(), user: this.turn.user, tools: this.tools, tokens: this.tokens });
    return call;
  }

  /** The text of each call's result; undefined when one asked the user and the case has no further turn. */
  async perform(calls: Call[]): Promise<string[] | undefined> {
    const { executor, testCase, agent } = this.parts;
    const { tools } = this;
    const questions: Call[] = [];
    // Every call must have ended before an error is passed on and the scratch folder is removed.
    const endings = await Promise.allSettled(
      calls.map(async (call) => {
        const skill = tools.find(call.skill);
        if (!skill || call.rejected || typeof call.arguments === 'string') return;
        if (skill.kind === 'interaction' && !testCase.mocks.has(skill.name)) questions.push(call);
        else Object.assign(call, await executor.execute(skill, call.arguments, call.reply));
      }),
    );
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;

    if (questions.length > 0) {
      const words = [...descend(questions.map((call) => call.arguments))].filter(
        ([, value]) => typeof value === 'string',
      );
      this.end('asked', words.map(([, text]) => text).join('\n'));
      if (!(await this.beginTurn())) return undefined;
      for (const call of questions) Object.assign(call, { result: this.turn.user, source: 'user' });
    }
    return calls.map((call) => resultMessage(call, tools.find(call.skill), agent));
  }

  end(ending: Ending, answer?: string): void {
    Object.assign(this.turn, { ending, answer });
    if (ending !== 'early' && ending !== 'call-limit') return;
    for (const call of this.turn.calls)
      if (call.rejected && call.reply === this.replyNumber) call.hidden = true;
  }

  /** Ends the turn with a reply that holds no usable call. */
  endWith({ text, defect }: Pick<Reply, 'text' | 'defect'>): void {
    this.end(defect ?? (text.trim() === '' ? 'empty' : 'answered'), text);
  }

  private async beginTurn(): Promise<boolean> {
    const { testCase, trace, route, agent } = this.parts;
    const user = testCase.turns[trace.length]?.user;
    if (user === undefined) return false;
    const { skills, routing } = await route(user);
    this.tools = Toolset.of(skills, agent.catalogue);
    // A router may have added to the catalogue since the last turn.
    const text = systemPrompt(testCase.system ?? agent.system, agent, this.tools.catalogue);
    if (text !== undefined)
      this.messages.splice(0, Number(this.messages[0]?.role === 'system'), { role: 'system', text });
    trace.push({ user, routing, calls: [] });
    return true;
  }
}
