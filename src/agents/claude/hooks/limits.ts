// How much of a command's output Claude Code gives the model by itself.

/** A longer successful output goes to a file, and the model gets a preview. */
export const INLINE_CHARACTERS = 30_000;
/** Of a longer failing output the model gets two ends of half this size. */
export const FAILURE_CHARACTERS = 10_000;

const PREVIEW_CHARACTERS = 2_000;
/** Its own words around a preview, and in the middle of a failure. */
const PREVIEW_WORDING_BYTES = 120;
const CUT_WORDING_BYTES = 40;

export function previewBytes(start: string, savedPath: string): number {
  return Buffer.byteLength(start.slice(0, PREVIEW_CHARACTERS) + savedPath) + PREVIEW_WORDING_BYTES;
}

/** `start` is the output's first INLINE_CHARACTERS or more. What follows those is dropped before the ends are taken. */
export function failureBytes(start: string): number {
  if (start.length <= FAILURE_CHARACTERS) return Buffer.byteLength(start);
  const kept = start.slice(0, INLINE_CHARACTERS);
  const half = FAILURE_CHARACTERS / 2;
  return Buffer.byteLength(kept.slice(0, half) + kept.slice(-half)) + CUT_WORDING_BYTES;
}

export function failureCut(start: string): 'middle' | 'ending' | null {
  if (start.length > INLINE_CHARACTERS) return 'ending';
  return start.length > FAILURE_CHARACTERS ? 'middle' : null;
}
