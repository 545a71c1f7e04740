// Finds the rules in a text, each in the user's own words and with its qualifiers.
import { isOrder } from '../text/clauses';
import { wordSet } from '../text/cues';
import type { Span } from '../text/pasted';
import { banIn, resolveBans, type TypedBan } from './bans';
import { listTargets } from './narrow';
import type { Bans } from './record';
import { type Statement, statementsOf } from './statements';
import { addressesAgent, strengthOf } from './strength';
import type { TypedAt } from './typed-path';
import { has, type Word, without, wordingOf } from './words';

export interface Rule extends Span {
  quote: string;
  /** `lasting` by its wording, `named` if it forbids a path or a command, `likely` if it is worth offering. */
  kind: 'lasting' | 'named' | 'likely' | 'task';
  ban: TypedBan | null;
  isOwn: boolean;
}

const MAX_CLAUSES = 30;
const MAX_LIST_ITEM_WORDS = 3;
const OPENING_FILLER = /^(?:(?:and|but|so|also|oh|ok|okay|btw),? |[\u2190-\u2bff\ud800-\udfff]+\ufe0f? ?)+/i;
const NEXT_BULLET = /^[:：*]*\s*\n\s*(?:[-*•]|\d+[.)]) +$/;
const TURNS_TO_THE_TASK = /^(?:now|next|first|ok|anyway|can you|let'?s)\b/i;
const EACH_TIME = /^(?:whenever|(?:every|each|any) ?time) you\b/i;
const NO_ORDER_AFTER = wordSet('the a an to it they i');
const ENDS_WITH_THE_TASK = /^without |\b(?:until|before) i\b(?! (?:say|tell|ask))/i;
/** Only the task gives these objects a meaning, or they would forbid all further work. */
const VAGUE_OBJECT = /\b(?:it|them|that|this|those|these|anything|else|the rest|other \w+|any files?|code|changes)$/i;

export function findRules(text: string, statements: Statement[] = statementsOf(text)): Rule[] {
  const rules: Rule[] = [];
  const at = (index: number): Statement => statements[index] as Statement;
  let next = 0;
  for (const [index, opening] of statements.entries()) {
    if (index < next || opening.isQuestion || !opensRule(opening)) continue;
    let first = index;
    while (first > next && leadsInto(at(first - 1), at(first))) first--;
    const mayDescribe = index > next && sharesSubject(at(index - 1), opening);
    const limit = Math.min(statements.length, index + MAX_CLAUSES);
    for (next = index + 1; next < limit && continues(text, opening, at(next - 1), at(next)); ) next++;

    const end = at(next - 1).end;
    const typed = text.slice(at(first).start, end).replace(OPENING_FILLER, '');
    const quote = typed.includes('(') ? typed : typed.replace(/(?<=\w.*)\).*$/s, '');
    const start = end - typed.length;
    const ban = banOf(quote, quote.slice(Math.max(0, opening.start - start)));
    const kind = kindOf(quote, opening, ban, mayDescribe);
    // A ban that shares its sentence with an order, or that follows "just explain", may be meant for that order only.
    const beside = [statements[first - 1], statements[next]].flatMap((each) => each ?? []);
    const isTied = kind === 'named' && beside.some((each) => tiesToTask(each, opening));
    rules.push({ quote, start, end: start + quote.length, ban, kind: isTied ? 'likely' : kind, isOwn: opening.isOwn });
  }
  return rules;
}

/** What all the rules in a text forbid and allow together. */
export function bansOfText(text: string, typedAt: TypedAt): Bans {
  const bans = findRules(text).flatMap(({ ban }) => ban ?? []);
  return resolveBans(bans, typedAt);
}

function tiesToTask(other: Statement, ban: Statement): boolean {
  if (opensRule(other)) return false;
  const isBeside = other.sentence === ban.sentence && (isOrder(other.text) || has(other.words, 'forNow'));
  return isBeside || /^(?:just|only) (?:explain|tell|look|answer)\b/i.test(other.text);
}

function opensRule(statement: Statement): boolean {
  const { words, text } = statement;
  // "Leave a.ts and b.ts alone" says "alone" only in its last clause.
  const leaves = saidIn(words)[0]?.key === 'leave' && has(words, 'path');
  const restricts = leaves || has(words, 'closed') || (has(words, 'only') && has(words, 'change'));
  const headsList = restricts && !has(words, 'unknown', 'remark');
  return headsList || strengthOf(statement) !== null || banIn(statement) !== null || EACH_TIME.test(text);
}

/** In "the requests hang and never finish", the second clause is no order. */
function sharesSubject(before: Statement, { joint }: Statement): boolean {
  if (joint === null) return false;
  const isRequest = isOrder(before.text) || /^(?:i|we) (?:need|want)\b/i.test(before.text);
  const isStatement = /^(?:and|but|then)$/.test(joint) && !isRequest && before.words.length > 1;
  return isStatement || has(before.words, 'never', 'always');
}

/** "For now,", a condition, the start of a list of paths, or the path that "it" stands for. */
function leadsInto(before: Statement, clause: Statement): boolean {
  if (/\b(?:it|them)\b/.test(clause.text) && has(clause.words, 'change') && subjectPath(before.words)) return true;
  const said = saidIn(before.words);
  const isItem = said.length === 1 && (has(said, 'never') || (has(said, 'path') && clause.words[0]?.role === 'path'));
  return clause.joint !== null && (isItem || has(said.slice(0, 1), 'condition', 'untilAsked', 'forNow'));
}

/** A rule takes in a qualifier and the rest of a list. "From now on" and "whenever you" take their whole sentence. */
function continues(text: string, opening: Statement, last: Statement, next: Statement): boolean {
  const takesSentence = has(saidIn(opening.words).slice(0, 1), 'fromNowOn') || EACH_TIME.test(opening.text);
  const isHeading = !has(opening.words, 'unknown', 'path', 'remark') && /^\**[:：]/.test(text.slice(opening.end));
  if (isHeading && NEXT_BULLET.test(text.slice(last.end, next.start))) return takesSentence || !opensRule(next);
  if (next.joint === 'while' && /^you\b/i.test(next.text)) return true;
  if (next.joint === 'so' && /\b(?:be|do)$/.test(last.text)) return true;
  if (next.joint === null || next.isQuestion || /^(?:because|since|so|then|though)$/.test(next.joint)) return false;
  if (takesSentence) return saidIn(last.words).length === 1 || !(TURNS_TO_THE_TASK.test(next.text) || banIn(next));

  const said = saidIn(next.words);
  const opensQualifier = has(said.slice(0, 1), 'condition', 'untilAsked', 'except');
  if (opensQualifier || /^(?:n?or|not|including|even|use .*instead)\b/i.test(next.text)) return true;
  if (said.length === 0 || has(said, 'remark') || opensRule(next)) return false;
  const isItem = said.length <= MAX_LIST_ITEM_WORDS && !isOrder(next.text) && !/\b(?:is|are)\b/.test(next.text);
  return said.length === 1 || next.words[1]?.role === 'or' || (isItem && (has(said, 'path') || next.joint === 'and'));
}

/** `order` is the quote without the clauses that lead into it. */
function banOf(quote: string, order: string): TypedBan | null {
  const wording = wordingOf(quote);
  const path = subjectPath(wording.words);
  const words = wordingOf(order).words.map((word) => (path && /^(?:it|them)$/.test(word.key) ? path : word));
  const ban = banIn(wording) ?? banIn({ ...wording, words });
  return ban && { ...ban, isConditional: ban.isConditional || opensWithCondition(wording.words) };
}

function kindOf(quote: string, opening: Statement, ban: TypedBan | null, mayDescribe: boolean): Rule['kind'] {
  const wording = wordingOf(quote);
  const { words } = wording;
  const hasSubstance = has(words, 'unknown', 'path', 'change', 'read', 'run', 'verb', 'order');
  const isForNow = has(words, 'forNow') && !has(words, 'fromNowOn');
  if (!hasSubstance || isForNow || ban?.isReadOnly || ENDS_WITH_THE_TASK.test(quote)) return 'task';
  if (has(words, 'fromNowOn') && !addressesAgent(wording)) return 'likely';
  const looksAhead = has(words, 'fromNowOn') || /\bagain\b/i.test(quote);
  if (mayDescribe && !ban && has(words, 'never', 'always') && !looksAhead) return 'task';
  // "When the user logs out, always clear the cart" is about the program, and "when you commit" about the agent.
  if (opensWithCondition(words) && !/^[^,]*\b(?:you|i|\w+ing)\b/i.test(quote)) return ban ? 'task' : 'likely';

  const waitsForLeave = has(words, 'untilAsked') && has(opening.words, 'not');
  const isLastingBan = ban !== null && has(words, 'never', 'fromNowOn');
  if (strengthOf(opening) === 'lasting' || waitsForLeave || isHabit(quote) || isLastingBan) return 'lasting';

  // A bare "don't commit" or "don't push" is as often meant for one task.
  const isBareVerb = (each: string): boolean => /^git (?:commit|push)$/.test(each) && !quote.includes(each);
  const named = ban && !opensWithCondition(words) ? listTargets(ban.forbids) : [];
  if (!named.every(isBareVerb)) return 'named';
  return VAGUE_OBJECT.test(quote) ? 'task' : 'likely';
}

/** "Whenever you add an endpoint, document it". An order must follow: "every time you click save it reloads" has none. */
function isHabit(quote: string): boolean {
  const words = EACH_TIME.test(quote) ? quote.replace(EACH_TIME, '').trim().split(/\s+/) : [];
  const mayPrecede = (word = ''): boolean => word !== words[0] || word.endsWith(',');
  return words.some(
    (word, at) => at > 0 && isOrder(word) && mayPrecede(words[at - 1]) && !NO_ORDER_AFTER.has(words[at - 1] ?? ''),
  );
}

/** The path in "config.yml is generated". */
function subjectPath(words: Word[]): Word | undefined {
  const [path, verb] = without(words, 'folder').filter(({ key }) => !/^(?:the|btw|also|file)$/.test(key));
  return path?.role === 'path' && /^(?:is|are)$/.test(verb?.key ?? '') ? path : undefined;
}

function opensWithCondition(words: Word[]): boolean {
  return saidIn(words)[0]?.role === 'condition';
}

function saidIn(words: Word[]): Word[] {
  return without(words, 'filler', 'pause', 'or');
}
