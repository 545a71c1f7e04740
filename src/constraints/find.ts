// Finds the rules in a text, each in the user's own words and with its qualifiers.
import { isOrder } from '../text/clauses';
import type { Span } from '../text/pasted';
import { banIn, resolveBans, type TypedBan } from './bans';
import type { Bans } from './record';
import { type Statement, statementsOf } from './statements';
import { strengthOf } from './strength';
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
const OPENING_FILLER =
  /^(?:(?:and|but|so|also|oh|ok|okay|btw|pero|mas|mais|aber|но|и|y|e|et|und),? |[^\w\s`"'@.*/\u00c0-\u1fff\u3040-\ud7af]+ ?)+/i;
const TURNS_TO_THE_TASK =
  /^(?:now|next|first|ok|anyway|can you|let'?s|ahora|agora|ora|jetzt|dann|maintenant|teraz|теперь)(?: |$)|^(?:接着|然后|现在|先)/i;
/** Only the task gives these a meaning, or they would forbid all further work. */
const OF_THE_TASK =
  /^without |\b(?:until|before) i\b(?! (?:say|tell|ask))|\b(?:it|them|that|this|those|these|anything|else|the rest|other \w+|any files?|code|changes)$/i;
const EACH_TIME = /^(?:whenever|(?:every|each|any) ?time) you \w+(.*)/is;

export function findRules(text: string, statements: Statement[] = statementsOf(text)): Rule[] {
  const rules: Rule[] = [];
  let covered = 0;
  for (const [index, opening] of statements.entries()) {
    if (index < covered || opening.isQuestion || !opensRule(opening)) continue;
    let first = index;
    while (first > covered && leadsInto(statements[first - 1] as Statement, statements[first] as Statement)) first--;
    // In "the requests hang and never finish", the second clause has the subject of the first.
    const before =
      index > covered && /^(?:and|but|then)$/.test(opening.joint ?? '') ? statements[index - 1] : undefined;
    const mayDescribe = before !== undefined && !isOrder(before.text) && before.words.length > 1;
    covered = index + 1;
    while (
      covered < index + MAX_CLAUSES &&
      continues(text, opening, statements[covered - 1] as Statement, statements[covered])
    )
      covered++;
    const span = { start: (statements[first] as Statement).start, end: (statements[covered - 1] as Statement).end };
    rules.push(ruleAt(text, span, opening, mayDescribe));
  }
  return rules;
}

/** What all the rules in a text forbid and allow together. */
export function bansOfText(text: string, typedAt: TypedAt): Bans {
  return resolveBans(
    findRules(text).flatMap(({ ban }) => ban ?? []),
    typedAt,
  );
}

function opensRule(statement: Statement): boolean {
  const { words, text } = statement;
  const headsList =
    !has(words, 'unknown', 'remark') && (has(words, 'closed') || (has(words, 'only') && has(words, 'change')));
  return headsList || strengthOf(statement) !== null || banIn(statement) !== null || EACH_TIME.test(text);
}

/** "For now,", a condition, the start of a list of paths, or the path that "it" stands for. */
function leadsInto(before: Statement, clause: Statement): boolean {
  if (/\b(?:it|them)\b/.test(clause.text) && has(clause.words, 'change') && subjectPath(before.words)) return true;
  const said = saidIn(before);
  const isItem =
    said.length === 1 && (said[0]?.role === 'never' || (has(said, 'path') && clause.words[0]?.role === 'path'));
  return clause.joint !== null && (isItem || has(said.slice(0, 1), 'condition', 'untilAsked', 'forNow'));
}

/** The path in "config.yml is generated". */
function subjectPath(words: Word[]): Word | undefined {
  const [path, verb] = without(words, 'folder').filter(({ key }) => !/^(?:the|btw|also|file)$/.test(key));
  return path?.role === 'path' && /^(?:is|are)$/.test(verb?.key ?? '') ? path : undefined;
}

/** A rule takes in a qualifier and the rest of a list. "From now on" and "whenever you" take their whole sentence. */
function continues(text: string, opening: Statement, last: Statement, next: Statement | undefined): boolean {
  if (!next) return false;
  const isHeading =
    !has(opening.words, 'unknown', 'path', 'remark') && /^\**[:：]/.test(text.slice(opening.end, opening.end + 3));
  if (isHeading && /^[:：*]*\s*\n\s*(?:[-*•]|\d+[.)]) +$/.test(text.slice(last.end, next.start)))
    return !opensRule(next) || has(opening.words, 'fromNowOn');
  if (next.joint === null) return /^(?:ever|never)$/i.test(next.text);
  if (next.isQuestion || /^(?:because|since|so|then|though)$/.test(next.joint)) return false;
  const said = saidIn(next);
  if (saidIn(opening)[0]?.role === 'fromNowOn' || EACH_TIME.test(opening.text)) {
    const isBare = last === opening && saidIn(opening).length === 1;
    return isBare || !(TURNS_TO_THE_TASK.test(next.text) || banIn(next));
  }
  if (
    has(said.slice(0, 1), 'condition', 'untilAsked', 'except') ||
    /^(?:n?or|not|including|even|use .*instead)\b/i.test(next.text)
  )
    return true;
  if (said.length === 0 || has(said, 'remark') || opensRule(next)) return false;
  const isItem = said.length <= MAX_LIST_ITEM_WORDS && !isOrder(next.text) && !/\b(?:is|are)\b/.test(next.text);
  return (
    said.length === 1 || next.words[1]?.role === 'or' || (isItem && (said[0]?.role === 'path' || next.joint === 'and'))
  );
}

function ruleAt(text: string, span: Span, opening: Statement, mayDescribe: boolean): Rule {
  const typed = text.slice(span.start, span.end).replace(OPENING_FILLER, '');
  const start = span.end - typed.length;
  const quote = typed.includes('(') ? typed + (text[span.end] === ')' ? ')' : '') : typed.replace(/\).*$/s, '');
  const wording = wordingOf(quote);
  const { words } = wording;
  const fromOpening = wordingOf(text.slice(Math.max(start, opening.start), start + quote.length));
  const path = start < opening.start ? subjectPath(words) : undefined;
  const pointed = fromOpening.words.map((word) => (path && /^(?:it|them)$/.test(word.key) ? path : word));
  const found = banIn(wording) ?? banIn({ ...fromOpening, words: pointed });
  const hasCondition = without(words, 'filler', 'or')[0]?.role === 'condition';
  const ban = found && { ...found, isConditional: found.isConditional || hasCondition };
  const rule = { quote, start, end: start + quote.length, ban, isOwn: opening.isOwn };

  if (has(words, 'forNow') || !has(words, 'unknown', 'path', 'change', 'run', 'verb', 'order'))
    return { ...rule, kind: 'task' };
  // "When the user logs out, always clear the cart" is about the program, and "when you commit" about the agent.
  const isOfProgram =
    hasCondition && !/\b(?:you|i|\w+ing)\b/i.test(text.slice(start, Math.max(opening.start, start + 20)));
  const isDoubtful = isOfProgram || (mayDescribe && !ban && !has(words, 'fromNowOn') && !/\bagain\b/i.test(quote));
  if (!isDoubtful && lasts(quote, words, opening, ban)) return { ...rule, kind: 'lasting' };
  // "Don't commit", "only touch a.ts" and "without touching a.ts" are as often meant for one task.
  const isNamed =
    ban &&
    [...ban.forbids.paths, ...ban.forbids.commands].some(
      (each) => !/^git (?:commit|push)$/.test(each) || quote.includes(each),
    );
  if (isNamed && !hasCondition && !/^without |\b(?:until|before) i\b/i.test(quote)) return { ...rule, kind: 'named' };
  const isOfTask =
    OF_THE_TASK.test(quote) ||
    (!ban && strengthOf(opening) === null) ||
    (mayDescribe && !ban && has(words, 'never', 'always'));
  return { ...rule, kind: isOfTask ? 'task' : 'likely' };
}

function lasts(quote: string, words: Word[], opening: Statement, ban: TypedBan | null): boolean {
  // An order must follow: "every time you click save the page reloads" has none.
  const rest = EACH_TIME.exec(quote)?.[1];
  if (rest !== undefined)
    return (
      [...rest.matchAll(/(?<=\w\W+\S+)(?<!\b(?:the|a|an|to|it|they|i)) (?=(\w+ \S+))/g)].some(([, next = '']) =>
        isOrder(next),
      ) ||
      (/,\s*\w/.test(rest) && isOrder(rest.replace(/^[^,]*,\s*/, '')))
    );
  if (strengthOf(opening) === 'lasting') return true;
  const waitsForLeave = has(words, 'untilAsked') && !/\b(?:until|before) i\b(?! (?:say|tell|ask))/i.test(quote);
  const saysEver = ban ? has(words, 'never', 'fromNowOn') : /^never\W+ever\b|\W\sever$/i.test(quote);
  return saysEver || (waitsForLeave && has(opening.words, 'not'));
}

function saidIn({ words }: Statement): Word[] {
  return without(words, 'filler', 'pause', 'or');
}
