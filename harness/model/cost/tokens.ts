import { cached } from '../../base/cached.ts';
import { textOf } from '../../base/json.ts';
import { sumOf } from '../../base/lists.ts';
import type { Skill } from '../../skill/skill.ts';
import { catalogueEntry } from '../catalogue.ts';
import type { Message, ModelRequest } from '../model.ts';
import type { Toolset } from '../toolset.ts';
import { renderTool } from './tool-rendering.ts';

/** What OpenAI bills around the text, as its usage figures show. From GPT-5 on, tools come with a longer preamble. */
const FRAMES = {
  usual: { tools: 11, call: 5 },
  fromGpt5: { tools: 91, call: 10 },
};
const MESSAGE_FRAME = 4;
const REPLY_FRAME = 3;

/** Whether this model counts tokens as `TokenCounter` does. For any other, our counts are estimates. */
export function isCountedLike(model: string | undefined): boolean {
  return /^(?:openai\/)?(?:(?:chat)?gpt-(?:4o|4\.\d|[5-9])|o[1-9])/i.test(model ?? '');
}

/** Counts what a model is shown, with OpenAI's o200k tokenizer. */
export class TokenCounter {
  private readonly known = new Map<string, number>();
  private readonly toolsets = new WeakMap<Toolset, number>();
  private readonly skills = new WeakMap<Skill, number>();

  /** The tokenizer is slow to load, so nothing imports it before this. */
  static async load(model?: string): Promise<TokenCounter> {
    const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
    const frame = FRAMES[/gpt-[5-9]/i.test(model ?? '') ? 'fromGpt5' : 'usual'];
    return new TokenCounter((text) => countTokens(text, { disallowedSpecial: new Set() }), frame);
  }

  private constructor(
    readonly ofText: (text: string) => number,
    private readonly frame: (typeof FRAMES)['usual'],
  ) {}

  /** The tokens that a skill adds to a request that has other tools. */
  ofSkill(skill: Skill): number {
    const { name, description, parameters, instructions } = skill;
    return cached(this.skills, skill, () =>
      this.ofDefinition(
        instructions
          ? `${catalogueEntry(skill)}\n// ${JSON.stringify(name)} |`
          : renderTool({ name, description, parameters: parameters.json }),
      ),
    );
  }

  /** The tokens that tools add to a request. They go into the system message, which is added if there is none. */
  ofTools(tools: Toolset, hasSystem: boolean): number {
    if (tools.definitions.length === 0) return 0;
    const count = cached(this.toolsets, tools, () =>
      sumOf(tools.definitions, (tool) => this.ofDefinition(renderTool(tool))),
    );
    return count + this.frame.tools + (hasSystem ? 0 : MESSAGE_FRAME);
  }

  ofRequest({ messages, tools }: Pick<ModelRequest, 'messages' | 'tools'>): number {
    const ofTools = this.ofTools(tools, messages[0]?.role === 'system');
    return REPLY_FRAME + ofTools + sumOf(messages, (message) => MESSAGE_FRAME + this.ofMessage(message));
  }

  ofResult(result: unknown): number {
    return this.ofText(textOf(result));
  }

  private ofMessage(message: Message): number {
    if (message.role !== 'assistant') return this.ofText(message.text);
    const { text, calls } = message.reply;
    // A call's name is counted twice, as it is repeated before the result.
    const ofCalls = sumOf(
      calls,
      (call) => this.ofText(call.name) * 2 + this.ofText(call.arguments) + this.frame.call,
    );
    return this.ofText(text) + ofCalls;
  }

  private ofDefinition(text: string): number {
    return cached(this.known, text, () => this.ofText(text));
  }
}
