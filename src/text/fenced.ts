const MAX_ATTACHED_CHARACTERS = 1_000_000;

/** Code in a Markdown fence that nothing in it can close. */
export function fenced(code: string, language: string): string {
  if (code.length > MAX_ATTACHED_CHARACTERS) {
    throw new Error('A selection can have at most a million characters. Mention a file with @ instead.');
  }
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}${code.endsWith('\n') ? '' : '\n'}${fence}`;
}
