import { createRequire } from 'node:module';
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { withDigitsFrom } from '../base/exact-json.ts';
import type { Host } from '../base/host.ts';
import { messageOf } from '../base/input-error.ts';
import { clip, excessOf, type JsonObject, own, parseJson } from '../base/json.ts';
import type { Redact } from '../base/secrets.ts';
import { TrialError } from '../base/trial-error.ts';
import type { McpServer } from '../config/mcp-config.ts';
import type { ServerListing } from '../skill/mcp-snapshot.ts';
import type { Skill } from '../skill/skill.ts';
import { HAS_PROCESS_GROUPS } from './kill-with-parent.ts';
import type { SkillAttempt } from './retries.ts';
import { withVariables } from './variables.ts';

/** Enough for 1,000 skills at one a page, and stops a server that never runs out of pages. */
const MAX_PAGES = 2000;
const KEPT_LOG_CHARS = 2000;
/** An older stdio server may never answer when asked for its protocol revision. */
const PROBE_MS = 5000;

/** One server, started or reached on first use, and again after it has died. */
export class McpConnection {
  private client?: Promise<Client>;
  private queue: Promise<unknown> = Promise.resolve();
  private log = '';
  private redactVariables: Redact = (value) => value;

  constructor(
    private readonly server: McpServer,
    private readonly host: Host,
  ) {}

  async list(): Promise<ServerListing> {
    const client = await this.connect();
    const { tools } = await client
      .listTools(undefined, this.limits())
      .catch((error: unknown) => this.failUnreachable(error));
    return this.redact({ server: client.getServerVersion()?.name, tools: tools as JsonObject[] });
  }

  /** Calls run one at a time: a server has state, and one call's crash must not be blamed on another. */
  call(skill: Skill, args: JsonObject): Promise<SkillAttempt> {
    const answer = this.queue.then(async () => {
      const client = await this.connect();
      const started = performance.now();
      const outcome = this.redact(await this.callNow(client, skill, args));
      return { outcome, latencyMs: performance.now() - started };
    });
    this.queue = answer.catch(() => {});
    return answer;
  }

  async close(): Promise<void> {
    await this.client?.then((client) => client.close()).catch(() => {});
  }

  private async callNow(
    client: Client,
    { name, parameters }: Skill,
    args: JsonObject,
  ): Promise<SkillAttempt['outcome']> {
    // The client is not given the output schema, since our checks describe a bad result better than it would.
    const toolDefinition = { name, inputSchema: parameters.json } as Tool;
    try {
      const { content, structuredContent, isError } = await client.callTool(
        { name, arguments: args },
        { ...this.limits(), toolDefinition },
      );
      const text = (content ?? [])
        .map((part) => String(own(part, 'text') ?? own(own(part, 'resource'), 'text') ?? `[${part.type}]`))
        .join('\n');
      if (isError) {
        const message = text || JSON.stringify(structuredContent ?? 'the tool failed');
        return { error: { code: 'TOOL_ERROR', message } };
      }
      const data = withDigitsFrom(text, structuredContent ?? parseJson(text));
      return { result: data === undefined || excessOf(data) ? text : data, formatted: text || undefined };
    } catch (error) {
      this.host.interrupt.throwIfAborted();
      if (error instanceof ProtocolError)
        return { error: { code: `MCP_${error.code}`, message: error.message } };
      const code = error instanceof SdkError ? error.code : undefined;
      if (code === SdkErrorCode.RequestTimeout)
        return { error: { code: 'TIMEOUT', message: `no result within ${this.server.timeoutSeconds} s` } };
      if (code !== SdkErrorCode.ConnectionClosed || 'url' in this.server.reach)
        return this.failUnreachable(error);
      this.client = undefined;
      return { error: { code: 'CRASH', message: this.withLog('the server stopped') } };
    }
  }

  private connect(): Promise<Client> {
    this.client ??= (async () => {
      const probe =
        'url' in this.server.reach ? undefined : { timeoutMs: Math.min(PROBE_MS, this.limits().timeout) };
      const client = new Client(
        { name: 'skillgauge', version: '1' },
        { versionNegotiation: { mode: 'auto', probe }, listMaxPages: MAX_PAGES, logger: {} },
      );
      const transport = this.transport();
      await client.connect(transport, this.limits()).catch(async (error: unknown) => {
        await transport.close();
        this.failUnreachable(error);
      });
      return client;
    })();
    return this.client;
  }

  private transport(): Transport {
    const { code: reach, redact } = withVariables(this.server.reach, this.host.env, false);
    this.redactVariables = redact;
    if ('url' in reach) {
      if (!URL.canParse(reach.url)) this.failUnreachable('its address is not a URL');
      return new StreamableHTTPClientTransport(new URL(reach.url), {
        requestInit: { headers: reach.headers, redirect: 'error' },
      });
    }
    const wrapped = HAS_PROCESS_GROUPS && {
      command: process.execPath,
      args: [createRequire(import.meta.url).resolve('#server-wrapper'), reach.command, ...reach.args],
    };
    const transport = new StdioClientTransport({ ...reach, ...wrapped, stderr: 'pipe' });
    this.log = '';
    transport.stderr?.on('data', (chunk) => {
      // Secrets are redacted before the log is cut, since half of one would not be recognised.
      this.log = this.redact(this.log + chunk).slice(-KEPT_LOG_CHARS);
    });
    return transport;
  }

  private limits(): { timeout: number; signal: AbortSignal } {
    return { timeout: this.server.timeoutSeconds * 1000, signal: AbortSignal.any([this.host.interrupt]) };
  }

  private failUnreachable(error: unknown): never {
    this.host.interrupt.throwIfAborted();
    const cause = [error, own(error, 'cause')].filter(Boolean).map(messageOf).join(': ');
    const what = 'url' in this.server.reach ? 'address and key' : 'command';
    throw new TrialError(
      clip(this.redact(`the MCP server ${this.server.name} gave no answer: ${this.withLog(cause)}`), 600),
      `Check its ${what}. With --mode replay, its snapshot and recorded results are used.`,
    );
  }

  private withLog(message: string): string {
    const lines = this.log.split('\n').filter((line) => line.trim());
    const mostUseful = lines.findLast((line) => /error|exception/i.test(line)) ?? lines.at(-1);
    return mostUseful ? `${message}; it wrote "${clip(mostUseful.trim(), 300)}"` : message;
  }

  private redact<Value>(value: Value): Value {
    return this.host.redact(this.redactVariables(value));
  }
}
