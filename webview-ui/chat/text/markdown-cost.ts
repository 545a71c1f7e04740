const MAX_CHARACTERS = 40_000;
const MAX_LINES = 1500;
const MAX_WORD = 1000;
const MAX_MARK_PAIRS = 1500 ** 2;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){10}/m;

/** The parser is quadratic in nesting and in a paragraph's marks, so text past these limits is shown plain. */
export function isAffordableMarkdown(text: string): boolean {
  if (text.length > MAX_CHARACTERS || text.split('\n').length > MAX_LINES || DEEP_NESTING.test(text)) return false;
  const markPairs = text.split('\n\n').reduce((sum, block) => sum + block.split(/[*_~[\]<|]/).length ** 2, 0);
  return markPairs <= MAX_MARK_PAIRS && text.split(/\s/).every((word) => word.length <= MAX_WORD);
}
