import type { Agent } from 'node:http';
import { TrialError } from '../../base/trial-error.ts';
import { isOnThisMachine, isWebAddress } from './endpoint.ts';

export const CHECK_PROXY = 'Check HTTPS_PROXY or HTTP_PROXY, or name the host in NO_PROXY.';

export interface Proxy {
  agent: Agent;
  /** Without its password. */
  host: string;
}

/** A model on this machine is always reached directly: to a proxy, that address means the proxy's own machine. */
export async function proxyFor(url: URL): Promise<Proxy | undefined> {
  if (isOnThisMachine(url.href)) return undefined;
  const found = (await import('proxy-from-env')).getProxyForUrl(url.href);
  if (!found) return undefined;
  // The library gives a bare host the model's scheme, while curl, and so users, take it to be http.
  const address = Object.values(process.env).includes(found) ? found : found.replace(/^https/, 'http');
  if (!isWebAddress(address))
    throw new TrialError('the proxy in the environment is not an http or https address', CHECK_PROXY);
  const agent =
    url.protocol === 'https:'
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(address, { keepAlive: true })
      : new (await import('http-proxy-agent')).HttpProxyAgent(address, { keepAlive: true });
  return { agent, host: new URL(address).host };
}
