export const MAX_LOGGED_CHARACTERS = 32_000;

const MARK = /\n\[PromptPilot clipped \d+ more characters\]$/;

/** Keeps the start of a long text, ending on a whole character, and says how much is missing. */
export function clip(text: string): string {
  if (text.length <= MAX_LOGGED_CHARACTERS) return text;
  const kept = text.slice(0, MAX_LOGGED_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
  return `${kept}\n[PromptPilot clipped ${text.length - kept.length} more characters]`;
}

export function isClipped(text: string): boolean {
  return MARK.test(text);
}
