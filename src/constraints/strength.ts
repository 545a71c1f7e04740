// Whether one clause is a rule, and whether its wording says that it lasts.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { anyOf, wordSet } from '../text/cues';
import { VERB_LAST } from './languages';
import { PERMITS } from './permission';
import type { Statement } from './statements';
import { has, type Word, type Wording, without } from './words';

/** After "don't" or "never", these make an idiom or a report and no order. */
const NO_ORDER = new RegExp(
  `^${anyOf(`
  mind know understand get got see seen saw think thought remember forget hesitate worry bother care even like have had
  been was heard knew did made went came ran said meant seem work load appear need i we you they it this that
  on at with by for from into via before after more less
  \\w+[^e]ed \\w+[^su]s \\w{4,}ly
`)}$`,
);
/** "Always show the total" says what the program should do, which is one task. */
const OF_THE_PROGRAM = wordSet('show display hide render return redirect open close scroll retry default sort');
const HOW_TO_WORK = wordSet(
  'ask answer reply respond speak talk tell explain prefer keep leave follow work be wait stick',
);
const LIKELY_RULE = new RegExp(
  `^${anyOf(`
  no_(?:new|extra|more|external|third[-_]party|breaking|magic|hard-?cod\\w+|inline|global|emojis?|comments)
  (?:keep|leave)_.+_(?:stable|the_same|intact|compatible|alone|unchanged|untouched|as[-_]is) preserve stick_(?:to|with)
  use_.+_(?:only$|not|instead_of) only_use use_only prefer avoid (?:all|every)_.+_(?:must|should|have_to)
  .+_(?:off[-_]limits|out_of_scope|is_read-only) .+_(?:must|has_to|have_to)_(?:stay|remain|keep)
  (?:we|.+_must|.+_should)_(?:always|never) (?:i|we)_(?:\\w+_)?(?:don'?t|do_not|never)_(?:\\w+_)?want
`)}\\b`,
  'i',
);

/** `lasting` for "never" or "always" before an order and for "from now on"; `likely` for any other prohibition. */
export function strengthOf(statement: Statement): 'lasting' | 'likely' | null {
  const { words, language, text } = statement;
  if (has(words, 'fromNowOn') && !PERMITS.test(text)) {
    const opens = without(words, 'filler', 'pause', 'or')[0]?.role === 'fromNowOn';
    if (opens || (language === 'English' ? isOrder(text) || verbOf(statement) : language !== 'Chinese'))
      return 'lasting';
  }
  const verb = verbOf(statement);
  if (!verb) return LIKELY_RULE.test(withoutLeadIn(text.replaceAll('’', "'"))) ? 'likely' : null;
  const isOfProgram = OF_THE_PROGRAM.has(verb.key) && !/\bme\b/.test(text);
  return has(words, 'never', 'always') && !isOfProgram && saysItLasts(statement) ? 'lasting' : 'likely';
}

/** What goes with "from now on" must be an order: "in future users can upload" is about the program. */
export function addressesAgent({ words, language }: Wording): boolean {
  const [first, second] = without(words, 'filler', 'pause', 'or');
  const opener = (first?.role === 'fromNowOn' ? second : first) ?? { key: '', role: 'unknown', text: '' };
  if (language !== 'English' || has([opener], 'not', 'never', 'always', 'only', 'closed', 'keep', 'path', 'condition'))
    return true;
  // "Make it easy to extend in the future" is one task, and "in future we could" is a prospect.
  const isVague = words.some(({ key }) => key.endsWith('future'));
  if (isVague && first?.role !== 'fromNowOn') return false;
  return isOrder(opener.key) || HOW_TO_WORK.has(opener.key) || (!isVague && /^(?:i|we|no)\b/.test(opener.key));
}

/** In "don't make it always red", the word belongs to the object. */
function saysItLasts({ words, language }: Statement): boolean {
  const said = without(words, 'filler', 'pause', 'or', 'fromNowOn');
  return language !== 'English' || has(said.slice(0, 2), 'never', 'always') || said.at(-1)?.key === 'ever';
}

/** The verb of a clause that is an order with "don't", "never" or "always". */
function verbOf({ words, language }: Statement): Word | undefined {
  const said = without(words, 'filler', 'pause', 'or', 'forNow', 'fromNowOn', 'byHand');
  const rest = without(said, 'not', 'never', 'always');
  if (language !== 'English') {
    if (
      rest.length === said.length ||
      (VERB_LAST.includes(language) && has(rest, 'remark') && rest[0]?.role !== 'change')
    )
      return undefined;
    const ends = [...rest.slice(0, 1), ...(VERB_LAST.includes(language) ? rest.slice(-1) : [])];
    return ends.find(
      (word) => has([word], 'change', 'read', 'run', 'verb') || (word.role === 'order' && !has(said, 'not', 'never')),
    );
  }
  const [opening] = said;
  const [verb] = rest;
  if (!opening || !verb || opening === verb || opening.key === 'ever') return undefined;
  // "Always the same error", "stop the server".
  if (/^(?:the|a|my|in)$/.test(words[words.indexOf(verb) - 1]?.key ?? '')) return undefined;
  const key = verb.key.split(' ')[0] ?? '';
  if (opening.role === 'always') return isOrder(key) || HOW_TO_WORK.has(key) ? verb : undefined;
  const isInItsForm =
    /^(?:avoid|stop|without|refrain from)$/.test(opening.key) === /^\w{2,}(?<!th|br|str)ing$/.test(key);
  return isInItsForm && /^[a-z]/.test(key) && !NO_ORDER.test(key) ? verb : undefined;
}
