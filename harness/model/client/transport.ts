import type { IncomingHttpHeaders, IncomingMessage, RequestOptions } from 'node:http';
import type { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { urlToHttpOptions } from 'node:url';
import { cached } from '../../base/cached.ts';
import { sumOf } from '../../base/lists.ts';
import { ApiFailure, connectionFailure, proxyRefusal } from '../api/api-failure.ts';
import { proxyFor } from './proxy.ts';

// This uses node:http, since Node's fetch costs more than all the rest of a trial.

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** Posts a body that is given in pieces, and fails with an `ApiFailure`. It follows no redirect. */
type Post = (url: string, headers: Record<string, string>, body: Buffer[]) => Promise<HttpReply>;

interface Route {
  request: typeof import('node:http').request;
  options: RequestOptions;
  origin: string;
  proxyHost?: string;
}

// Idle sockets are dropped before most servers would drop them, which would show up as a reset.
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };
const MAX_REPLY_MIB = 64;
const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;
const UTF8 = new TextDecoder();

/** `interrupt` ends every request that is on its way. */
export function createTransport(timeoutSeconds: number, interrupt: AbortSignal): Post {
  const routes = new Map<string, Promise<Route>>();
  const inFlight = new Set<(error: unknown) => void>();
  interrupt.addEventListener('abort', () => {
    for (const abandon of inFlight) abandon(interrupt.reason);
  });

  // Replies that arrive together are handled together. With system calls between them, a run takes 40% more CPU time.
  let turn: Promise<void> | undefined;
  function endOfTurn(): Promise<void> {
    turn ??= setImmediate().then(() => {
      turn = undefined;
    });
    return turn;
  }

  return async (url, headers, body) => {
    const { request, options, origin, proxyHost } = await cached(routes, url, () => routeTo(new URL(url)));
    interrupt.throwIfAborted();
    const size = sumOf(body, ({ length }) => length);
    return new Promise((resolve, reject) => {
      const outgoing = request({ ...options, headers });
      const timer = setTimeout(() => abandon(tooSlow(timeoutSeconds)), timeoutSeconds * 1000);
      function release(): void {
        clearTimeout(timer);
        inFlight.delete(abandon);
      }
      function abandon(error: unknown): void {
        release();
        reject(error instanceof ApiFailure ? error : connectionFailure(error, origin, proxyHost));
        outgoing.destroy();
      }
      inFlight.add(abandon);
      outgoing.on('error', abandon).on('response', (incoming) =>
        read(incoming, abandon, (reply) => {
          release();
          resolve(endOfTurn().then(() => reply));
        }),
      );
      if (proxyHost && options.protocol === 'https:')
        outgoing.on(
          'proxyConnect',
          ({ statusCode }) => statusCode === 200 || abandon(proxyRefusal(proxyHost, statusCode)),
        );
      outgoing.setHeader('accept-encoding', 'gzip, deflate, br').setHeader('content-length', size);
      for (const piece of body) outgoing.write(piece);
      outgoing.end();
    });
  };
}

async function routeTo(url: URL): Promise<Route> {
  const http = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const { request, Agent } = http as typeof import('node:http');
  const proxy = await proxyFor(url);
  // Only these options are kept, as node:http copies them three times for each request.
  const { protocol, hostname: host, port, path } = urlToHttpOptions(url);
  const agent = proxy?.agent ?? new Agent(KEEP_ALIVE);
  const options = { protocol, host, port, path, agent, method: 'POST' };
  return { request, options, origin: url.origin, proxyHost: proxy?.host };
}

function read(
  incoming: IncomingMessage,
  fail: (error: unknown) => void,
  finish: (reply: HttpReply) => void,
): void {
  const { statusCode: status = 0, headers } = incoming;
  const body = decompressed(incoming.on('error', fail));
  const chunks: Buffer[] = [];
  let size = 0;
  body
    .on('error', fail)
    .on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) body.destroy(new Error(`it is over ${MAX_REPLY_MIB} MiB`));
    })
    .on('end', () => finish({ status, headers, text: UTF8.decode(Buffer.concat(chunks)) }));
}

function decompressed(incoming: IncomingMessage): Readable {
  const encoding = incoming.headers['content-encoding'];
  if (encoding !== 'gzip' && encoding !== 'deflate' && encoding !== 'br') return incoming;
  const { createBrotliDecompress, createUnzip } = process.getBuiltinModule('node:zlib');
  return incoming.pipe(encoding === 'br' ? createBrotliDecompress() : createUnzip());
}

function tooSlow(seconds: number): ApiFailure {
  return new ApiFailure(
    'transient',
    `no reply within ${seconds} s`,
    'Raise model.timeout, or lower --concurrency.',
  );
}
