import { Field } from '../../base/files/field.ts';
import { readSkill } from '../../skill/read-skill.ts';
import { ENABLE_TOOLS } from '../api/api-failure.ts';
import { type Model, type Reply, ServerFault } from '../model.ts';
import { Toolset } from '../toolset.ts';

// These words are part of the recordings' keys.
const QUESTION = 'What is the weather in Paris? Use the get_weather tool.';
const TOOL = {
  name: 'get_weather',
  description: 'Get the current weather in a city.',
  parameters: { city: { type: 'string', description: 'The name of the city.', required: true } },
};

/** Whether the server has recognised a call, even one that it could not use. */
export function showsCalling({ calls, defect, leaked }: Reply): boolean {
  return calls.length > 0 || (defect === 'malformed' && !leaked);
}

/**
 * Asks for a call that any model with tools can make, to tell a server's fault from a model's mistakes.
 * After `leaks`, the model is known to see the tools, so only another leak speaks against the server.
 */
export async function probeTools(model: Model, leaks: boolean): Promise<ServerFault | undefined> {
  const reply = await model.reply({
    messages: [{ role: 'user', text: QUESTION }],
    tools: Toolset.of([readSkill(Field.of(TOOL, 'the test call'))]),
    sample: 0,
  });
  if (reply.leaked) {
    return new ServerFault(
      'the server cannot call tools: it leaves calls in the text, even that of a trivial test request',
      'Give the server the tool-call parser or chat template that fits this model: see docs/models.md.',
    );
  }
  if (leaks || reply.defect || reply.calls.length > 0) return undefined;
  return new ServerFault(
    'the model cannot call tools, or the server ignores them: no reply holds a call, not even that to a trivial test request',
    ENABLE_TOOLS,
  );
}
