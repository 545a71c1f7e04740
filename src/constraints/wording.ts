// Finds what a prompt rules out or wants kept, in the user's own words.
import { type Clause, clausesOf, isOrder, opening } from '../text/clauses';
import { anyOf, cue } from '../text/cues';
import { ownWords } from '../text/pasted';

/** Longer than any rule that a person types as one clause. */
const MAX_CLAUSE_CHARS = 600;

/** What only the agent does, so that "don't" before one is an order and not a symptom. */
const MEDDLE = anyOf(`
  touch chang modif edit alter add us introduc remov delet drop renam mov break refactor rewrit reformat commit push
  install upgrad bump bring pull creat mess bother worry affect skip disabl mock hard-?cod deploy merg weaken
`);
const MEDDLES = `${MEDDLE}(?:e|y)?\\b`;
const MEDDLING = `${MEDDLE}[a-z]?ing\\b`;
const DO_NOT = anyOf(`
  do_not don'?t never (?:try|be_careful|careful|make_sure|be_sure|remember)_(?:not_to|to_not|you_don'?t) let'?s_not
  (?:you|we)_(?:must|should|may)(?:_not|n'?t|_never) (?:i|we)_(?:do_not|don'?t)_want (?:i'?d|i_would)_rather_(?:not|you_didn'?t)
  (?:whatever_you_do|(?:it'?s_|it_is_)?important_that_you)_(?:do_not|don'?t|never) no_need (?:you_)?don'?t_(?:need|have)_to avoid refrain_from under_no_circumstances
`);
const NOT_A_PROHIBITION = anyOf(`
  know underst(?:an|oo)d got get_(?:it|why|how|what) see think remember forget hesitate mind really even like have(?!_to) seem
  work \\w+ed \\w+[^su]s(?<=(?:load|return|finishe|work|fire|show|end|complete|resolve|get|stop|run|start|appear)s) seen been
`);
const UNCHANGED = anyOf(`
  alone as[-_]is as_(?:it_is|they_are) untouched unchanged intact the_same identical stable in_place for_(?:now|later)
  (?:backwards?[-_])?compatible
`);
const MUST = anyOf('must should (?:has|have|needs?)_to gotta');

const PROHIBITION = opening(`${DO_NOT} (?!${NOT_A_PROHIBITION}\\b)\\S`);
const PLAIN_PROHIBITION = cue(`\\b(?:do not|don'?t|never) (?:ever )?${MEDDLES}|\\b(?:avoid|no need|please)\\b`);

/** A clause that opens with one of these is a constraint. */
const RULE_OPENINGS = [
  `keep (?!\\w+ing\\b(?! (?:the same|as|un))|in mind|track|the (?:last|latest|newest|first|top) |at it|on\\b|up\\b)\\S`,
  `(?:preserve|preserving|retain|maintain|stick (?:to|with)|from now on|going forward) \\S`,
  `(?:stay (?:out of|away from|within|inside|in|on|under|compatible)|hold off|steer clear of) `,
  `(?:leave|keeping|leaving) .{1,150}\\b(?:${UNCHANGED}|out|be|to me|where)\\b`,
  `(?:only|always) (?:${MEDDLES}|run|write|work|keep|prefer|fix)|(?:touch|change|modify|edit|use) (?:only|nothing)`,
  `stop ${MEDDLING}|nothing else(?: changes| should| please|$)`,
  `(?:ignore|skip) (?:.{1,100} for now|\\S*[/.]\\w\\S*$)`,
  `no (?:new|extra|additional|external|third[- ]party|breaking|more|${MEDDLING})`,
  `no (?:[\\w/.-]+ ){0,3}(?:changes|edits|dependencies|deps|libraries|please|allowed|needed|for now)\\b`,
  `make sure .{1,150}\\b(?:still|stays?|remains?|keeps?|(?:doesn'?t|don'?t|does not|do not) (?:change|break))\\b`,
].map(opening);

/** So is a clause that holds one of these anywhere. */
const RULE_WORDINGS = [
  `\\b${MUST} (?:all )?(?:stay|remain|keep|still|continue to|(?:be|look|behave) (?:exactly )?(?:${UNCHANGED}|kept|preserved|left))\\b`,
  `\\b(?:must(?: not|n'?t| never)|(?:should(?: not|n'?t| never)|may not) (?:be )?${MEDDLE}(?:e|ed|ied)?\\b)`,
  `\\b(?:can'?t|cannot) (?:change|be (?:touched|changed|modified))$|\\b(?:we|you) (?:can'?t|cannot) (?:touch|break|modify|add (?:new|any))`,
  `\\b(?:off[- ]limits|hands off|out of scope|not in scope|not to be (?:touched|changed)|not a goal)\\b`,
  `\\b(?:stays?|remains?) (?:exactly )?${UNCHANGED}$`,
  // Spanish, Portuguese, French, Italian, German, Dutch, Polish, Russian, Chinese, Japanese and Korean.
  `^(?:pero |mas |mais |ma |y |e |et )?(?:no (?:toques|cambies|modifiques|uses|añadas|agregues|borres|elimines|tocar|cambiar)|não (?:mex|alter|mud|toqu|us|adicion|remov)[ae]r?s?|ne (?:touche|change|modifie|supprime)z? (?:pas|rien)|ne pas \\S+er|non (?:toccare|cambiare|modificare|usare)|mant[eé]n(?:ha|er)?|mantieni|garde)(?: |$)`,
  `(?:nichts?|keine?n? .{1,60}) (?:ändern|anfassen|verändern|anpassen|hinzufügen|verwenden)|^(?:ändere|verwende) .{0,60}(?:nicht|kein|nie\\b)|niet (?:aanpassen|wijzigen)|^nie (?:zmieniaj|ruszaj|dodawaj)`,
].map(cue);
const RULES_IN_OTHER_SCRIPTS =
  /(?:^| )не (?:трога|меня|изменя|добавля|использу|использова|удаля)(?:й|йте|ть)(?: |$)|不要|别(?:动|改|碰)|不能(?:改|动)|不得|保持.{0,20}不变|请勿|ないで(?!す)|ないこと|変更せず|そのまま|지 ?마|지 ?말|그대로/i;

/** These open a constraint in the middle of a clause. */
const WITHOUT = cue(
  `(?<![\\w-])(?:without (?:${MEDDLING}|(?:any )?(?:new|extra|additional|external|changes)\\b)|sin (?:tocar|cambiar|modificar|usar|romper|añadir)|sem (?:mexer|alterar|mudar|tocar|usar|quebrar)|sans (?:toucher|changer|modifier|casser|ajouter)|senza (?:toccare|cambiare|modificare)|ohne .{1,80} zu \\S+n|без изменени)`,
);
const RUN_ON_PROHIBITION = cue(`(?<!\\b(?:i|we|they|you|that|which|who) )\\b(?:do not|don'?t) ${MEDDLES}`);
const DESCRIBES = cue(`\\b(?:that|which|where|when|why|if|sure|whether)\\b`);
const TELLS_OF_A_FAULT = cue(
  `\\b(?:crash|fail|exit|hang|die|return|close|happen|work|save|submit)(?:e?s|e?d)\\b|^(?:how|why|what|is|does)\\b|\\bable to\\b`,
);
const BARE_NO = cue(
  `^no (?!${anyOf('idea clue luck rush hurry worries problem matter longer one thanks wait errors? output response results? logs? stop that i it the not just')}\\b)\\S+(?: \\S+){0,3}$`,
);
const CHOICE = opening(`use \\S+, (?:not|never) \\S`);
const HEADING = cue(
  `^(?:#+ |\\*\\*)?(?:non[- ]goals?|out of scope|off[- ]limits|do not(?: touch)?|don'?t(?: touch)?)\\**$`,
);

const OPENING_FILLER = /^(?:(?:and|but|so|also|just|oh|ok|okay|btw|then|pero|mas|mais|aber|но),? )+/i;
const QUALIFIER = cue(
  `^(?:at least |but |not )?(?:for (?:now|the moment|today|this)|in this|this time|from now on|going forward|yet|until|unless|except|other than|apart from|if|when|whenever|before|including|especially|not even|ever)\\b`,
);
const POINTS_BACK = cue(
  `\\b(?:it|them|that|those|these|this)(?: (?:yet|alone|please|again|as is|for now|by hand|directly|manually))?$|\\bin anything else$|hands off$|^(?:it|they|that|those) `,
);
const HAS_OWN_VERB = cue(
  `\\b(?:i|we|you|it|they|that|is|are|was|has|have|should|must|will|can|needs?|thanks|thx|please)\\b|'(?:s|re|m|ll|t)\\b`,
);

/** The session, the router and the card all ask about the same prompt, one after another. */
let latest = { text: '', constraints: [] as string[] };

/** Constraints and non-goals as verbatim substrings, each with its qualifiers, in the order typed. */
export function findConstraints(text: string): string[] {
  if (text !== latest.text) latest = { text, constraints: readConstraints(text) };
  return [...latest.constraints];
}

function readConstraints(text: string): string[] {
  const words = ownWords(text);
  const clauses = clausesOf(words);
  const found = new Set<string>();
  let afterOrder = false;
  let covered = 0;
  for (const [index, clause] of clauses.entries()) {
    const isChoice = CHOICE.test(words.slice(clause.start, clause.start + 80));
    const offset = clause.start < covered ? -1 : isChoice ? 0 : startWithin(clause, afterOrder);
    afterOrder ||= isOrder(clause.text) || /^(?:constraints|rules|requirements)$/i.test(clause.text);
    if (offset < 0) continue;
    const start = offset > 0 ? clause.start + offset : Math.max(covered, startOf(clauses, index));
    covered = HEADING.test(clause.text) ? endOfList(words, clause) : endOf(clauses, index);
    const constraint = withBalancedBrackets(text.slice(start, covered).replace(OPENING_FILLER, '').trim());
    if (!HEADING.test(constraint)) found.add(constraint);
  }
  return [...found];
}

/** Where in the clause a constraint starts, or -1. */
function startWithin({ text, joint }: Clause, afterOrder: boolean): number {
  if (text.length > MAX_CLAUSE_CHARS) return -1;
  // "The tests hang and don't finish" shares its subject with the clause before.
  const sharesSubject = (joint === 'and' || joint === 'but') && !afterOrder;
  if (PROHIBITION.test(text)) return sharesSubject && !PLAIN_PROHIBITION.test(text) ? -1 : 0;
  if (HEADING.test(text) || ((afterOrder || joint === 'so') && BARE_NO.test(text))) return 0;
  const without = WITHOUT.exec(text)?.index ?? -1;
  if (without >= 0 && (isOrder(text) || !TELLS_OF_A_FAULT.test(text.slice(0, without)))) return without;
  const runOn = isOrder(text) ? (RUN_ON_PROHIBITION.exec(text)?.index ?? -1) : -1;
  if (runOn >= 0 && !DESCRIBES.test(text.slice(0, runOn))) return runOn;
  return !/^(?:why|how|what|should|is|does)\b/i.test(text) && isRule(text) ? 0 : -1;
}

function isRule(clause: string): boolean {
  const isKnown = [...RULE_OPENINGS, ...RULE_WORDINGS].some((wording) => wording.test(clause));
  return isKnown || (/[^ -~]/.test(clause) && RULES_IN_OTHER_SCRIPTS.test(clause));
}

/** Reaches back for a condition ("for now, …") or for what a pronoun stands for ("it is generated, don't edit it"). */
function startOf(clauses: Clause[], index: number): number {
  const [before, clause] = [clauses[index - 1], clauses[index] as Clause];
  if (!before || before.text.length > MAX_CLAUSE_CHARS) return clause.start;
  const isCondition = clause.joint !== null && QUALIFIER.test(before.text);
  const isSubject =
    clause.joint === 'and' &&
    !isOrder(before.text) &&
    !HAS_OWN_VERB.test(before.text) &&
    !PROHIBITION.test(clause.text) &&
    before.text.split(' ').length <= 3;
  const isAntecedent =
    POINTS_BACK.test(clause.text) &&
    !isOrder(before.text) &&
    clause.start - before.end <= 5 &&
    !/^(?:what|why|how|is|does|would|can)\b/i.test(before.text);
  return isCondition || isSubject || isAntecedent ? before.start : clause.start;
}

/** Reaches forward over the rest of a list ("a, b or c") and over qualifiers ("unless…"). */
function endOf(clauses: Clause[], index: number): number {
  let { end } = clauses[index] as Clause;
  for (const next of clauses.slice(index + 1, index + 12)) {
    if (next.joint === null || next.text.length > MAX_CLAUSE_CHARS) break;
    if (!isListItem(next) && !QUALIFIER.test(next.text)) break;
    end = next.end;
  }
  return end;
}

function isListItem(clause: Clause): boolean {
  const { text, joint } = clause;
  if (![',', 'and', '(', ':'].includes(joint ?? '') || startWithin(clause, true) >= 0) return false;
  if (/^(?:\S+ )?n?or /i.test(text)) return true;
  const words = text.split(' ').length;
  return words <= 5 && !HAS_OWN_VERB.test(text) && (words === 1 || !isOrder(text));
}

/** A heading such as "Non-goals:" means nothing without its items, nor they without it. */
function endOfList(words: string, heading: Clause): number {
  const rest = words.slice(heading.end, heading.end + MAX_CLAUSE_CHARS);
  const items = /^:?\**(?:(?:\s*\n[ \t]*(?:[-*•]|\d+[.)]) .*)+|(?<=:\**) (?:[^.\n]|\.(?=\S))+)/.exec(rest);
  return heading.end + (items?.[0].trimEnd().length ?? 0);
}

function withBalancedBrackets(text: string): string {
  const close = text.indexOf(')');
  return close >= 0 && !text.slice(0, close).includes('(') ? text.slice(0, close) : text;
}
