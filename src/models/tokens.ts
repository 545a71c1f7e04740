/** Measured on the tool output of public sessions. Any other reader gets the usual rule of thumb. */
const BYTES_PER_TOKEN = new Map([
  ['claude', 3],
  ['codex', 4.1],
]);
const USUAL_BYTES_PER_TOKEN = 4;

/** An estimate, and shown as one: Claude's tokenizer is not public, and Codex's is larger than this extension. */
export function tokensInBytes(bytes: number, agent?: string | null): number {
  const bytesPerToken = BYTES_PER_TOKEN.get(agent ?? '') ?? USUAL_BYTES_PER_TOKEN;
  return Math.sign(bytes) * Math.ceil(Math.abs(bytes) / bytesPerToken);
}

export function estimateTokens(text: string, agent?: string | null): number {
  return tokensInBytes(Buffer.byteLength(text), agent);
}
