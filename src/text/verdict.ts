/** A turn's verdict on its checks, in the same words wherever it is shown. */
export const STATE_WORDS = { passed: 'checks passed', failed: 'checks failed', unchecked: 'not checked', none: null };
