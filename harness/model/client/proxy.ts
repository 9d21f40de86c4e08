import type { Agent } from 'node:http';
import { TrialError } from '../../base/trial-error.ts';
import { CHECK_PROXY } from '../api/api-failure.ts';
import { isOnThisMachine, isWebAddress } from '../api/endpoint.ts';

export interface Proxy {
  agent: Agent;
  /** The proxy's host and port, for messages. It holds no password. */
  host: string;
}

/** A model on this machine is always reached directly: to a proxy, that address means the proxy's own machine. */
export async function proxyFor(url: URL): Promise<Proxy | undefined> {
  if (isOnThisMachine(url.href)) return undefined;
  const found = (await import('proxy-from-env')).getProxyForUrl(url.href);
  if (!found) return undefined;
  // proxy-from-env gives a proxy without a scheme that of the model. Users expect http, as with curl.
  const address = Object.values(process.env).includes(found) ? found : found.replace(/^https/, 'http');
  if (!isWebAddress(address))
    throw new TrialError('the proxy in the environment is not an http or https address', CHECK_PROXY);
  const agent =
    url.protocol === 'https:'
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(address, { keepAlive: true })
      : new (await import('http-proxy-agent')).HttpProxyAgent(address, { keepAlive: true });
  return { agent, host: new URL(address).host };
}
