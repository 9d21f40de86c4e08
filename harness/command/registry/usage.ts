import { streamJsonLines } from '../../base/files/stream-lines.ts';
import { sumOf } from '../../base/lists.ts';
import { TokenCounter } from '../../model/cost/tokens.ts';
import type { Skill } from '../../skill/skill.ts';
import { percentile } from '../../stats/percentile.ts';
import { mean } from '../../stats/rate.ts';
import { AUDIT_FORMAT } from '../../trial/audit.ts';

const RARE_SHARE = 0.01;

export interface SkillUse {
  name: string;
  calls: number;
  share: number;
  /** Among calls that ran real code. Mocks and stand-ins show nothing. */
  successRate: number | null;
  p50Ms: number | null;
  p99Ms: number | null;
  /** The mean input and output tokens of the replies that called it. */
  tokensPerCall: number | null;
  /** What its definition adds to every request that offers it; an estimate. */
  definitionTokens: number;
  isRare: boolean;
}

interface Tally {
  calls: number;
  outcomes: boolean[];
  latencies: number[];
  tokens: number[];
}

/** The use of each skill in audit logs, most used first. Empty when the logs hold no call by a model. */
export async function readUsage(
  files: string[],
  skills: Skill[],
  interrupt: AbortSignal,
): Promise<SkillUse[]> {
  const tallies = new Map(
    skills.map(({ name }): [string, Tally] => [name, { calls: 0, outcomes: [], latencies: [], tokens: [] }]),
  );
  for (const file of files) {
    for await (const line of streamJsonLines(file, interrupt)) {
      const format = line.at('format');
      if (format.given && format.value !== AUDIT_FORMAT)
        format.fail(`this audit log has format ${format.value}, which is unknown`, 'Upgrade skillgauge.');
      const tally = tallies.get(line.at('skill').text());
      // Calls that skillgauge itself brought about do not count as use.
      if (!tally || /^(?:golden|scripted|faults|compare)\//.test(String(line.at('conversation').value)))
        continue;
      tally.calls++;
      const status = line.at('status').choice(['ok', 'error', 'rejected', 'not run']);
      const source = line.at('source').value ?? 'real';
      if ((status === 'ok' || status === 'error') && source === 'real') tally.outcomes.push(status === 'ok');
      if (line.at('latencyMs').given) tally.latencies.push(line.at('latencyMs').number(0));
      const tokens = line.at('tokens').given;
      if (tokens)
        tally.tokens.push(
          typeof tokens.value === 'object'
            ? tokens.at('input').number(0) + tokens.at('output').number(0)
            : tokens.number(0),
        );
    }
  }
  interrupt.throwIfAborted();

  const total = sumOf([...tallies.values()], ({ calls }) => calls);
  if (total === 0) return [];
  const counter = await TokenCounter.load();
  return skills
    .map((skill): SkillUse => {
      const { calls, outcomes, latencies, tokens } = tallies.get(skill.name) as Tally;
      return {
        name: skill.name,
        calls,
        share: calls / total,
        successRate: outcomes.length > 0 ? mean(outcomes.map(Number)) : null,
        p50Ms: percentile(latencies, 0.5) ?? null,
        p99Ms: percentile(latencies, 0.99) ?? null,
        tokensPerCall: tokens.length > 0 ? Math.round(mean(tokens)) : null,
        definitionTokens: counter.ofSkill(skill),
        isRare: calls / total < RARE_SHARE,
      };
    })
    .sort((a, b) => b.calls - a.calls);
}
