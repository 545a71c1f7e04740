// Tells a request for an explanation from a request for work, however either is phrased.
import { type Clause, isOrder, opening, withoutLeadIn } from '../../text/clauses';
import { anyOf, phrases } from '../../text/cues';

const PREAMBLE = new RegExp(
  `^(?:${anyOf('um+ hm+ wait well sorry (?:quick|dumb|stupid|noob)_question question out_of_curiosity in_(?:plain_english|simple_terms|short) in_general roughly')} )+`,
  'i',
);

const ASKS_TO_BE_TOLD = opening(
  `(?:briefly |quickly )?${anyOf(`
    explain describe summari[sz]e recap clarify compare eli5 tl;?dr teach_me tell_me remind_me (?:walk|talk|take)_me_through
    (?:help_me_)?understand (?:show_me|trace|outline|break_down|go_over)_(?:how|where|what|which) define_(?!an?\\b|the\\b)[a-z]+(?:_[a-z]+)?$ show_me_around
    give_me_(?:an?|the|some)_(?:\\w+_){0,2}(?:overview|summary|rundown|explanation|tour|idea|opinion|thoughts|advice|gist|example)
    (?:the_)?differences?_between pros_and_cons trade-?offs (?:any_|your_)?(?:thoughts|opinions?|advice)_(?:on|about)
    meaning_of (?:time|space)_complexity big[-_]o recommend_(?:an?|some|me) (?:an?_)?(?:quick_|short_)?(?:overview|explanation|summary|primer|rundown|intro|refresher|crash_course)_(?:of|on|to) never_(?:really_)?(?:understood|got) any_(?:reason|harm|downsides?|drawbacks?|gotchas|ideas?_(?:why|how|what)) not_sure_(?:i_understand|what_.{1,60}_(?:means|does))
    (?:give_me|suggest|brainstorm)_(?:\\w+_){0,3}(?:ideas|names) list_(?:the|all)(?!.*\\b(?:in|on)_(?:a|the)_(?:\\w+_)?(?:page|table|sidebar|readme|file|menu|dropdown))
    i_wonder_if_(?!you|we)\\w+ best_(?:way|practices?)_(?:to|for) (?:i'?m_|i_am_|i_was_)?(?:curious|confused) (?:i'?m_|i_was_)?wonder(?:ing)?_(?:what|why|how|whether|which)
    i_(?:still_)?(?:don'?t|do_not|never)_(?:really_|quite_|fully_)?(?:understand|understood|get|got)_(?:what|how|why|when|the) (?:i_)?(?:want|'d_like)_to_(?:know|understand)
  `)}\\b`,
);
const WH_WORD = anyOf("what(?:'?s)? wh?at wht waht hw why how(?:'?s)? where(?:'?s)? which who(?:'?s|se)?");
const AUXILIARY = anyOf("is are was were does did has should would will can could isn'?t aren'?t doesn'?t am");
const OPEN_QUESTION = opening(
  `(?:(?:in|on|at|for|from) )?(?:${WH_WORD}\\b(?! (?:i|we) (?:want|need))|when (?:${AUXILIARY}|do|to)\\b)`,
);
const CLOSED_QUESTION = opening(
  `(?:(?:is|are|does|am|was|were) \\S|should \\w+s (?:be|have) |(?:can|will|would) (?!you|u |ya |we |someone|not |be |need|like|love|prefer)\\S|(?:${AUXILIARY}|do|have) (?:i|we|you (?:know|think|recommend|ever|prefer))\\b)`,
);
const POLITE_ORDER = phrases(`
    (?:can|could|would|will)_(?:you|u|ya|someone)(?!_(?:please_|briefly_|quickly_)?(?:explain|tell|describe|summari[sz]e|clarify|walk|remind|compare|recommend|say|use|ever|show_me|give_me|help_me_understand))
    (?:can|could)_(?:we|i_(?:get|have)) (?:would_it_be|is_it)_possible_(?:for_you_)?to_(?:make|add|get|have|move|show|put|change) any_chance anything_you_can_do
    (?:do_you_)?mind_\\w+ing (?:how|what)_about_(?:we|\\w+ing) what_if_(?:we|you)_(?!had|were|don|didn|can|need|have|get|lose|want)\\w+ why_(?:don'?t_(?:you|we)|not_just) think_you_could if_you_(?:could|can)_(?!explain|tell)\\w+ are_you_able_to
    (?:way|think|wonder(?:ing)?_if)_(?:you|we)_(?:can|could) ^(?:can|could)_(?:the|this|that|these|those|they|it|our)_(?:\\w+_){0,3}(?:be|get|have|show|stay|also|go|use)
    (?:would|it'?d)_be_(?:nice|great|good|cool)
`);
const HAS_AN_OBJECT = /^\S+ (?:it|them|that|this|those|the|an?|any|all|me an?|out|into|why|up)\b/i;
const ABOUT_THE_ANSWER = opening(
  `(?:do not|keep the answer|do (?:i|we|you)|give (?:me )?an example|show me|keep it|make it (?:short|brief)|use an? (?:example|analogy)|point me)\\b`,
);
const STATES_A_WISH =
  /\b(?:it|they|that|this) should\b|^should (?!i |we |it |the |a |this |that |you |my |our |\w+s )\w|\bneeds? (?:fixing|to be fixed)\b/i;

const TAG_QUESTION = /\b(?:will|would|is|are|does|do|did|can) (?:it|they|we|that)\?\s*$/i;
/** "Tabs vs spaces", "rest or grpc for a small team". */
const WEIGHS_TWO = /^\S+(?: \S+)? (?:vs\.?|versus) \S|^\S+ or \S+ for /i;
/** These verbs are nouns as often: "default port for postgres?" */
const NOUN_QUESTION =
  /^(?:default|build|test|cache|log|search|hash|sort|return|load|merge|release|style) \w+ (?:for|of) [^,.]*\?$/i;

const WRITES_IT_DOWN =
  /\b(?:in|into|as|to) (?:an? |the |its )?(?:doc ?string|comment|jsdoc|changelog|pr description|new file)/i;
const REPORTS_A_FAULT = /\b(?:can'?t|cannot|won'?t|doesn'?t|isn'?t|fails?|crash(?:es)?|broken?|does nothing|hangs)\b/i;

/** `words` is the text that the clauses were cut from. */
export function isQuestion(typed: Clause[], words: string): boolean {
  const clauses = typed.map((clause) => ({
    ...clause,
    text: clause.text.slice(PREAMBLE.exec(clause.text)?.[0].length),
  }));
  if (NOUN_QUESTION.test(words.trim())) return true;
  if (clauses.some((clause, index) => isWork(clause, index === 0))) return false;
  if (clauses.some(({ text }) => ASKS_TO_BE_TOLD.test(text))) return !WRITES_IT_DOWN.test(words);
  if (clauses.length <= 2 && (WEIGHS_TWO.test(words.trim()) || TAG_QUESTION.test(words))) return true;
  // A bug report may end in a guess ("…, nginx maybe?") and is still a task.
  return (
    clauses.some(opensAsQuestion) || (/\?(?:\s|$)|, (?:right|correct)$/.test(words) && !REPORTS_A_FAULT.test(words))
  );
}

function opensAsQuestion({ text, joint }: Clause): boolean {
  if (OPEN_QUESTION.test(text)) return joint === null || !/^(?:which|where|who)\b/i.test(text);
  return CLOSED_QUESTION.test(text) && (joint === null || /^\w+ (?:it|there|that|i|we)\b/i.test(text));
}

function isWork(clause: Clause, isFirst: boolean): boolean {
  const { joint } = clause;
  const text = clause.text.replace(/^if (?:so|not|yes|it is) /i, '');
  if (ASKS_TO_BE_TOLD.test(text) || (ABOUT_THE_ANSWER.test(text) && !POLITE_ORDER.test(text))) return false;
  if (POLITE_ORDER.test(text) && !OPEN_QUESTION.test(text.replace(/^(?:how|what) (?:about|if)|^why (?:don|not)/i, '')))
    return true;
  if (!isFirst && /^(?:go ahead|un\w+ (?:it|them))$/i.test(text)) return true;
  if (STATES_A_WISH.test(text) && !OPEN_QUESTION.test(text) && !CLOSED_QUESTION.test(text)) return true;
  if (/ (?:vs\.?|versus) /.test(text) || /^\S+ or \S/.test(text)) return false;
  // After "and", a verb may be the question's own: "how do I stash and apply it?"
  if (joint === 'and')
    return /^(?:then )?(?:fix|add|update|remove|write|make|speed|swap|replace|delete|keep) (?:it|them|that|the|an?)\b/i.test(
      text,
    );
  return isFirst || joint === null
    ? isOrder(text)
    : (isOrder(text) && HAS_AN_OBJECT.test(withoutLeadIn(text))) || /^(?:please|pls) /i.test(text);
}
