import { type Files, type Result, TestProject } from './project.ts';

/** The agent's words, a user's message, or a call with the tool's result. */
export type Step = string | { user: string } | [skill: string, args: object, result?: unknown];

export function messagesOf(user: string, ...steps: Step[]): object[] {
  const later = steps.flatMap((step, index): object[] => {
    if (typeof step === 'string') return [{ role: 'assistant', content: step }];
    if ('user' in step) return [{ role: 'user', content: step.user }];
    const [name, args, result] = step;
    const id = `call_${index}`;
    const call = { id, type: 'function', function: { name, arguments: JSON.stringify(args) } };
    const content = typeof result === 'string' ? result : JSON.stringify(result);
    return [
      { role: 'assistant', content: null, tool_calls: [call] },
      ...(result === undefined ? [] : [{ role: 'tool', tool_call_id: id, content }]),
    ];
  });
  return [{ role: 'user', content: user }, ...later];
}

export function score(lines: object[], files: Files = {}): Promise<Result> {
  const text = lines.map((line) => JSON.stringify(line)).join('\n');
  return new TestProject({ 'log.jsonl': text, ...files }).command(['score', 'log.jsonl']);
}
