// One wording for every transport: the cause, then the next step.
import { oneLine } from '../text/clip';
import { messageOf } from '../workspace/errors';
import { redactSecrets } from '../workspace/secrets';
import type { Endpoint } from './transport';

const DETAIL_LENGTH = 200;
/** Our part of a request, the longest prompt that is routed, and a reply. */
const SMALLEST_CONTEXT = 8192;

export const refused = (model: string): string =>
  `${model} refused the request. If that keeps happening, choose another model.`;

export const cutOff = (model: string): string =>
  `The reply of ${model} was cut off. If that keeps happening, choose a model that reasons less or has a larger context.`;

export const invalidReply = (model: string, detail: string): string =>
  `${model} sent an invalid reply (${detail}). If that keeps happening, check the base URL or choose another model.`;

/** Another program's message, made fit for one line of a card. */
export function excerpt(message: string): string {
  return oneLine(redactSecrets(message), DETAIL_LENGTH).replace(/\.$/, '');
}

/** Its message completes "Could not reach example.com …". It never holds the proxy's password. */
export class ProxyError extends Error {}

/** What both SDKs export. Bundling renames the classes, so only `instanceof` tells them apart. */
interface SdkErrors {
  APIError: abstract new (...args: never[]) => Error & { status: number | undefined };
}

export function sdkFailure(error: unknown, { APIError }: SdkErrors, { url, key, model }: Endpoint): string {
  const { host } = new URL(url);
  const detail = excerpt(key ? messageOf(error).replaceAll(key.value, '[redacted]') : messageOf(error));
  // Both SDKs hand over whatever a 200 holds, so a page or foreign JSON fails only when it is read.
  if (!(error instanceof APIError)) return invalidReply(host, 'not a complete reply of this API');

  const { status, cause } = error;
  if (cause instanceof ProxyError) return `Could not reach ${host} ${cause.message}`;
  if (status === undefined)
    return `Could not reach ${host}. Check the connection, the base URL and that the server is running.`;
  if (status === 401 || status === 403) {
    return key
      ? `${host} rejected the API key from ${key.source} (${status}). Replace the key, or remove it to use your agent's login.`
      : `${host} wants an API key (${status}). Choose the slm-openai-v2 normalizer and set the server's key as the OpenAI key.`;
  }
  if (status === 429)
    return `${host} reports a rate limit or a spent quota (429). Wait a moment, or check the account's credit.`;
  if (/context[ _](?:size|length|window)/i.test(detail)) {
    return `The request does not fit the context of ${model} at ${host}. Give the model at least ${SMALLEST_CONTEXT} tokens (llama.cpp: --ctx-size).`;
  }
  if (status >= 500) return `${host} had a server error (${status}). Try again later.`;
  return `${host} rejected the request for ${model} (${detail}). Check the model id and the base URL.`;
}
