// The clauses of a prompt in which the user tells the agent something, as opposed to asking, quoting or pasting.
import { type Clause, isOrder } from '../text/clauses';
import { overwrite, type Span } from '../text/pasted';
import { readProse } from '../text/prose';
import { askingClauses } from '../text/questions';
import { sentencesOf } from '../text/sentences';
import { otherVoices } from './voice';
import { has, type Wording, wordingOf } from './words';

export interface Statement extends Clause, Wording {
  isQuestion: boolean;
  /** False in quoted prose and in what was pasted. */
  isOwn: boolean;
}

/** Longer than any rule that a person types as one clause. */
const MAX_CLAUSE_CHARS = 400;
/** A rule that follows an order with no punctuation: "fix the header dont touch vendor/". */
const RUN_ON =
  /(?<= )(?:(?:do not|don'?t|never) (?:ever )?(?:touch|edit|modify|change|run|commit|push)\b|without \w+ing\b)/i;
const DESCRIBES =
  /\b(?:that|which|where|when|why|if|sure|whether|to|should|must|i|we|they|you|titled|called|named|say|saying)\s*$|\b(?:that|which|sure|why|if)\b/i;

/** `pastes` are the texts that the prompt box saw pasted. */
export function statementsOf(text: string, pastes: string[] = []): Statement[] {
  const { pasted, words, clauses } = readProse(text);
  const keyedIn = withoutPastes(text, pastes);
  const voices = otherVoices(overwrite(text, pasted, ' '), text);
  const short = clauses.filter((clause) => clause.text.length <= MAX_CLAUSE_CHARS).flatMap(splitRunOn);
  const asking = askingClauses(short, words);
  return short.map((clause) => {
    const typed = text.slice(clause.start, clause.end);
    const keyed = keyedIn.slice(clause.start, clause.end);
    const isOwn = !voices.some((voice) => overlaps(voice, clause)) && (keyed === typed || givesAnOrder(keyed));
    return { ...clause, ...wordingOf(typed), text: typed, isQuestion: asking.has(clause), isOwn };
  });
}

/** A pasted sentence that the user has since reworded is their own. */
function withoutPastes(text: string, pastes: string[]): string {
  const chars = text.split('');
  for (const sentence of new Set(pastes.flatMap(sentencesOf))) {
    for (let at = text.indexOf(sentence); at >= 0; at = text.indexOf(sentence, at + sentence.length)) {
      chars.fill(' ', at, at + sentence.length);
    }
  }
  return chars.join('');
}

/** In "never edit <a pasted path>", the user typed the words that count. */
function givesAnOrder(keyed: string): boolean {
  return has(wordingOf(keyed).words, 'not', 'never', 'always', 'closed', 'keep', 'change', 'read', 'run');
}

export function overlaps(first: Span, second: Span): boolean {
  return first.start < second.end && second.start < first.end;
}

function splitRunOn(clause: Clause): Clause[] {
  const at = RUN_ON.exec(clause.text)?.index ?? 0;
  const before = clause.text.slice(0, at).trimEnd();
  if (at === 0 || !isOrder(before) || DESCRIBES.test(before) || /^(?:do|never|always)\b/i.test(before)) return [clause];
  return [
    { ...clause, text: before, end: clause.start + before.length },
    { ...clause, text: clause.text.slice(at), start: clause.start + at, joint: ',' },
  ];
}
