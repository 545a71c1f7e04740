const BYTES_PER_TOKEN = 4;

/** An estimate, and shown as one: Claude's tokenizer is not public, and Codex's is larger than this extension. */
export function tokensInBytes(bytes: number): number {
  return Math.sign(bytes) * Math.ceil(Math.abs(bytes) / BYTES_PER_TOKEN);
}

export function estimateTokens(text: string): number {
  return tokensInBytes(Buffer.byteLength(text));
}
