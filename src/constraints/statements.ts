// The clauses of a prompt in which the user tells the agent something, as opposed to asking, quoting or pasting.
import { type Clause, clausesOf, isOrder } from '../text/clauses';
import { findPasted, overwrite, ownWords, type Span } from '../text/pasted';
import { opensAsQuestion } from '../text/questions';
import { sentencesOf } from '../text/sentences';
import { otherVoices } from './voice';
import { has, type Wording, wordingOf } from './words';

export interface Statement extends Clause, Wording {
  isQuestion: boolean;
  /** False in quoted prose and in what was pasted. */
  isOwn: boolean;
  /** The clauses of one sentence have the same number. */
  sentence: number;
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
  const pasted = findPasted(text);
  const keyedIn = withoutPastes(text, pastes);
  const own = ownWords(text, pasted);
  const voices = otherVoices(overwrite(text, pasted, ' '), text);
  let inQuestion = false;
  let sentence = 0;
  return clausesOf(own)
    .filter((clause) => clause.text.length <= MAX_CLAUSE_CHARS)
    .flatMap(splitRunOn)
    .map((clause) => {
      const sentenceEnd = /[.!?？。\n]|$/.exec(
        own.slice(clause.end, clause.end + MAX_CLAUSE_CHARS).replace(/\.\S/g, ''),
      );
      if (clause.joint === null) inQuestion = opensAsQuestion(clause.text) && /[?？]/.test(sentenceEnd?.[0] ?? '');
      const endsAsQuestion = /^\s*[?？]/.test(own.slice(clause.end, clause.end + 3)) || /[吗呢]$/.test(clause.text);
      const typed = text.slice(clause.start, clause.end);
      const keyed = keyedIn.slice(clause.start, clause.end);
      if (clause.joint === null) sentence++;
      return {
        ...clause,
        ...wordingOf(typed),
        text: typed,
        isQuestion: inQuestion || endsAsQuestion || opensAsQuestion(clause.text),
        isOwn: !voices.some((voice) => overlaps(voice, clause)) && (keyed === typed || givesAnOrder(keyed)),
        sentence,
      };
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
    { text: clause.text.slice(at), start: clause.start + at, end: clause.end, joint: ',' },
  ];
}
