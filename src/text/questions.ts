// The one reader of questions: which clauses ask, and whether a whole prompt only asks to be told something.
import { type Clause, isOrder, opening } from './clauses';
import { anyOf } from './cues';

const OPENS_A_QUESTION =
  /^(?:¿|(?:why|how|what|should (?:i|we)|shall|is (?:it|there)|are (?:you|we)|(?:do|did|don'?t|didn'?t) (?:i|we|you)(?! (?:ever|dare)))\b)/i;
/** These open a relative clause or a condition too, so they count only at the start of a prompt. */
const OPENS_A_PROMPT = opening(
  `${anyOf("whats? hows? why where(?:'?s)? which who is are does when_(?:is|do|does|should|would)")}\\b`,
);
const ASKS_TO_BE_TOLD = opening(
  `${anyOf('explain describe summari[sz]e compare eli5 (?:tell|teach|remind)_me (?:walk|talk)_me_through understand differences?_between pros_and_cons')}\\b`,
);
const PROPOSES_WORK =
  /^(?:(?:can|could|would|will) (?:you|u|we)|would it be possible|any chance|(?:how|what) about|why (?:not|don'?t))\b/i;

const opensAsQuestion = (clause: string): boolean => OPENS_A_QUESTION.test(clause);

/** Those that ask by themselves, and all of a sentence that opens and ends as a question. */
export function askingClauses(clauses: Clause[], words: string): Set<Clause> {
  const hasMark = ({ end }: Clause): boolean => /^\s*[?？]/.test(words.slice(end, end + 3));
  const opened = new Set(
    clauses.filter(({ joint, text }) => joint === null && opensAsQuestion(text)).map(({ sentence }) => sentence),
  );
  const whole = new Set(
    clauses.filter((clause) => opened.has(clause.sentence) && hasMark(clause)).map(({ sentence }) => sentence),
  );
  const asks = (clause: Clause): boolean =>
    hasMark(clause) || /[吗呢]$/.test(clause.text) || opensAsQuestion(clause.text);
  return new Set(clauses.filter((clause) => whole.has(clause.sentence) || asks(clause)));
}

/** `words` is the text that the clauses were cut from. In other languages only the question mark is read. */
export function isQuestion(clauses: Clause[], words: string): boolean {
  const asksToBeTold = ({ text }: Clause): boolean => ASKS_TO_BE_TOLD.test(text);
  // After "and", a verb may be the question's own: "how do I stash and apply it?"
  const isWork = ({ text, joint }: Clause): boolean =>
    PROPOSES_WORK.test(text) || (joint !== 'and' && isOrder(text) && !opensAsQuestion(text) && !/^do not/i.test(text));
  if (clauses.some((clause) => isWork(clause) && !asksToBeTold(clause))) return false;
  const asks = (clause: Clause): boolean => asksToBeTold(clause) || opensAsQuestion(clause.text);
  return clauses.some(asks) || OPENS_A_PROMPT.test(clauses[0]?.text ?? '') || /[?？؟](?:\s|$)/.test(words);
}
