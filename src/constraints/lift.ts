// What a prompt does to the constraints that stand. Asking for the forbidden thing lifts one for a turn, and only plain
// words retire it.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { phrases, wordSet } from '../text/cues';
import { canBeChecked } from './check';
import type { Constraint } from './record';
import { asks, isForbidden, onlyReads, PERMITS, requestsIn } from './requests';
import type { Statement } from './statements';
import { strengthOf } from './strength';
import type { TypedAt } from './typed-path';
import { has, type Word, wordingOf } from './words';

const WITHDRAWS =
  /^(?:forget|never mind|ignore|drop|lift|remove|scrap|cancel) (?:about )?(?:what i said|(?:the|my|that) (?:.+ )?(?:rule|constraint|restriction|ban)(?= (?:about|on|against|that)\b|$))|^you no longer (?:need|have) to|\bno longer (?:off[- ]limits|frozen|applies)/i;
const HEDGES = phrases('if maybe perhaps later whether once');
const WITHDRAWING_WORDS = /^you no longer \w+|^\w+ (?:mind )?(?:about )?(?:what i said|the|my|that)\b|no longer.*/i;
const SAYS_NOTHING = wordSet(
  'new no more be on with at about can now feel free fine allowed rule constraint restriction ban git',
);

export type Effect = 'lifted' | 'retired' | null;

interface Topical {
  words: Word[];
  /** The words that say what it is about, in the singular. */
  topic: string[];
}

/** Reads the prompt once, since there may be many constraints. */
export function effectsOf(statements: Statement[], typedAt: TypedAt): (constraint: Constraint) => Effect {
  const said = statements
    .filter(({ isOwn, isQuestion, text }) => isOwn && (!isQuestion || isOrder(text)))
    .map((statement) => ({ ...statement, topic: topicOf(statement.words) }));
  const requests = requestsIn(said, typedAt);
  const mayRetire = said.filter((each) => WITHDRAWS.test(withoutLeadIn(each.text)) || lasts(each) || permitsNow(each));
  const isHedged = said.some(({ words, text }) => has(words, 'forNow') || HEDGES.test(text));

  return (constraint) => {
    const isChecked = canBeChecked(constraint);
    const words = isChecked && mayRetire.length === 0 ? [] : wordingOf(constraint.text).words;
    const rule = { words, topic: topicOf(words) };
    if (mayRetire.some((each) => retires(each, rule, constraint))) return isHedged ? 'lifted' : 'retired';
    const isLifted = isChecked
      ? requests.some((request) => isForbidden(request, constraint))
      : said.some((statement) => reverses(statement, rule));
    return isLifted ? 'lifted' : null;
  };
}

/** "Forget the rule about X", "always use tabs" after "never use tabs", or "you can touch X now". */
function retires(statement: Statement & Topical, rule: Topical, { forbids }: Constraint): boolean {
  const text = withoutLeadIn(statement.text);
  const isAboutRule = (topic: string[]): boolean => topic.length > 0 && topic.every((key) => rule.topic.includes(key));
  if (WITHDRAWS.test(text)) return isAboutRule(topicOf(wordingOf(text.replace(WITHDRAWING_WORDS, '')).words));
  if (!reverses(statement, rule)) return false;
  if (/\binstead of\b/i.test(text)) return lasts(statement);
  // "You can push now" is the leave that "never push" waits for.
  const waitsForLeave = forbids.commands.length > 0 || has(rule.words, 'untilAsked');
  return isAboutRule(statement.topic) && (lasts(statement) || !waitsForLeave);
}

/** The same verb and object as the rule, with the opposite sign. */
function reverses(statement: Statement & Topical, rule: Topical): boolean {
  const { words, text } = statement;
  const names = (topic: string[]): boolean => rule.topic.length > 0 && rule.topic.every((key) => topic.includes(key));
  if (!names(statement.topic)) return false;
  const isBan = has(rule.words, 'not', 'never', 'closed', 'keep', 'same') || rule.words[0]?.key === 'no';
  if (!isBan) {
    const replaced = /\b(?:instead of|rather than) (.+)/i.exec(text)?.[1];
    if (replaced) return names(topicOf(wordingOf(replaced).words));
    return has(words, 'not', 'never') && strengthOf(statement) !== null;
  }
  if (!asks(statement)) return false;
  const verb = rule.words.find((word) => has([word], 'change', 'closed', 'keep', 'same', 'run', 'verb'));
  if (!verb) return !/^(?:remove|delete|drop)/i.test(text) && !onlyReads(text);
  if (verb.role === 'verb') return words.some(({ key }) => key === verb.key);
  return has(words, verb.role === 'run' ? 'run' : 'change');
}

function lasts(statement: Statement): boolean {
  return has(statement.words, 'fromNowOn') || strengthOf(statement) === 'lasting';
}

function permitsNow({ text }: Statement): boolean {
  return /\b(?:now|again)$/i.test(text) && PERMITS.test(text);
}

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
