/** Moves a cut off the middle of a surrogate pair. */
const boundary = (text: string, at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);

export const head = (text: string, length: number): string => text.slice(0, boundary(text, length));
export const tail = (text: string, length: number): string =>
  text.slice(boundary(text, Math.max(0, text.length - length)));

export const ellipsize = (text: string, length: number): string =>
  text.length > length ? `${head(text, length)}…` : text;
