// What a prompt does to the constraints that stand. A wrong lift leaves one turn unguarded, in plain sight, while a
// missed one blocks what the user asked for, so lifting is generous. Retiring needs plain words.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { anyOf, phrases, wordSet } from '../text/cues';
import { isPathAt } from './bans';
import { ENGLISH } from './languages';
import { forbidsPath } from './match';
import type { Constraint } from './record';
import { forbids, saysItLasts } from './rule-kind';
import type { Statement } from './statements';
import { gitVerbAt } from './typed-command';
import { isUsualName, patternsFor, type TypedAt } from './typed-path';
import { has, type Word, wordingOf } from './words';

const PERMITS = phrases(`
  (?:you|we)_(?:can|may)(?!'|_not) (?:allowed|free|ok|okay|fine)_to go_ahead (?:is|are)_(?:now_)?(?:fine|ok|okay|allowed|fair_game)
`);
const WITHDRAWS = new RegExp(
  `^${anyOf('forget ignore drop lift remove scrap cancel')} (?:about )?(?:what i said|(?:the|my|that) (?:.+ )?(?:rule|constraint|restriction|ban)(?: (?:about|on|against|that)\\b|$))|\\b(?:no longer|not|isn'?t|aren'?t) (?:off[- ]limits|frozen|read-only|applies)`,
  'i',
);
const HEDGES = phrases('if maybe perhaps later whether once(?<!this_once)');
const ONLY_READS = wordSet(`
  read look check review show print list open find search analyze audit investigate run rerun test document verify use
  follow import load parse count
`);
/** Before a path, these make it a source or an example. */
const AS_A_SOURCE = wordSet('from like with using against per matching match by than see');
const SAYS_NOTHING = wordSet('new no more be on with at about use using rule');

export type Effect = 'lifted' | 'retired' | null;

export function effectOn(constraint: Constraint, statements: Statement[], typedAt: TypedAt): Effect {
  const rule = wordingOf(constraint.text).words;
  const said = statements.filter(({ isOwn, isQuestion, text }) => isOwn && (!isQuestion || isOrder(text)));
  if (said.some((statement) => retires(statement, rule, constraint))) {
    const isLimited = said.some(({ words, text }) => has(words, 'forNow') || HEDGES.test(text));
    return isLimited ? 'lifted' : 'retired';
  }
  const lifts = (statement: Statement): boolean =>
    reverses(statement, rule) ||
    (asks(statement) && (namesPath(statement, constraint, typedAt) || namesCommand(statement, constraint)));
  return said.some(lifts) ? 'lifted' : null;
}

/** Whether the agent's question, which the user has said yes to, is about the forbidden thing. */
export function asksLeaveFor(constraint: Constraint, question: string, typedAt: TypedAt): boolean {
  const { words } = wordingOf(question);
  const keys = new Set(words.flatMap(({ key }) => key.split(' ')));
  return (
    words.some((word, index) => isPathAt(words, index) && covers(constraint, word, typedAt)) ||
    constraint.forbids.commands.some((command) => keysOfCommand(command).every((key) => keys.has(key)))
  );
}

function retires(statement: Statement, rule: Word[], constraint: Constraint): boolean {
  const text = withoutLeadIn(statement.text);
  const subject = topicOf(rule);
  if (subject.length === 0) return false;
  const topic = topicOf(statement.words);
  if (WITHDRAWS.test(text)) {
    const named = topic.filter(
      (key) =>
        !/^(?:forget|ignore|drop|lift|scrap|cancel|what|said|constraint|restriction|ban|longer|isnt|arent|frozen|apply|earlier)$/.test(
          key,
        ),
    );
    return named.length > 0 && named.every((key) => subject.includes(key));
  }
  if (!reverses(statement, rule)) return false;
  if (/\binstead of\b/i.test(text)) return saysItLasts(statement);
  const isWhole = topic.every((key) => subject.includes(key) || /^(?:can|now|free|feel|fine|allowed)$/.test(key));
  // "You can push now" is the leave that "never push unless I say so" waits for.
  const isForGood = PERMITS.test(text) && /\b(?:now|again)$/i.test(text) && constraint.forbids.commands.length === 0;
  return isWhole && (saysItLasts(statement) || (isForGood && !has(rule, 'untilAsked')));
}

/** The same verb and object as the rule, with the opposite sign. */
function reverses(statement: Statement, rule: Word[]): boolean {
  const subject = topicOf(rule);
  const isBan = has(rule, 'not', 'never', 'closed') || rule[0]?.key === 'no';
  const replaced = /\b(?:instead of|rather than) (.+)/i.exec(statement.text)?.[1];
  const topic = topicOf(replaced && !isBan ? wordingOf(replaced).words : statement.words);
  if (subject.length === 0 || !subject.every((key) => topic.includes(key))) return false;
  if (replaced && !isBan) return true;
  const verb = rule.find(
    ({ role }) => role === 'change' || role === 'closed' || role === 'run' || role === 'use' || role === 'act',
  );
  const hasVerb =
    !verb ||
    statement.words.some(({ role, key }) =>
      verb.role === 'act' ? key === verb.key : role === (verb.role === 'closed' ? 'change' : verb.role),
    );
  if (!isBan) return hasVerb && forbids(statement);
  return (
    asks(statement) &&
    (verb
      ? hasVerb
      : PERMITS.test(statement.text) || (!/^(?:remove|delete|drop)/i.test(statement.text) && !onlyReads(statement)))
  );
}

/** The words that say what a rule is about, in the singular. */
function topicOf(words: Word[]): string[] {
  const end = words.findIndex(({ role }) => role === 'untilAsked');
  return words
    .slice(0, end < 0 ? undefined : end)
    .filter(({ role, key }) => role === null && !SAYS_NOTHING.has(key))
    .map(({ key }) =>
      key
        .replace(/^\.\/|\/$/g, '')
        .replace(/ies$/, 'y')
        .replace(/(?<=^[a-z]{3,})s$/, ''),
    );
}

function asks(statement: Statement): boolean {
  const { words, language, text } = statement;
  const negation = words.findIndex(({ role }) => role === 'not' || role === 'never' || role === 'closed');
  if (language !== ENGLISH) return negation < 0 && has(words, 'request', 'change', 'run', 'act', 'order');
  if (
    negation >= 0 &&
    (forbids(statement) || has(words, 'closed') || has(words.slice(negation + 1, negation + 3), 'change', 'run', 'use'))
  )
    return false;
  const order = withoutLeadIn(text.replace(/^(?:just this once|this time|for now|from now on|always|yes)\b,? */i, ''));
  return (
    isOrder(order) || PERMITS.test(text) || gitVerbAt(wordingOf(order).words) !== null || /^(?:git|touch)\b/.test(order)
  );
}

function onlyReads({ text, words }: Statement): boolean {
  const verb =
    withoutLeadIn(text.replace(/^(?:you|we) (?:can|may) |^(?:always|from now on),? /i, '')).split(' ')[0] ?? '';
  return ONLY_READS.has(verb.toLowerCase()) && !has(words, 'change');
}

function namesPath(statement: Statement, constraint: Constraint, typedAt: TypedAt): boolean {
  const { words } = statement;
  if (onlyReads(statement)) return false;
  return words.some((word, index) => {
    const before = words.slice(0, index).findLast(({ key }) => !/^(?:the|a|an|our|my|new)$/.test(key));
    if (AS_A_SOURCE.has(before?.key ?? '') && !has(words, 'act')) return false;
    const name = isUsualName(`${word.text}s`) ? { ...word, text: `${word.text}s` } : word;
    if (!isUsualName(name.text)) return isPathAt(words, index) && covers(constraint, word, typedAt);
    // "Make the tests pass" does not ask for a change to them.
    const isChanged =
      has(before ? [before] : [], 'change', 'act', 'request') || /^(?:in|to|write)$/.test(before?.key ?? '');
    return isChanged && covers(constraint, name, typedAt);
  });
}

function covers(constraint: Constraint, { text }: Word, typedAt: TypedAt): boolean {
  const paths = patternsFor(text, typedAt).map((pattern) => pattern.replaceAll('**/', '').replace(/^\/|\/$/g, ''));
  const ending = `/${text.toLowerCase().replace(/\/$/, '')}`;
  return (
    paths.some((path) => forbidsPath(constraint, [path])) ||
    constraint.forbids.paths.some((pattern) => pattern.toLowerCase().replace(/\/$/, '').endsWith(ending))
  );
}

function namesCommand({ words, text }: Statement, { forbids }: Constraint): boolean {
  if (/^(?:search|find|grep|document|look|read|explain|write)\b/i.test(withoutLeadIn(text))) return false;
  const keys = words.flatMap(({ key }) => key.split(/[\s-]+/));
  return forbids.commands.some((command) => {
    const wanted = keysOfCommand(command);
    const at = keys.indexOf(wanted[0] ?? '');
    // "The last commit" is a noun.
    return wanted.every((key) => keys.includes(key)) && !/^(?:the|last|that|this|each|every)$/.test(keys[at - 1] ?? '');
  });
}

function keysOfCommand(command: string): string[] {
  return command
    .toLowerCase()
    .replace(/^git (?=\w)/, '')
    .split(/[\s-]+/);
}
