import type { Reply, TokenCounts, ToolCall } from '../model/model.ts';
import { Toolset } from '../model/toolset.ts';
import type { Skill } from '../skill/skill.ts';
import type { Call, Ending, Routing, Trace, TurnTrace } from '../trace/trace.ts';
import { validateCall } from './validate-call.ts';

/** A call, with what the audit log needs to know about it. */
export interface ObservedCall {
  call: Call;
  time: number;
  user?: string;
  tools: Toolset;
  /** The tokens of the reply that made the call. */
  tokens?: TokenCounts;
}

/** Writes a conversation's turns and calls into its trace. It runs nothing, so anyone may run the calls. */
export class Observer {
  readonly calls: ObservedCall[] = [];
  /** The tools on offer in this turn. */
  tools = Toolset.empty;
  /** How many of `calls` came before the model's last reply, so that it has read their results. */
  shownCalls = 0;
  replyNumber = -1;
  private tokens?: TokenCounts;

  /** `guard` may reject a call that is valid, before it is written down. */
  constructor(
    private readonly trace: Trace,
    private readonly guard: (call: Call, skill: Skill) => Call,
  ) {}

  get turn(): TurnTrace {
    return this.trace.at(-1) as TurnTrace;
  }

  beginTurn(user: string, tools: Toolset, routing?: Routing): void {
    this.tools = tools;
    this.trace.push({ user, routing, calls: [] });
  }

  addReply({ usage }: Reply): void {
    this.tokens = usage;
    this.shownCalls = this.calls.length;
    this.nextStep();
  }

  /** Later calls count as made after the results so far, as if they came in a new reply. */
  nextStep(): void {
    this.replyNumber++;
  }

  addCall(toolCall: Pick<ToolCall, 'name' | 'arguments'>): Call {
    const validated = validateCall(toolCall, this.tools, this.replyNumber);
    const skill = this.tools.find(validated.skill);
    return this.addUnguarded(skill && !validated.rejected ? this.guard(validated, skill) : validated);
  }

  /** For a call that a user's agent kept to itself, so that no guard could stop it. */
  addUnguarded(call: Call): Call {
    const { turn, tools, tokens } = this;
    turn.calls.push(call);
    this.calls.push({ call, time: Date.now(), user: turn.user, tools, tokens });
    return call;
  }

  endTurn(ending: Ending, answer?: string): void {
    Object.assign(this.turn, { ending, answer });
    if (ending !== 'early' && ending !== 'call-limit') return;
    for (const call of this.turn.calls)
      if (call.rejected && call.reply === this.replyNumber) call.hidden = true;
  }

  /** Ends the turn with a reply that has no usable call. */
  endTurnWith({ text, defect }: Pick<Reply, 'text' | 'defect'>): void {
    this.endTurn(defect ?? (text.trim() === '' ? 'empty' : 'answered'), text);
  }
}
