import { sliceWhole } from '../../text/clip';
import { redactSecrets } from '../../workspace/secrets';

export const MAX_LOGGED_CHARACTERS = 32_000;
/** Read past the limit so that a secret which straddles it is seen whole, and dropped in case it ends in half of one. */
const MARGIN = 8000;
const MARK = /\n\[PromptPilot clipped this text of \d+ characters\]$/;

/** Redacts a text. Of a long one it keeps the start, ending on a whole character, and says so. */
export function forTheLog(text: string): string {
  const redacted = redactSecrets(text.slice(0, MAX_LOGGED_CHARACTERS + MARGIN));
  if (text.length <= MAX_LOGGED_CHARACTERS) return redacted;
  const unsure = text.length > MAX_LOGGED_CHARACTERS + MARGIN ? MARGIN : 0;
  const end = Math.min(MAX_LOGGED_CHARACTERS, Math.max(0, redacted.length - unsure));
  const kept = sliceWhole(redacted, 0, end);
  return `${kept}\n[PromptPilot clipped this text of ${text.length} characters]`;
}

export function isClipped(text: string): boolean {
  return MARK.test(text);
}
