/** The one notion of where a sentence ends. A line break ends one too. */
export const SENTENCE_END =
  /[.!?;]{1,9}(?=\s|$)(?<!\b(?:e\.g|i\.e|etc|vs)\.)|[\n\r。\uff01\uff1f\uff1b]+|(?<=[\u3040-\ud7af])[!?]/gi;

/** Each sentence keeps its closing mark and is a substring of the text. */
export function sentencesOf(text: string): string[] {
  const ends = [...text.matchAll(SENTENCE_END)].map(({ 0: mark, index }) => index + mark.length);
  return [0, ...ends].flatMap((start, at) => text.slice(start, ends[at]).trim() || []);
}
