import { profileOf } from './profiles';

/** The rule of thumb, for a reader that is no agent. */
const USUAL_BYTES_PER_TOKEN = 4;

/** An estimate, and shown as one: a tokenizer is either not public, or larger than this extension. */
export function tokensInBytes(bytes: number, agent?: string | null): number {
  const bytesPerToken = profileOf(agent)?.bytesPerToken ?? USUAL_BYTES_PER_TOKEN;
  return Math.sign(bytes) * Math.ceil(Math.abs(bytes) / bytesPerToken);
}

export function estimateTokens(text: string, agent?: string | null): number {
  return tokensInBytes(Buffer.byteLength(text), agent);
}
