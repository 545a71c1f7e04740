const MAX_CHARACTERS = 60_000;
const MAX_MARKS_PER_BLOCK = 1500;

/** The parser is quadratic in a paragraph's emphasis, link and nesting marks, so text past these limits stays plain. */
export function isAffordableMarkdown(text: string): boolean {
  if (text.length > MAX_CHARACTERS) return false;
  return text.split('\n\n').every((block) => block.split(/[*_~[\]>+-]/).length <= MAX_MARKS_PER_BLOCK);
}
