/** Whether Claude Code would look for a file to attach. */
export const hasMention = (text: string): boolean => /(?<![A-Za-z0-9\\])@\S/.test(text);

/** In Claude Code only a turn of its own can attach a file or begin with "/". */
export const needsOwnTurn = (text: string, images: unknown[]): boolean =>
  images.length > 0 || hasMention(text) || text.trimStart().startsWith('/');
