// Scores the offline rules on labelled prompts, for the tests and the benchmark alike.
import { readFileSync } from 'node:fs';
import { readPrompt } from '../../src/constraints/read';

/** Each line has a `prompt`, and the parts of it that are `standing`, `explicit` (safe to adopt) or `either`. */
export function scoreCorpus(path: string) {
  const lines = readFileSync(path, 'utf8').split('\n');
  const cases = lines.filter((line) => line.trim()).map((line) => JSON.parse(line.trim()));
  const score = { prompts: cases.length, adopted: 0, explicit: 0, wrong: [], missed: [], offers: [] };
  for (const { prompt, standing = [], explicit = [], either = [] } of cases) {
    const read = readPrompt(prompt, { standing: [], turnId: null, folder: '' });
    const quotes = read.standing.map(({ text }) => text);
    const isAmong = (part, parts) => parts.some((other) => overlap(prompt, part, other));
    // What can be read both ways counts neither for nor against.
    const judged = quotes.filter((quote) => isAmong(quote, standing) || !isAmong(quote, either));
    score.adopted += judged.length;
    score.explicit += explicit.length;
    score.wrong.push(...judged.filter((quote) => !isAmong(quote, standing)).map((quote) => ({ prompt, quote })));
    score.missed.push(...explicit.filter((quote) => !isAmong(quote, quotes)).map((quote) => ({ prompt, quote })));
    if (read.suggested.length > 0) score.offers.push({ prompt, quote: read.suggested.join(' | ') });
  }
  return score;
}

function overlap(prompt, first, second) {
  const [firstAt, secondAt] = [prompt.indexOf(first), prompt.indexOf(second)];
  if (firstAt < 0 || secondAt < 0) throw new Error(`"${firstAt < 0 ? first : second}" is not in its prompt.`);
  return firstAt < secondAt + second.length && secondAt < firstAt + first.length;
}
