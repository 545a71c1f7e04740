// Tells a prompt that goes on with the work in hand from one that starts something new.
import { isOrder, withoutLeadIn } from '../../text/clauses';
import { anyOf } from '../../text/cues';
import { readProse } from '../../text/prose';
import { wordsIn } from '../../text/words';
import { isBareReply } from './instant';
import { isIn, OPEN_VERBS, OPINIONS, SUBSYSTEMS, specificWords } from './vocabulary';

const MAX_FOLLOW_UP_WORDS = 30;
const MAX_FOLLOW_UP_CHARS = 300;

const REPEATS = /\b(?:the same|same (?:for|in|with)|again|still|instead\b(?! of)|the rest|too\W*$|as well\W*$)/i;
const PRONOUN =
  /\b(?:it(?!'d| would| possible| so\b)|its|them|they|those|these|(?<!(?:is|are) )there(?=\W*$| (?:instead|too)\b)|(?:that|this)(?! (?:file|repo|project|app))s?)\b/i;
/** No conversation opens like this. */
const REACTS = new RegExp(
  `^${anyOf("and but also actually wait hm+ oh oops whoops no nope yes yeah yep yup not don'?t stop better much nice great perfect thanks you(?:'re|'ve)?")}\\b`,
  'i',
);
/** Steps that end any piece of work. */
const WRAPS_UP =
  /^(?:commit|push|undo|revert|continue|keep going|carry on|retry|try|(?:re-?)?run (?:the|all)|(?:open|create|make) (?:a|the) (?:pr|pull request))\b/i;
const BRINGS_SOMETHING_NEW = /^(?:add|build|create|write|implement|set up|make (?:me )?an?)\b/i;

/** A pronoun is about an earlier turn only when the prompt has named nothing before it. */
export function refersToEarlierTurn(words: string): boolean {
  if (REPEATS.test(words)) return true;
  const pronoun = PRONOUN.exec(words);
  return pronoun !== null && specificWords(wordsIn(words.slice(0, pronoun.index)).slice(1).join(' ')).length === 0;
}

/** A reply, steering or a short follow-up. In doubt it is a new task, which costs only the wait for the small model. */
export function continuesWork(prompt: string): boolean {
  if (isBareReply(prompt)) return true;
  if (prompt.length > MAX_FOLLOW_UP_CHARS || wordsIn(prompt).length > MAX_FOLLOW_UP_WORDS) return false;
  const prose = readProse(prompt);
  const words = prose.words.trim();
  const clauses = prose.clauses.map(({ text }) => withoutLeadIn(text));
  const wrapsUp = (clause: string): boolean => WRAPS_UP.test(clause);
  const isNew = (clause: string): boolean =>
    BRINGS_SOMETHING_NEW.test(clause) && !wrapsUp(clause) && !refersToEarlierTurn(clause);
  if (clauses.length === 0 || clauses.some(isNew)) return false;
  const isRemark = !clauses.some(isOrder) && specificWords(words).length === 0;
  return isRemark || REACTS.test(words) || refersToEarlierTurn(words) || wrapsUp(clauses[0] ?? '');
}

/**
 * An open order about the whole project, or about a part that the session has not touched: "make everything faster",
 * "fix auth". With a "the", the user takes it that the agent knows which.
 */
export function opensNewSubject(words: string, memory: string): boolean {
  const [verb = '', ...rest] = wordsIn(withoutLeadIn(words.trim()));
  if (!OPEN_VERBS.has(verb) || continuesWork(words)) return false;
  if (rest.includes('everything') || rest.includes('whole')) return rest.some((word) => OPINIONS.has(word));
  const [subject = ''] = rest;
  return isIn(SUBSYSTEMS, subject) && !memory.toLowerCase().includes(subject.replace(/s$/, ''));
}
