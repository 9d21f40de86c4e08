import { digest } from '../../base/digest.ts';
import { canonicalJson } from '../../base/json.ts';
import { TrialError } from '../../base/trial-error.ts';
import type { ModelConfig } from '../../config/model-config.ts';
import type { Execution } from '../../skill/outcome.ts';
import { characterCount } from '../cost/prompt-size.ts';
import { type Message, type Model, type ModelRequest, type Reply, ServerFault } from '../model.ts';
import { cutIn, type Exchange } from './cut-prompt.ts';
import type { Recording } from './recording-file.ts';
import type { Recordings } from './recordings.ts';
import { showsCalling } from './tool-probe.ts';

export const MODES = ['auto', 'live', 'replay'] as const;
export type Mode = (typeof MODES)[number];

/** What one trial took from the model and the recordings. */
export interface ReplyLog {
  model: ModelConfig;
  replies: Reply[];
  /** The replies that were asked for now, and not replayed. */
  paid: Reply[];
  /** The replies that the trial could use, with their requests, for the checks of the server. */
  exchanges: Exchange[];
  keys: string[];
}

/** One trial's view of the recorder. */
export interface TrialRecorder {
  model: Model;
  /**
   * Gives a real skill result once, and its recording from then on. `identity` names the call.
   * In `auto` mode, a recorded failure that `isWorthRetrying` is checked by running the call again.
   */
  outcome(
    identity: unknown[],
    execute: () => Promise<Execution>,
    isWorthRetrying: (recorded: Execution) => boolean,
  ): Promise<Execution>;
  log: ReplyLog;
}

/** Wraps a model so that no sample is paid for twice. */
export class Recorder {
  /** Some reply has shown that the server can call tools. */
  hasSeenCall = false;
  private readonly identity: string;
  private readonly unusable = new Map<string, ServerFault>();
  /** The requests of this run, so that even `live` mode pays once for identical ones. */
  private readonly asked = new Map<string, Promise<Reply>>();
  /** Skill results of this run. A fault trial must go on from them, even in `live` mode. */
  private readonly executed = new Set<string>();

  constructor(
    readonly config: ModelConfig,
    private readonly live: Model,
    private readonly recordings: Recordings,
    private readonly mode: Mode,
    /** Tells apart two servers that use one name. */
    address?: string,
    private readonly isDryRun = false,
  ) {
    const { name, api, params } = config;
    this.identity = canonicalJson([name, api, params, ...(address ? [address] : [])]);
  }

  /** A trial that uses several models passes the same `keys` to each, to collect all its recordings in one list. */
  forTrial(caseId: string, sample: number, keys: string[] = []): TrialRecorder {
    const log: ReplyLog = { model: this.config, replies: [], paid: [], exchanges: [], keys };
    const labelFor = (key: string): Recording => ({ case: caseId, sample, step: log.keys.push(key), key });
    return {
      log,
      model: { reply: (request) => this.reply(request, labelFor(this.keyOf(request)), log) },
      outcome: (identity, execute, isWorthRetrying) => {
        // The keys so far stand for the conversation, and for the call's position in it.
        const key = digest(canonicalJson([caseId, log.keys, identity]));
        return this.outcome(labelFor(key), execute, isWorthRetrying);
      },
    };
  }

  /** Makes these requests fail with the fault, in this run and in replays. A later `auto` run asks again. */
  markUnusable(exchanges: Exchange[], fault: ServerFault): void {
    const { message, nextStep } = fault;
    for (const { key } of exchanges) {
      this.unusable.set(key, fault);
      const entry = this.recordings.get(key);
      if (entry && !entry.spoilt && this.mode !== 'replay' && !this.isDryRun)
        this.recordings.add({ ...entry, spoilt: { message, nextStep } });
    }
  }

  // This is part of the stored format: a change here orphans every recording.
  private keyOf({ messages, tools, sample, params }: ModelRequest): string {
    const parts = [this.identity, tools.digest, sample, JSON.stringify(messages.map(seenPartOf))];
    return digest((params ? [...parts, canonicalJson(params)] : parts).join('\n'));
  }

  private stored(key: string): Recording | undefined {
    return this.mode === 'live' ? undefined : this.recordings.get(key);
  }

  private async reply(request: ModelRequest, label: Recording, log: ReplyLog): Promise<Reply> {
    const { key } = label;
    const known = this.known(key);
    const reply = await (known ?? this.ask(request, label));
    if (!known) log.paid.push(reply);
    log.replies.push(reply);
    this.hasSeenCall ||= showsCalling(reply);
    if (!this.config.checkServer) return reply;

    const exchange = { key, tools: request.tools, characters: characterCount(request.messages), reply };
    const fault = cutIn(request, exchange, log.exchanges[0]);
    if (fault) {
      this.markUnusable([exchange], fault);
      throw fault;
    }
    log.exchanges.push(exchange);
    return reply;
  }

  private known(key: string): Reply | Promise<Reply> | undefined {
    if (this.unusable.has(key)) throw this.unusable.get(key);
    const stored = this.stored(key);
    const fault = this.config.checkServer && stored?.spoilt;
    if (fault && this.mode === 'replay') throw new ServerFault(fault.message, fault.nextStep);
    return (fault ? undefined : stored?.reply) ?? this.asked.get(key);
  }

  private ask(request: ModelRequest, label: Recording): Promise<Reply> {
    if (this.mode === 'replay') {
      throw new TrialError(
        'there is no recording: the case is new, or a skill, prompt or model setting has changed',
        'Run without --mode replay to record it.',
      );
    }
    const pending = this.live.reply(request).then((reply) => {
      this.recordings.add({ ...label, reply });
      return reply;
    });
    this.asked.set(label.key, pending);
    return pending;
  }

  private async outcome(
    label: Recording,
    execute: () => Promise<Execution>,
    isWorthRetrying: (recorded: Execution) => boolean,
  ): Promise<Execution> {
    const own = this.executed.has(label.key) && this.recordings.get(label.key)?.outcome;
    if (own) return own;
    const stored = this.stored(label.key)?.outcome;
    if (stored && !(this.mode === 'auto' && isWorthRetrying(stored))) return stored;
    const outcome = await execute();
    this.executed.add(label.key);
    if (stored && stored.error?.code === outcome.error?.code) return stored;
    if (this.mode !== 'replay') this.recordings.add({ ...label, outcome });
    return outcome;
  }
}

function seenPartOf(message: Message): unknown[] {
  if (message.role === 'tool') return [message.role, message.callId, message.text];
  if (message.role !== 'assistant') return [message.role, message.text];
  const { text, calls, carry, parts } = message.reply;
  const seen = calls.map((call) => [call.id, call.name, call.arguments, call.carry]);
  return [message.role, text, seen, parts ?? carry];
}
