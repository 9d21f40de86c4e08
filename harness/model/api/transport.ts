import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { sumOf } from '../../base/lists.ts';
import { ApiFailure, connectionFailure, proxyRefusal } from './api-failure.ts';
import { createBatcher } from './batcher.ts';
import { proxyFor } from './proxy.ts';

// Plain node:http, since fetch and the SDKs each cost more than all the rest of a trial.

/** Where requests go. Redirects are not followed, so a key goes nowhere else. */
export interface Destination {
  url: URL;
  headers: Record<string, string>;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** Posts JSON that is given in pieces. It fails with an `ApiFailure`. */
export type Post = (body: Buffer[]) => Promise<HttpReply>;

// Idle sockets are dropped before most servers would drop them, which would show up as a reset.
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };
const MAX_REPLY_MIB = 64;
const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;
const UTF8 = new TextDecoder();

/** `interrupt` ends every request that is on its way. */
export async function connect(
  { url, headers }: Destination,
  timeoutSeconds: number,
  interrupt: AbortSignal,
): Promise<Post> {
  const http = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const { request, Agent } = http as typeof import('node:http');
  const proxy = await proxyFor(url);
  // No more than these, as node:http copies them three times for each request.
  const { protocol, hostname: host, port, path } = urlToHttpOptions(url);
  const options = {
    protocol,
    host,
    port,
    path,
    method: 'POST',
    agent: proxy?.agent ?? new Agent(KEEP_ALIVE),
    headers: { ...headers, 'content-type': 'application/json', 'accept-encoding': 'gzip, deflate, br' },
  };
  const batched = createBatcher();
  const inFlight = new Set<(error: unknown) => void>();
  interrupt.addEventListener('abort', () => {
    for (const abandon of inFlight) abandon(interrupt.reason);
  });

  return (body) =>
    new Promise((resolve, reject) => {
      const outgoing = request(options);
      const timer = setTimeout(() => abandon(tooSlow(timeoutSeconds)), timeoutSeconds * 1000);
      function release(): void {
        clearTimeout(timer);
        inFlight.delete(abandon);
      }
      function abandon(error: unknown): void {
        release();
        reject(error instanceof ApiFailure ? error : connectionFailure(error, url.origin, proxy?.host));
        outgoing.destroy();
      }
      inFlight.add(abandon);
      outgoing.on('error', abandon).on('response', (incoming) =>
        read(incoming, abandon, (reply) => {
          release();
          resolve(batched(reply));
        }),
      );
      if (proxy && protocol === 'https:')
        outgoing.on(
          'proxyConnect',
          ({ statusCode }) => statusCode === 200 || abandon(proxyRefusal(proxy.host, statusCode)),
        );
      send(outgoing, body);
    });
}

function send(outgoing: ClientRequest, body: Buffer[]): void {
  outgoing.setHeader(
    'content-length',
    sumOf(body, ({ length }) => length),
  );
  for (const piece of body) outgoing.write(piece);
  outgoing.end();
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
