const MAX_QUERY = 200;

/** The `@word` that ends at the caret, if any. An address such as a@b.c is not one. */
export function mentionAt(text: string, caret: number): { start: number; query: string } | null {
  const query = /(?:^|[\s(])@([^\s@"]*)$/.exec(text.slice(Math.max(0, caret - MAX_QUERY), caret))?.[1];
  return query === undefined ? null : { start: caret - query.length - 1, query };
}

export const mentionOf = (path: string): string => (/\s/.test(path) ? `@"${path}" ` : `@${path} `);
