/** In an address, a quoted package name or a path, "@" is no mention. */
const MENTION = /(?<![A-Za-z0-9'"`/\\])@(?=\S)/g;
/** A name in capitals is a shell variable, which should stay fit to copy. */
const SKILL = /\$(?=[\w:-]{0,64}[a-z])/g;
const READ_OF_A_PATH = 256;
const WORD_JOINER = '\u2060';

/**
 * Text that the user did not type in this prompt must stay text. Claude Code attaches the file of any `@path`, and
 * Codex runs any `$skill`, even after a backslash.
 */
export function inert(text: string): string {
  return text.replace(MENTION, '\\@').replace(SKILL, () => `$${WORD_JOINER}`);
}

/** Escapes the mentions whose path is chosen, and those too long to judge. */
export function escapeMentions(text: string, isChosen: (path: string) => boolean): string {
  return text.replace(MENTION, (sign, at: number) => {
    const [whole = '', quoted] = /^(?:"([^"]*)|\S+)/.exec(text.slice(at + 1, at + 1 + READ_OF_A_PATH)) ?? [];
    return whole.length === READ_OF_A_PATH || isChosen(quoted ?? whole) ? '\\@' : sign;
  });
}
