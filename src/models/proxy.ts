// Node's fetch ignores the proxy variables. The editor mends that for its extensions, and this does for `prpt`.
import { ProxyError } from './failures';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

/** Sends `fetch` through HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, except to this machine and the hosts in NO_PROXY. */
export function useProxyVariables(): void {
  const direct = globalThis.fetch;
  globalThis.fetch = async (url, init) => {
    const { protocol, hostname } = new URL(url instanceof Request ? url.url : url);
    const names = [...(protocol === 'https:' ? ['https_proxy'] : []), 'http_proxy', 'all_proxy'];
    const variable = names.flatMap((name) => [name, name.toUpperCase()]).find((name) => process.env[name]?.trim());
    if (!variable || !hostname || LOOPBACK.test(hostname)) return direct(url, init);
    try {
      const undici = await import('./undici');
      const value = process.env[variable]?.trim() ?? '';
      const proxy = value.includes('://') ? value : `http://${value}`;
      // Most proxies open a tunnel only to port 443, so plain HTTP is forwarded.
      const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false });
      // The package's types and Node's own describe the same requests and responses twice.
      return (await undici.fetch(String(url), { ...(init as object), dispatcher })) as unknown as Response;
    } catch (cause) {
      if (init?.signal?.aborted) throw cause;
      throw new ProxyError(`with ${variable} set. Check that proxy and its login, or add the host to NO_PROXY.`);
    }
  };
}
