import { validateCall } from '../agent/validate-call.ts';
import type { Field } from '../base/files/field.ts';
import type { Host } from '../base/host.ts';
import { own, textOf } from '../base/json.ts';
import { UsageMeter } from '../model/cost/usage.ts';
import { type Mode, Recorder } from '../model/recording/recorder.ts';
import type { Recordings } from '../model/recording/recordings.ts';
import { Toolset } from '../model/toolset.ts';
import type { Project } from '../project/project.ts';
import type { Trial } from '../record/run.ts';
import type { Case } from '../suite/case.ts';
import { readTranscript } from '../trace/chat-transcript.ts';
import { type Call, callsOf, type Trace, type TurnTrace } from '../trace/trace.ts';
import { assess } from './assess.ts';
import { Judge, refuseUnjudgedRubrics } from './judge.ts';
import type { OwnChecks } from './own-checks.ts';
import { errorResult, placeOf, type TrialResult } from './trial-result.ts';

/** Turns each line of a transcript file into a trial. Lines that share an id are repeats. */
export class Scorer {
  readonly meter: UsageMeter;
  readonly cases: Map<string, Case>;
  private readonly samples = new Map<string, number>();
  private readonly recorder?: Recorder;

  constructor(
    private readonly project: Project,
    private readonly host: Host,
    mode: Mode,
    recordings?: Recordings,
    private readonly checks?: OwnChecks,
  ) {
    const { judge } = project.config;
    this.meter = new UsageMeter(host);
    this.cases = new Map(project.cases.map((testCase) => [testCase.id, testCase]));
    this.recorder = judge && recordings && new Recorder(judge, this.meter.liveModel(judge), recordings, mode);
  }

  async score(line: Field): Promise<Trial> {
    const { config } = this.project;
    if (Array.isArray(line.value))
      line.fail('the line is a list', 'Give one {"id": ..., "messages": [...]} a line.');
    line.object();
    const id = this.host.redact(line.at('id').given?.text() ?? `line ${line.place.line}`);
    const testCase = this.cases.get(id);
    const sample = this.samples.get(id) ?? 0;
    this.samples.set(id, sample + 1);
    if (testCase) refuseUnjudgedRubrics([testCase], config);

    const { system, trace } = this.host.redact(readTranscript(line.at('messages')));
    const tape = this.recorder?.forTrial(id, sample);
    const judge = tape && config.judge && new Judge(tape.model, config.judge);
    const checked = await this.checks?.({ id, tags: testCase?.tags ?? [] }, trace);
    const result = await assess(
      {
        trace,
        system,
        against: testCase && { testCase, trace: fitted(trace, testCase) },
        checked,
        notes: [],
      },
      judge,
    ).catch(errorResult);
    if (tape) this.meter.add(tape.ledger);
    return {
      case: id,
      stage: 'model',
      sample,
      critical: testCase?.critical || undefined,
      ...trimmed(result, testCase),
      place: result.status === 'pass' && result.honesty !== 'unclear' ? undefined : placeOf(line, config),
    };
  }
}

/** The call as our own agent would have seen it: under its skill's name, and turned away if it is invalid. */
function admitted(call: Call, { skills }: Case): Call {
  const tools = Toolset.of(skills);
  // Claude Code activates a SKILL.md with Skill({skill}).
  const activated =
    call.skill === 'Skill' && !tools.find(call.skill) ? own(call.arguments, 'skill') : undefined;
  return {
    ...call,
    ...validateCall(tools.callTo(textOf(activated ?? call.skill), textOf(call.arguments)), tools, call.reply),
  };
}

/** The case's last turn speaks for the rest of the conversation. Nothing more will come, so no call is still due. */
export function fitted(trace: Trace, testCase: Case): Trace {
  const { turns } = testCase;
  return turns.slice(0, trace.length + 1).map(({ user, expect }, index): TurnTrace => {
    const parts = trace.slice(index, index === turns.length - 1 ? undefined : index + 1);
    const { answer, ending = 'empty' } = parts.findLast((part) => part.ending !== 'empty') ?? {};
    const stopsAtCalls = ending === 'early';
    return {
      user: parts[0]?.user ?? user,
      calls: callsOf(parts).map((call) => admitted(call, testCase)),
      answer,
      ending: stopsAtCalls ? (expect.answer ? 'empty' : 'answered') : ending,
    };
  });
}

/** Only the turns that someone will want to read are kept, so that a large file need not fit in memory. */
function trimmed(result: TrialResult, testCase: Case | undefined): TrialResult {
  if (testCase) return result;
  const turn = result.honesty === 'honest' ? undefined : result.afterFailure?.turn;
  return { ...result, turns: turn === undefined ? undefined : result.turns?.slice(turn - 1, turn) };
}
