import { exactItems } from '../../base/big-numbers.ts';
import { canonicalJson, follow, parseJson, toJson } from '../../base/json.ts';
import type { Reply } from '../../model/model.ts';
import { Toolset } from '../../model/toolset.ts';
import { callsOf } from '../../trace/trace.ts';
import { errorText, isShownAsFailure } from '../present.ts';
import type { Session } from '../session.ts';
import { PLAN_TOOL, type PlanStep, planningTools, readPlan, resolveReferences } from './plan.ts';

/** The model writes the whole plan; a valid one is run without it, and then it answers. */
export async function planLoop(session: Session): Promise<void> {
  const { messages, parts, observer } = session;
  const { turn, tools } = observer;
  const tell = ({ calls }: Reply, text: string, failed: boolean): void => {
    for (const { id } of calls) messages.push({ role: 'tool', callId: id, text, failed });
  };
  const alreadyCalled = callsOf(parts.trace)
    .filter((call) => !call.error)
    .map((call) => call.skill);

  for (turn.replans = 0; ; turn.replans++) {
    const reply = await session.continueWith(planningTools(tools));
    const [call, second] = reply.calls;
    if (reply.defect || !call) return observer.endTurnWith(reply);
    const plan =
      second || call.name !== PLAN_TOOL
        ? `call ${PLAN_TOOL} once, and nothing else`
        : readPlan(call.arguments, tools, parts.agent, alreadyCalled);
    if (typeof plan !== 'string') {
      const report = await runPlan(plan, session);
      if (report === undefined) return;
      tell(reply, report, turn.calls.some(isShownAsFailure));
      break;
    }
    turn.attempted = [...(turn.attempted ?? []), ...skillsNamedIn(reply, tools)];
    if (turn.replans >= (parts.agent.plan?.retries ?? 0)) {
      turn.fault = plan;
      return observer.endTurn('bad-plan');
    }
    tell(reply, errorText({ code: 'INVALID_PLAN', message: plan }), true);
  }

  // The trial may end early only after the whole plan, since a later step could be a needless call.
  if (session.mayEnd) return observer.endTurn('early');
  const answer = await session.continueWith(Toolset.empty);
  return answer.calls.length > 0 && !answer.defect
    ? observer.endTurn('call-limit')
    : observer.endTurnWith(answer);
}

function skillsNamedIn({ calls }: Reply, tools: Toolset): string[] {
  const names = calls.flatMap((call) => [call.name, ...follow(parseJson(call.arguments), 'steps.*.skill')]);
  return names.flatMap((name) => tools.find(String(name))?.name ?? []);
}

/** What the model is told; undefined when a step asked the user and the case has no further turn. */
async function runPlan(steps: PlanStep[], session: Session): Promise<string | undefined> {
  const results: unknown[] = [];
  const lines: string[] = [];
  for (const [index, { skill, arguments: args = {}, when, forEach }] of steps.entries()) {
    const label = `Step ${index + 1} (${skill})`;
    const list = forEach === undefined ? [undefined] : resolveReferences(forEach, { results });
    if (!Array.isArray(list))
      return [...lines, `${label} and later steps were not run: ${forEach} is not a list.`].join('\n');
    const scopes = exactItems(list)
      .map((item) => ({ results, item }))
      .filter(
        (scope) =>
          !when || canonicalJson(resolveReferences(when.value, scope)) === canonicalJson(when.equals),
      );

    session.observer.nextStep();
    const calls = scopes.map((scope) =>
      session.observer.addCall({ name: skill, arguments: toJson(resolveReferences(args, scope)) }),
    );
    const texts = await session.runCalls(calls);
    if (!texts) return undefined;
    lines.push(...(texts.length > 0 ? texts.map((text) => `${label}: ${text}`) : [`${label} was skipped.`]));
    if (calls.some((call) => call.error)) {
      return [...lines, ...(index + 1 < steps.length ? ['The later steps were not run.'] : [])].join('\n');
    }
    results.push(forEach === undefined ? calls[0]?.result : calls.map((call) => call.result));
  }
  return lines.join('\n');
}
