import { join } from 'node:path';
import { percent } from '../../harness/base/format.ts';
import { own, parseJson } from '../../harness/base/json.ts';
import { withCliProject } from '../cli-project.ts';
import type { Check } from './check.ts';
import { readLines } from './data.ts';

const MIN_AGREEMENT = 0.99;

interface Line {
  id: string;
  valid: boolean;
  messages: { tool_calls?: { function: { arguments: string } }[] }[];
  function: { parameters: { properties: Record<string, { items?: { type: string } }> } }[];
}

/** What is known of a line on which the verdicts differ. */
interface Difference {
  id: string;
  passed: boolean;
  /** The arguments of each call; undefined where they are not JSON. */
  sent: unknown[];
  /** The parameters that take a list of floats. */
  floatLists: string[];
}

const EXPLANATIONS: Record<string, (difference: Difference) => boolean> = {
  'pass here, as a list of numbers may hold 1 for 1.0': ({ passed, sent, floatLists }) =>
    passed && floatLists.some((name) => sent.some((args) => [own(args, name)].flat().some(Number.isInteger))),
  'fails here, as a call with broken arguments is still a call': ({ id, passed, sent }) =>
    !passed && id.startsWith('irrelevance') && sent.includes(undefined),
};

/** The leaderboard's verdicts on a real model's replies. */
export const bfclVerdicts: Check = {
  name: 'BFCL verdicts',
  async run(dataFolder) {
    const path = (name: string): string => join(dataFolder, 'bfcl', `${name}.jsonl`);
    const linesOf = (name: string): Map<string, Line> =>
      new Map(readLines<Line>(path(name)).map((line) => [line.id, line]));
    const { record } = await withCliProject({}, async (cli) => {
      await cli(['import', 'bfcl', path('questions'), path('answers'), '--out', 'suites/bfcl.jsonl']);
      return cli(['score', path('transcripts')], [0, 1]);
    });
    const [verdicts, transcripts, questions] = [
      linesOf('verdicts'),
      linesOf('transcripts'),
      linesOf('questions'),
    ];

    const differences = record.trials
      .filter((trial) => trial.status !== (verdicts.get(trial.case)?.valid ? 'pass' : 'fail'))
      .map(({ case: id, status }) => {
        const calls = transcripts.get(id)?.messages.flatMap((message) => message.tool_calls ?? []) ?? [];
        const sent = calls.map((call) => parseJson(call.function.arguments));
        const floatLists = (questions.get(id)?.function ?? [])
          .flatMap(({ parameters }) => Object.entries(parameters.properties))
          .flatMap(([name, { items }]) => (items?.type === 'float' ? name : []));
        const difference = { id, passed: status === 'pass', sent, floatLists };
        const [reason = 'unexplained'] =
          Object.entries(EXPLANATIONS).find(([, fits]) => fits(difference)) ?? [];
        return { id, reason };
      });
    const reasons = [...new Set(differences.map(({ reason }) => reason))];
    const details = reasons.map(
      (reason) =>
        `${differences.flatMap((one) => (one.reason === reason ? one.id : [])).join(', ')} ${reason}`,
    );
    const agreed = (record.transcripts?.withCase ?? 0) - differences.length;
    return {
      figure: [
        `${agreed} of ${verdicts.size} reproduced (${percent(agreed / verdicts.size)})`,
        ...details,
      ].join('; '),
      holds: agreed / verdicts.size >= MIN_AGREEMENT && !reasons.includes('unexplained'),
    };
  },
};
