// What a prompt does to the constraints that stand. A wrong lift leaves one turn unguarded, in plain sight, while a
// missed one blocks what the user asked for, so lifting is generous. Retiring needs plain words.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { phrases, wordSet } from '../text/cues';
import { canBeChecked } from './check';
import { forbidsPath } from './match';
import type { Constraint } from './record';
import type { Statement } from './statements';
import { strengthOf } from './strength';
import { isUsualName, patternsFor, type TypedAt } from './typed-path';
import { has, type Word, wordingOf } from './words';

const PERMITS = phrases(`
  (?:you|we)_(?:can|may)(?!['’]|_not) (?<!not_)(?:allowed|free|ok|okay|fine)_to go_ahead (?:is|are)_(?:now_)?(?:ok|okay|fine|allowed)
`);
const WITHDRAWS =
  /^(?:forget|never mind|ignore|drop|lift|remove|scrap|cancel) (?:about )?(?:what i said|(?:the|my|that) (?:.+ )?(?:rule|constraint|restriction|ban)(?= (?:about|on|against|that)\b|$))|\bno longer (?:off[- ]limits|frozen|applies)/i;
const HEDGES = phrases('if maybe perhaps later whether once');
const ONLY_READS =
  /^(?:read|look|check|review|show|print|list|open|find|search|grep|analy[sz]e|audit|investigate|run|rerun|test|document|verify|use|follow|import|load|parse|count|explain)\b/i;
/** Before a path, these make it a source or an example. */
const AS_A_SOURCE = wordSet(
  'from like with using against per matching match by than see for about mention explain describe',
);
const NOT_OF_GIT =
  /\b(?:last|that|this|each|every) (?:commit|push)\b|\bcommit (?:message|hook|history)|\bpush (?:notification|(?:the|an?) (?!change|branch|fix|commit|code|tag))/gi;
const SAYS_NOTHING = wordSet(
  'new no more be on with at about can now feel free fine allowed rule constraint restriction ban git',
);

export type Effect = 'lifted' | 'retired' | null;

export function effectOn(constraint: Constraint, statements: Statement[], typedAt: TypedAt): Effect {
  const rule = wordingOf(constraint.text).words;
  const said = statements.filter(({ isOwn, isQuestion, text }) => isOwn && (!isQuestion || isOrder(text)));
  if (said.some((statement) => retires(statement, rule, constraint))) {
    return said.some(({ words, text }) => has(words, 'forNow') || HEDGES.test(text)) ? 'lifted' : 'retired';
  }
  // "In package.json, set the version" has its order in the next clause.
  const isAsking = (statement: Statement, next: Statement | undefined): boolean =>
    asks(statement) || (!has(statement.words, 'unknown', 'not', 'never') && next?.joint === ',' && asks(next));
  const lifts = (statement: Statement, at: number): boolean =>
    canBeChecked(constraint)
      ? isAsking(statement, said[at + 1]) && namesForbidden(constraint, statement.text, typedAt)
      : reverses(statement, rule);
  return said.some(lifts) ? 'lifted' : null;
}

/** Whether a request, or a question of the agent's that the user has said yes to, is for the forbidden thing. */
export function namesForbidden(constraint: Constraint, text: string, typedAt: TypedAt): boolean {
  const { words } = wordingOf(text);
  const order = orderIn(text);
  const onlyReads = ONLY_READS.test(order) && !has(words, 'change');
  if (onlyReads && !has(words, 'run')) return false;
  if (constraint.forbids.commands.some((command) => namesCommand(text, command))) return true;
  const removes = /^(?:remove|delete|drop|move)\b/i.test(order);
  return !onlyReads && changedPaths(words, removes).some((name) => covers(constraint, name, typedAt));
}

/** People leave "git" out. */
function namesCommand(text: string, command: string): boolean {
  const wordsOf = (line: string): string[] => line.toLowerCase().match(/\w+(?:[.:]\w+)*/g) ?? [];
  const said = wordsOf(text.replace(NOT_OF_GIT, ''));
  return wordsOf(command.replace(/^git (?=\w)/, '')).every((word) => said.includes(word));
}

/** The paths that a request would change: not one to copy from, and not the tests in "make the tests pass". */
function changedPaths(words: Word[], removes: boolean): string[] {
  const said = words.filter(({ key }) => !/^(?:the|an?|our|my|new)$/.test(key));
  return said.flatMap(({ text, role }, at) => {
    const before = said[at - 1] ?? { key: '', role: 'unknown' };
    if (AS_A_SOURCE.has(before.key) && !removes) return [];
    const usual = [text, `${text}s`].find(isUsualName);
    if (!usual) return role === 'path' ? text : [];
    return /^(?:change|verb|request)$/.test(before.role) || /^(?:in|to|write|fix)$/.test(before.key) ? usual : [];
  });
}

/** "Forget the rule about X", "always use tabs" after "never use tabs", or "you can touch X now". */
function retires(statement: Statement, rule: Word[], { forbids }: Constraint): boolean {
  const text = withoutLeadIn(statement.text);
  const subject = topicOf(rule);
  const isAboutRule = (words: Word[]): boolean =>
    topicOf(words).length > 0 && topicOf(words).every((key) => subject.includes(key));
  if (WITHDRAWS.test(text))
    return isAboutRule(
      wordingOf(text.replace(/^\w+ (?:mind )?(?:about )?(?:what i said|the|my|that)\b|no longer.*/i, '')).words,
    );
  if (!reverses(statement, rule)) return false;
  const lasts = strengthOf(statement) === 'lasting' || has(statement.words, 'fromNowOn');
  if (/\binstead of\b/i.test(text)) return lasts;
  // "You can push now" is the leave that "never push" waits for.
  const waitsForLeave = forbids.commands.length > 0 || has(rule, 'untilAsked');
  return (
    isAboutRule(statement.words) && (lasts || (PERMITS.test(text) && /\b(?:now|again)$/i.test(text) && !waitsForLeave))
  );
}

/** The same verb and object as the rule, with the opposite sign. */
function reverses(statement: Statement, rule: Word[]): boolean {
  const isBan = has(rule, 'not', 'never', 'closed', 'same') || rule[0]?.key === 'no';
  const replaced = isBan ? undefined : /\b(?:instead of|rather than) (.+)/i.exec(statement.text)?.[1];
  const [subject, topic] = [topicOf(rule), topicOf(replaced ? wordingOf(replaced).words : statement.words)];
  if (subject.length === 0 || !subject.every((key) => topic.includes(key))) return false;
  const verb = rule.find((word) => has([word], 'change', 'closed', 'same', 'run', 'verb'));
  const isSameVerb = ({ role, key }: Word): boolean =>
    verb?.role === 'verb' ? key === verb.key : role === (verb?.role === 'run' ? 'run' : 'change');
  if (!isBan) return replaced !== undefined || (has(statement.words, 'not', 'never') && strengthOf(statement) !== null);
  return (
    asks(statement) &&
    (verb
      ? statement.words.some(isSameVerb)
      : !/^(?:remove|delete|drop)/i.test(statement.text) && !ONLY_READS.test(orderIn(statement.text)))
  );
}

/** The words that say what a rule is about, in the singular. */
function topicOf(words: Word[]): string[] {
  const end = words.findIndex(({ role }) => role === 'untilAsked');
  return words
    .slice(0, end < 0 ? undefined : end)
    .filter((word) => has([word], 'unknown', 'path') && !SAYS_NOTHING.has(word.key))
    .map(({ key }) =>
      key
        .replace(/^\.\/|\/$/g, '')
        .replace(/ies$/, 'y')
        .replace(/(?<=^[a-z]{3,})s$/, ''),
    );
}

function asks({ words, language, text }: Statement): boolean {
  if (has(words, 'not', 'never', 'closed', 'same') && !/\b(?:don'?t|do not) forget\b/i.test(text)) return false;
  if (language !== 'English') return has(words, 'request', 'change', 'run', 'verb', 'order');
  return (
    PERMITS.test(text) ||
    isOrder(orderIn(text)) ||
    /^(?:git|touch|force|amend)\b|\b(?:needs|should|must|i want)\b/i.test(orderIn(text))
  );
}

function orderIn(text: string): string {
  return withoutLeadIn(
    text.replace(/^(?:just this once|this time|for now|from now on|always|yes|(?:you|we) (?:can|may))\b,? */i, ''),
  );
}

function covers(constraint: Constraint, name: string, typedAt: TypedAt): boolean {
  const paths = patternsFor(name, typedAt).map((pattern) => pattern.replaceAll('**/', '').replace(/^\/|\/$/g, ''));
  const ending = `/${name.toLowerCase().replace(/\/$/, '')}`;
  return (
    paths.some((path) => forbidsPath(constraint, [path])) ||
    constraint.forbids.paths.some((pattern) => pattern.toLowerCase().replace(/\/$/, '').endsWith(ending))
  );
}
