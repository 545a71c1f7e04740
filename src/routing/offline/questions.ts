// Tells a request for an explanation from a request for work, however either is phrased.
import { anyOf, type Clause, isOrder, LEAD_IN, TASK_VERB } from '../../session/clauses';

const pattern = (source: string): RegExp => new RegExp(source, 'i');

const OPENING = `^(?:${anyOf('um+ hm+ wait well sorry (?:quick|dumb|stupid|noob)_question question out_of_curiosity in_general roughly')} )*${LEAD_IN}`;

const ASKS_TO_BE_TOLD = pattern(
  `${OPENING}(?:briefly |quickly )?${anyOf(`
    explain describe summari[sz]e clarify compare eli5 tl;?dr teach_me tell_me remind_me (?:walk|talk|take)_me_through
    (?:help_me_)?understand show_me_(?:how|where|what|which) define_(?!an?\\b|the\\b)\\w+$
    give_me_(?:an?|the|some)_(?:\\w+_){0,2}(?:overview|summary|rundown|explanation|tour|idea|opinion|thoughts|advice|gist|example)
    (?:the_)?differences?_between pros_and_cons trade-?offs (?:any_|your_)?(?:thoughts|opinions?|advice)_(?:on|about)
    best_(?:way|practices?)_(?:to|for) (?:i'?m_|i_am_|i_was_)?(?:curious|confused) (?:i'?m_|i_was_)?wonder(?:ing)?_(?:what|why|how|whether|which)
    i_(?:still_)?(?:don'?t|do_not|never)_(?:really_|quite_|fully_)?(?:understand|understood|get|got)_(?:what|how|why|when|the) (?:i_)?(?:want|'d_like)_to_(?:know|understand)
  `)}\\b`,
);
const WH_WORD = anyOf("what(?:'?s)? wh?at why how(?:'?s)? where(?:'?s)? which who(?:'?s|se)?");
const AUXILIARY = anyOf("is are was were does did has should would will can could isn'?t aren'?t doesn'?t am");
const OPEN_QUESTION = pattern(
  `${OPENING}(?:(?:in|on|at|for|from) )?(?:${WH_WORD}\\b(?! (?:i|we) (?:want|need))|when (?:${AUXILIARY}|do|to)\\b)`,
);
const CLOSED_QUESTION = pattern(
  `${OPENING}(?:(?:is|are|does|am|was|were) \\S|(?:${AUXILIARY}|do|have) (?:i|we|you (?:know|think|recommend|ever|prefer))\\b)`,
);
const POLITE_ORDER = pattern(
  `\\b${anyOf(`
    (?:can|could|would|will)_(?:you|u|ya|someone)(?!_(?:please_|briefly_|quickly_)?(?:explain|tell|describe|summari[sz]e|clarify|walk|remind|compare|recommend|say|use|ever|show_me|give_me|help_me_understand))
    (?:can|could)_(?:we|i_(?:get|have)) (?:would_it_be|is_it)_possible_(?:for_you_)?to_(?:make|add|get|have|move|show|put|change) any_chance
    (?:do_you_)?mind_\\w+ing (?:how|what)_about_(?:we|\\w+ing) why_(?:don'?t_(?:you|we)|not_just) think_you_could if_you_could are_you_able_to
    (?:would|it'?d)_be_(?:nice|great|good|cool)
  `)}\\b`,
);
const WORK_VERB = pattern(
  `^${LEAD_IN}(?:if (?:so|not|it is) )?${TASK_VERB} (?:it|them|that|this|those|the|an?|any|all|me an?|out|into|why|up)\\b`,
);
const ABOUT_THE_ANSWER = pattern(
  `^${LEAD_IN}(?:do not|do (?:i|we|you)|give (?:me )?an example|show me|keep it|make it (?:short|brief)|use an? (?:example|analogy)|point me)\\b`,
);
const STATES_A_WISH =
  /\b(?:it|they|that|this) should\b|^should (?:be|only|show|return)\b|\bneeds? (?:fixing|to be fixed)\b/i;

/** `words` is the text that the clauses were cut from. */
export function isQuestion(clauses: Clause[], words: string): boolean {
  const endsInQuestionMark = (clause: Clause) => words[clause.end] === '?';
  const told = clauses.findIndex((clause) => ASKS_TO_BE_TOLD.test(clause.text));
  const asked = clauses.findIndex(
    (clause, index) =>
      endsInQuestionMark(clause) ||
      (OPEN_QUESTION.test(clause.text) && (clause.joint !== 'and' || index === 0)) ||
      (CLOSED_QUESTION.test(clause.text) &&
        (clause.joint === null || /\b(?:it|there|that|i|we)\b/.test(clause.text.slice(0, 12)))),
  );
  const isComparison = clauses.length <= 2 && /^\S+(?: \S+)? (?:vs\.?|versus) \S/i.test(words.trim());
  if (told < 0 && asked < 0 && !isComparison) return false;
  return !clauses.some((clause, index) => index !== told && isWork(clause, index === 0));
}

function isWork({ text, joint }: Clause, isFirst: boolean): boolean {
  if (ASKS_TO_BE_TOLD.test(text) || ABOUT_THE_ANSWER.test(text)) return false;
  if (POLITE_ORDER.test(text) && !OPEN_QUESTION.test(text.replace(/^(?:how|what) about|^why (?:don|not)/i, '')))
    return true;
  if (STATES_A_WISH.test(text) && !OPEN_QUESTION.test(text) && !CLOSED_QUESTION.test(text)) return true;
  if (/ (?:vs\.?|versus) /.test(text) || /^\S+ or \S/.test(text)) return false;
  // After "and", a verb may be the question's own: "how do I stash and apply it?"
  if (joint === 'and') return /^(?:then )?(?:fix|add|update|remove|write|make) (?:it|them|that|the|an?)\b/i.test(text);
  return isFirst || joint === null ? isOrder(text) : WORK_VERB.test(text) || /^(?:please|pls) /i.test(text);
}
