const SENTENCE_END = /(?<=[.!?;])(?<!\b(?:e\.g|i\.e|vs)\.)\s+|(?<=[。！？；])|[\r\n]+/;

/** Each sentence keeps its closing mark and is a substring of the text. A line break ends a sentence too. */
export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END).flatMap((sentence) => sentence.trim() || []);
}
