// The one reader of questions: whether a clause opens as one, and whether a whole prompt only asks to be told something.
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

export function opensAsQuestion(clause: string): boolean {
  return OPENS_A_QUESTION.test(clause);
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
