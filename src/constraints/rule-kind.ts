// Whether one clause is a rule, and whether its wording says that it lasts.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { anyOf, phrases, wordSet } from '../text/cues';
import { ENGLISH } from './languages';
import type { Statement } from './statements';
import { after, has, type Word } from './words';

const VERBS: Word['role'][] = ['change', 'run', 'use', 'act', 'order'];
const OPENERS: Word['role'][] = ['filler', 'pause', 'or', 'forNow', 'fromNowOn'];

/** After "don't" or "never", these make an idiom or a report and no order. */
const NO_ORDER = new RegExp(
  `^${anyOf(`
  mind know understand get got see seen saw think thought remember forget hesitate worry bother care really even like have
  had been was heard knew did made went came ran said meant seem work load appear need sure quite i we you they it the an?
  this that \\w+[^e]ed \\w+[^su]s \\w+ly \\w{3,}ing
`)}$`,
);
/** "Always show the total" says what the program should do, which is one task. */
const OF_THE_PROGRAM = wordSet('show display hide render return redirect open close scroll retry default');
/** Orders on how to work, beside the verbs that open a task. */
const HOW_TO_WORK = wordSet(
  'ask answer reply respond speak talk tell explain prefer keep leave follow work be wait stick',
);
const ONLY_A_PROSPECT = phrases(
  "might may maybe perhaps could would will i'?ll we'?ll plan(?:ning)? hope later whether",
);

const LIKELY_RULE = new RegExp(
  `^${anyOf(`
  no_(?:new|extra|more|external|third[-_]party|breaking|magic|hard-?cod\\w+|inline|global|emojis?|comments)
  (?:keep|leave)_.+_(?:stable|the_same|intact|compatible|alone|unchanged|untouched|as[-_]is) preserve stick_(?:to|with)
  use_.+_(?:only|instead_of_.+)$ (?:only_use|use_only) prefer (?:all|every)_.+_(?:must|should|has_to|have_to)
  .+_(?:off[-_]limits|out_of_scope) .+_(?:must|has_to|have_to)_(?:stay|remain|keep) .+_(?:must|should)_(?:always|never)
  (?:i|we)_(?:\\w+_)?(?:don'?t|do_not|never)_(?:\\w+_)?want
`)}\\b`,
  'i',
);
/** Only the task gives these a meaning, or they would forbid all further work. */
const TASK_OBJECT =
  /\b(?:it|them|that|this|those|these|anything|else|the rest|other \w+|any (?:changes|code|files?)|code|changes)$/i;

/** "Never …" or "always …" as an order, or "from now on". */
export function saysItLasts(statement: Statement): boolean {
  const { words, language, text } = statement;
  if (has(words, 'fromNowOn')) return opensOrCloses(statement) && !ONLY_A_PROSPECT.test(text);
  if (!has(words, 'never', 'always')) return false;
  if (language !== ENGLISH) return isForeignOrder(statement);
  const [first, ...rest] = fromOpening(words);
  if (first?.role === 'not') return forbids(statement) && (rest[0]?.role === 'never' || rest.at(-1)?.role === 'never');
  const [verb, object] = after(rest, 'never', 'pause');
  if (!verb || (OF_THE_PROGRAM.has(verb.key) && object?.key !== 'me')) return false;
  if (first?.role === 'always') return isOrder(verb.key) || HOW_TO_WORK.has(verb.key.split(' ')[0] ?? '');
  return first?.role === 'never' && first.key !== 'ever' && isVerb(verb);
}

/** "Don't …", "avoid …" and their like, as an order. */
export function forbids(statement: Statement): boolean {
  if (statement.language !== ENGLISH) return has(statement.words, 'not', 'never') && isForeignOrder(statement);
  const [first, ...rest] = fromOpening(statement.words);
  const [verb] = after(rest, 'never', 'pause');
  if (!verb || (first?.role !== 'not' && first?.role !== 'never')) return false;
  if (first.key === 'without' || first.key === 'stop') return /ing$/.test(verb.key) && !/thing$/.test(verb.key);
  // "Not sure" and "can't log in" are orders only after "you must" and the like.
  if (/^(?:not|cant|cannot|shouldnt)$/.test(first.key))
    return /^(?:\w+ )?(?:you|let'?s|try|be|make)\b/i.test(statement.text);
  return /avoid|refrain|want/.test(first.key) || isVerb(verb);
}

export function isLikelyRule(statement: Statement): boolean {
  return forbids(statement) || LIKELY_RULE.test(withoutLeadIn(statement.text.replaceAll('’', "'")));
}

export function isAboutThisTask(quote: string): boolean {
  return TASK_OBJECT.test(quote) || /^without /i.test(quote);
}

function fromOpening(words: Word[]): Word[] {
  const rest = after(words, ...OPENERS);
  return /^(?:ok|okay|you)$/.test(rest[0]?.key ?? '') && rest[0]?.key !== 'you' ? fromOpening(rest.slice(1)) : rest;
}

function isVerb({ key, role }: Word): boolean {
  return VERBS.includes(role) ? !key.endsWith('ing') : /^[a-z]/.test(key) && !NO_ORDER.test(key.split(' ')[0] ?? '');
}

function isForeignOrder({ words, language }: Statement): boolean {
  if (has(words, 'subject')) return false;
  const small: Word['role'][] = [...OPENERS, 'not', 'never', 'always'];
  const verbs = has(words, 'not', 'never') ? VERBS.filter((role) => role !== 'order') : VERBS;
  const ends = [after(words, ...small)[0], language.verbLast && after(words.toReversed(), ...small)[0]];
  return ends.some((word) => word && verbs.includes(word.role));
}

/** In the middle of a clause, "in the future" or "every time you" is part of a description. */
function opensOrCloses({ words, language }: Statement): boolean {
  const first = after(words, 'filler', 'pause', 'or', 'remark')[0];
  if (first?.role === 'fromNowOn') return !/time you|whenever you/.test(first.key) || !has(words, 'remark');
  const marker = words.find(({ role }) => role === 'fromNowOn');
  if (language !== ENGLISH) return !language.partFollows;
  return !/future|time you|whenever you|change|commit|at all times/.test(marker?.key ?? '') || isInstruction(words);
}

function isInstruction(words: Word[]): boolean {
  const [first] = fromOpening(words);
  if (!first || OF_THE_PROGRAM.has(first.key) || first.key === 'make') return false;
  return has([first], 'not', 'run', 'use', 'change') || HOW_TO_WORK.has(first.key) || first.key === 'commit';
}
