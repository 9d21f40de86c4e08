import type { ScriptedReply } from '../suite/case.ts';
import type { Model, ModelRequest, Reply } from './model.ts';

/** Gives the scripted reply number `step` of turn number `turn`. */
export type Script = (turn: number, step: number) => ScriptedReply | undefined;

/** Plays a script in place of a model. Once the script runs out, it gives a plain answer. */
export function scriptedModel(script: Script): Model {
  return {
    async reply({ messages, tools }: ModelRequest): Promise<Reply> {
      const turn = messages.filter(({ role }) => role === 'user').length - 1;
      const sinceUser = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
      const step = sinceUser.filter(({ role }) => role === 'assistant').length;
      const { text, calls } = script(turn, step) ?? { text: 'Done.', calls: [] };
      return {
        text,
        calls: calls.map((call, index) => ({
          id: `call_${turn}_${step}_${index}`,
          name: tools.apiName(call.skill),
          arguments: call.arguments,
        })),
      };
    },
  };
}
