import * as http from 'node:http';
import * as https from 'node:https';
import { gunzipSync } from 'node:zlib';

// Idle sockets are dropped before most servers would drop them, which would show up as a reset.
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };
const CLIENTS = {
  'http:': { request: http.request, agent: new http.Agent(KEEP_ALIVE) },
  'https:': { request: https.request, agent: new https.Agent(KEEP_ALIVE) },
};

/**
 * The part of `fetch` that the SDKs use for a request that is not streamed.
 * Node's own costs more than all the rest of a trial. Redirects are not followed, so a key goes nowhere else.
 */
export function leanFetch(address: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(String(address));
  const { request, agent } = CLIENTS[url.protocol as keyof typeof CLIENTS];
  const headers = { ...Object.fromEntries(init.headers as Headers), 'accept-encoding': 'gzip' };

  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method: init.method, headers, agent }, (incoming) => {
      const chunks: Buffer[] = [];
      incoming.on('data', (chunk: Buffer) => chunks.push(chunk));
      incoming.on('error', reject);
      incoming.on('end', () => resolve(responseOf(incoming, Buffer.concat(chunks), url)));
    });
    init.signal?.addEventListener('abort', () => outgoing.destroy(new Error('aborted')));
    outgoing.on('error', reject).end(init.body as Buffer);
  });
}

function responseOf(
  { statusCode: status = 0, headers }: http.IncomingMessage,
  body: Buffer,
  url: URL,
): Response {
  const text = async (): Promise<string> =>
    new TextDecoder().decode(headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body);
  return {
    ok: status >= 200 && status < 300,
    status,
    url: url.href,
    headers: {
      get: (name: string) => headers[name.toLowerCase()]?.toString() ?? null,
      entries: () => Object.entries(headers),
    },
    text,
    json: async () => JSON.parse(await text()),
  } as unknown as Response;
}
