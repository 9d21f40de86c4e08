import { exactEntries, exactItems, holdingDigits } from '../base/big-numbers.ts';
import { parseExactJson } from '../base/exact-json.ts';
import { messageOf } from '../base/input-error.ts';
import { clip, exactAt, type JsonObject, own, textOf } from '../base/json.ts';
import { type HttpCode, sendsBody } from '../skill/implementation.ts';
import type { HttpMock } from '../suite/read-mocks.ts';

/** Runs in a worker, because nock takes over a whole process and trials run side by side. */
export async function httpSkill(
  code: HttpCode,
  mock?: HttpMock,
): Promise<(args: unknown) => Promise<unknown>> {
  const nock = mock && (await import('nock')).default;
  return async (args) => {
    const { url, init } = requestFor(code, args as JsonObject);
    if (!nock || !mock) return send(url, init);
    if (!nock.isActive()) nock.activate();
    nock.disableNetConnect();
    const interceptor = nock(url.origin)
      .intercept(() => true, code.method)
      .delay(mock.delaySeconds * 1000);
    if (mock.error) interceptor.replyWithError(mock.error);
    else interceptor.reply(mock.status, mock.body === undefined ? undefined : textOf(mock.body));
    try {
      return await send(url, init);
    } finally {
      nock.cleanAll();
      nock.restore();
    }
  };
}

function requestFor(
  { url: template, method, headers }: HttpCode,
  args: JsonObject,
): { url: URL; init: RequestInit } {
  const rest = Object.fromEntries(exactEntries(args));
  const url = new URL(
    template.replace(/\{(\w+)\}/g, (_match, name: string) => {
      delete rest[name];
      const text = textOf(exactAt(args, name) ?? '');
      // However they are encoded, these would lead to another path on the server.
      if (text === '.' || text === '..') throw new Error(`${name} cannot be "${text}"`);
      return encodeURIComponent(text);
    }),
  );
  // A redirect would carry the headers, and any key in them, to another address.
  const init: RequestInit = { method, headers, redirect: 'manual' };
  if (sendsBody(method)) {
    const withType = new Headers(headers);
    if (!withType.has('content-type')) withType.set('content-type', 'application/json');
    return { url, init: { ...init, headers: withType, body: textOf(holdingDigits(rest)) } };
  }
  for (const [name, value] of Object.entries(rest)) {
    for (const item of Array.isArray(value) ? exactItems(value) : [value])
      url.searchParams.append(name, textOf(item));
  }
  return { url, init };
}

async function send(url: URL, init: RequestInit): Promise<unknown> {
  try {
    const response = await fetch(url, init);
    const text = await response.text();
    if (response.ok) return parseExactJson(text) ?? text;
    // A word that is cut in half may be a secret, which would no longer be recognised and blanked.
    const message = text.length > 2000 ? clip(text, 2000).replace(/[\w.+/=%-]*…$/, '…') : text;
    return { error: { code: `HTTP_${response.status}`, message: message || `HTTP ${response.status}` } };
  } catch (error) {
    return { error: { code: 'UNREACHABLE', message: messageOf(own(error, 'cause') ?? error) } };
  }
}
