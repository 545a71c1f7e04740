/** In an address, a quoted package name or a path, "@" is no mention. */
const MENTION = /(?<![A-Za-z0-9'"`/\\])@(?=\S)/g;
/** Codex takes these few for shell variables, so they can stay fit to copy. */
const SKILL = /\$(?!(?:HOME|PATH|PWD|SHELL|TMPDIR|USER)(?![\w:-]))(?=[\w:-])/g;
const READ_OF_A_PATH = 256;
const WORD_JOINER = '\u2060';

/**
 * Text that the user did not type in this prompt must stay text. Claude Code attaches the file of any `@path`, and
 * Codex runs any `$skill`, even after a backslash.
 */
export function inert(text: string): string {
  return escapeSkills(text.replace(MENTION, '\\@'));
}

export function escapeSkills(text: string): string {
  return text.replace(SKILL, () => `$${WORD_JOINER}`);
}

/** Escapes the mentions whose path is chosen, and those too long to judge. */
export function escapeMentions(text: string, isChosen: (path: string) => boolean): string {
  return text.replace(MENTION, (sign, at: number) => {
    const [whole = '', quoted] = /^(?:"([^"]*)|\S+)/.exec(text.slice(at + 1, at + 1 + READ_OF_A_PATH)) ?? [];
    return whole.length === READ_OF_A_PATH || isChosen(quoted ?? whole) ? '\\@' : sign;
  });
}
