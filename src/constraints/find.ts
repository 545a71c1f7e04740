// Finds the rules in a text, each in the user's own words and with its qualifiers.
import { isOrder } from '../text/clauses';
import { unique } from '../text/lists';
import type { Span } from '../text/pasted';
import { banIn, confinementIn, isPathAt, type TypedBan } from './bans';
import type { Bans } from './record';
import { forbids, isAboutThisTask, isLikelyRule, saysItLasts } from './rule-kind';
import { type Statement, statementsOf } from './statements';
import { patternsFor, type TypedAt } from './typed-path';
import { after, has, wordingOf } from './words';

export interface Rule extends Span {
  quote: string;
  /** `lasting` by its wording, `named` if it forbids a path or a command, `likely` if it is worth offering. */
  kind: 'lasting' | 'named' | 'likely' | 'task';
  ban: TypedBan | null;
  isOwn: boolean;
}

const MAX_CLAUSES_IN_RULE = 30;
const MAX_LIST_ITEM_WORDS = 4;
const OPENING_FILLER =
  /^(?:(?:and|but|so|also|oh|ok|okay|btw|then|pero|mas|mais|aber|но|и|y|e|et|und),? |[^\w\s`"'@.*/\u00c0-\u1fff\u3040-\ud7af]+ ?)+/i;
const TURNS_TO_THE_TASK =
  /^(?:now|next|then|first|ok|anyway|can you|let'?s|ahora|agora|ora|adesso|jetzt|maintenant|teraz|теперь)(?: |$)|^(?:接着|然后|现在|先)/i;

export function findRules(text: string, statements: Statement[] = statementsOf(text)): Rule[] {
  const rules: Rule[] = [];
  let covered = 0;
  for (const [index, statement] of statements.entries()) {
    if (index < covered || statement.isQuestion || !opensRule(statement, statements[index - 1], index === covered))
      continue;
    const first = firstOfRule(statements, index, covered);
    covered = endOfRule(statements, index, text);
    rules.push(ruleFrom(text, statements.slice(first, index), statement, statements.slice(index + 1, covered)));
  }
  return rules;
}

/** What all the rules in a text forbid and allow together. */
export function bansOfText(text: string, typedAt: TypedAt): Bans {
  const bans = findRules(text).flatMap(({ ban, isOwn }) => (isOwn && ban ? [ban] : []));
  return resolveBans(bans, typedAt);
}

export function resolveBans(typed: TypedBan[], typedAt: TypedAt): Bans {
  const patterns = (paths: string[]): string[] => unique(paths.flatMap((path) => patternsFor(path, typedAt)));
  const bans = typed.filter(({ isConditional }) => !isConditional);
  const forbidden = patterns(bans.flatMap(({ forbids }) => forbids.paths));
  // An allowed path is an exception where a path is forbidden and a confinement where none is, so the two cannot mix.
  const allowing = bans.filter(({ forbids }) => forbids.paths.length > 0 === forbidden.length > 0);
  return {
    forbids: { paths: forbidden, commands: unique(bans.flatMap(({ forbids }) => forbids.commands)) },
    allows: {
      paths: patterns(allowing.flatMap(({ allows }) => allows.paths)),
      commands: unique(bans.flatMap(({ allows }) => allows.commands)),
    },
  };
}

function opensRule(statement: Statement, before: Statement | undefined, followsRule: boolean): boolean {
  if (banIn(statement) ?? confinementIn(statement))
    return (
      !continuesDescription(statement, before, followsRule) ||
      /don|do not/i.test(statement.text) ||
      !has(statement.words, 'never', 'not') ||
      statement.words.some(({ key }) => key === 'touch')
    );
  if (has(statement.words, 'fromNowOn')) return saysItLasts(statement) || isLikelyRule(statement);
  if (continuesDescription(statement, before, followsRule)) return false;
  return saysItLasts(statement) || isLikelyRule(statement) || isBareProhibition(statement) || isListHeading(statement);
}

/** In "the requests hang and never finish", the second clause has the subject of the first. */
function continuesDescription({ joint }: Statement, before: Statement | undefined, followsRule: boolean): boolean {
  if (!before || followsRule || !/^(?:and|but|then)$/.test(joint ?? '')) return false;
  return !isOrder(before.text) && before.words.length > 1 && !isLikelyRule(before);
}

function isBareProhibition({ words }: Statement): boolean {
  const [first, ...rest] = after(words, 'filler', 'pause');
  return (
    (first?.role === 'never' || first?.role === 'always') &&
    rest.length > 1 &&
    has(rest.slice(0, 1), null) &&
    /^[a-z-]+[^sdg]$/.test(rest[0]?.key ?? '') &&
    !/^(?:mind|the|seen|been|got)$/.test(rest[0]?.key ?? '') &&
    first.role === 'always'
  );
}

/** "Only touch:" or "Off limits:", before its list. */
function isListHeading({ words }: Statement): boolean {
  return has(words, 'closed', 'only') && has(words, 'closed', 'change') && !has(words, null, 'remark');
}

/** Reaches back for "for now,", a condition, the start of a list, or what "it" stands for. */
function firstOfRule(statements: Statement[], index: number, floor: number): number {
  let first = index;
  for (; first > floor; first--) {
    const [before, current] = [statements[first - 1], statements[first]] as [Statement, Statement];
    if (first === index && antecedentOf(before, current)) continue;
    const opening = after(before.words, 'filler', 'pause', 'or');
    const qualifies = has(opening.slice(0, 1), 'condition', 'untilAsked', 'forNow');
    const isItem = opening.length === 1 && isPathAt(opening, 0) && isPathAt(current.words, 0);
    if (current.joint === null || !(qualifies || isItem)) break;
  }
  return first;
}

/** The path in "config.yml is generated, don't edit it". */
function antecedentOf(before: Statement | undefined, statement: Statement): string | null {
  const words = after(before?.words ?? [], 'filler', 'pause', 'or');
  const pointsBack = statement.words.some(({ key }) => /^(?:it|them)$/.test(key)) && has(statement.words, 'change');
  const isOnlyPath = isPathAt(words, 0) && !words.some((_, index) => index > 0 && isPathAt(words, index));
  return pointsBack && isOnlyPath && /^(?:is|are)$/.test(after(words.slice(1), 'folder')[0]?.key ?? '')
    ? (words[0]?.text ?? null)
    : null;
}

/** Reaches forward over the rest of a list and over qualifiers. "From now on" takes its whole sentence. */
function endOfRule(statements: Statement[], index: number, text: string): number {
  const opening = statements[index] as Statement;
  const takesSentence = after(opening.words, 'filler', 'pause', 'or', 'remark')[0]?.role === 'fromNowOn';
  const isHeading = !has(opening.words, null, 'remark') && /^\**[:：]/.test(text.slice(opening.end, opening.end + 3));
  let end = index + 1;
  for (; end < Math.min(statements.length, index + MAX_CLAUSES_IN_RULE); end++) {
    const [before, next] = [statements[end - 1], statements[end]] as [Statement, Statement];
    const isListed = isHeading && /^[:：*]*\s*\n\s*(?:[-*•]|\d+[.)]) +$/.test(text.slice(before.end, next.start));
    if (isListed) continue;
    if (next.joint === null && !/^(?:ever|never)$/i.test(next.text)) break;
    const isBare = end === index + 1 && !has(opening.words, null, 'change', 'run', 'use');
    if (
      takesSentence
        ? !isBare && (next.isQuestion || next.joint === 'then' || TURNS_TO_THE_TASK.test(next.text))
        : !continuesRule(next)
    )
      break;
  }
  return end;
}

function continuesRule(next: Statement): boolean {
  const { words, joint, text } = next;
  if (/^(?:because|since|so|then|though)$/.test(joint ?? '')) return false;
  const [first] = after(words, 'filler', 'pause');
  if (!first) return false;
  if (
    has([first], 'condition', 'untilAsked', 'except', 'or') ||
    /^(?:not|especially|including|even|instead)$/.test(first.key)
  )
    return true;
  if (!has(words, null, 'change', 'run', 'use', 'act', 'remark', 'request', 'order')) return true;
  if (forbids(next) || isLikelyRule(next) || saysItLasts(next) || banIn(next)) return false;
  if (words[1]?.role === 'or' || /^use .*\binstead$|^use \S+$/i.test(text)) return true;
  if (words.length === 1) return first.role !== 'remark';
  const isShort = words.length <= MAX_LIST_ITEM_WORDS && !isOrder(text) && !has(words, 'remark', 'request', 'order');
  return isPathAt(words, words.indexOf(first))
    ? !words.some(({ key }) => /^(?:is|are)$/.test(key))
    : isShort && joint === 'and';
}

function ruleFrom(text: string, before: Statement[], opening: Statement, rest: Statement[]): Rule {
  const end = (rest.at(-1) ?? opening).end;
  const typed = text.slice((before[0] ?? opening).start, end).replace(OPENING_FILLER, '');
  const quote = typed.includes('(')
    ? typed + (/^\)/.test(text.slice(end, end + 1)) ? ')' : '')
    : typed.replace(/\).*$/s, '');
  const start = end - typed.length;
  const whole = wordingOf(quote);

  const antecedent = antecedentOf(before.at(-1), opening);
  const listStart = before.find(({ words }) => words.length === 1 && isPathAt(words, 0)) ?? opening;
  const core = wordingOf(text.slice(listStart.start, start + quote.length));
  const found = banIn(core, antecedent) ?? confinementIn(core);
  const hasCondition = before.some(({ words }) => has(after(words, 'filler', 'or').slice(0, 1), 'condition'));
  const ban = found && { ...found, isConditional: found.isConditional || hasCondition };

  const saysEver = rest.some(({ words }) => has(words, 'fromNowOn', 'never') && !has(words, null));
  const lasts =
    saysItLasts(opening) ||
    saysEver ||
    (has(whole.words, 'untilAsked') && !/\b(?:until|before) i\b/i.test(quote) && forbids(opening));
  const rule = { quote, start, end: start + quote.length, ban, isOwn: opening.isOwn };
  const saysSomething = has(whole.words, null, 'change', 'run', 'use', 'act', 'order');
  if (has(whole.words, 'forNow') || !saysSomething || (/\b(?:until|before) i\b/i.test(quote) && !lasts))
    return { ...rule, kind: 'task' };
  if (lasts) return { ...rule, kind: 'lasting' };
  if (ban) return { ...rule, kind: standsByName(ban, quote) && !hasCondition ? 'named' : 'likely' };
  return { ...rule, kind: isAboutThisTask(quote) ? 'task' : 'likely' };
}

/** "Don't commit", "only touch a.ts" and "without touching a.ts" are as often meant for one task. */
function standsByName({ forbids: { paths, commands } }: TypedBan, quote: string): boolean {
  if (/^without /i.test(quote)) return false;
  return (
    paths.length > 0 || commands.some((command) => !/^git (?:commit|push)$/.test(command) || /\bgit\b/.test(quote))
  );
}
