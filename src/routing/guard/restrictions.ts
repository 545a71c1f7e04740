// Whether what the prompt rules out or keeps is still ruled out or kept, and nothing else is.
import { GRAMMAR } from '../offline/vocabulary';
import type { Comparison, Reading } from './comparison';
import { isRestriction, type Stance, type Statement, subjectsOf } from './statements';
import { keyOf, keysOf, type Term } from './terms';

/** "No new dependencies" and "keep the dependencies as they are" agree; "no lodash" and "keep lodash" do not. */
const BAN_THAT_KEEPS =
  /^(?:new|add|adding|extra|(?:renam|mov|rewrit|refactor|skip|ignor|exclud|except|upgrad|updat|bump)\w*|need|needed|required|worry|bother)$/;
const PREPOSITION = /^(?:in|to|on|for|with|from|into|of)$/;
const WORK_KEYS = keysOf('fix make add update');

const hasWord = ({ terms }: Statement, words: RegExp): boolean => terms.some(({ word }) => words.test(word));

/** An order that says what a restriction says: "hide x" for "don't show x", "must work on x" for "keep x working". */
function amountsTo(order: Statement, rule: Statement): boolean {
  if (order.stance !== 'wanted') return false;
  if (rule.stance === 'kept')
    return (
      hasWord(order, /^(?:stays?|remains?|until)$/) ||
      (hasWord(order, /^(?:needs?|must|should|has|have|ensure)$/) && hasWord(order, /^(?:works?|runs?|support|still)$/))
    );
  return (
    (hasWord(order, /^hid(?:e|den)$/) && hasWord(rule, /^(?:see|shown?|display(?:ed)?|visible|appear)$/)) ||
    (hasWord(order, /^(?:disallow|forbid|prohibit|reject|block)$/) && hasWord(rule, /^(?:allow|let|accept)$/)) ||
    (hasWord(order, /^(?:remove|disable)$/) && hasWord(rule, /^stop$/))
  );
}

/** "In parse(), never log" and "parse() does not log" say where a rule holds, and nothing for or against `parse()`. */
function setsTheScene({ key }: Term, { terms, statements: [first] }: Reading): boolean {
  const next = terms[terms.findIndex((term) => term.key === key) + 1]?.word ?? '';
  const isFronted = first?.terms.length === 2 && first.terms[0]?.word === 'in' && first.terms[1]?.key === key;
  return isFronted || /^(?:does|never)$/.test(next);
}

function agree(a: Statement, b: Statement): boolean {
  return a.stance === b.stance || [a, b].some((each) => each.stance === 'banned' && hasWord(each, BAN_THAT_KEEPS));
}

/** In "never store the token in localStorage" it is the place that is ruled out, not the storing. */
function focusOf(statement: Statement): Term[] {
  const subjects = subjectsOf(statement);
  const preposition = statement.terms.findLast(({ word }) => PREPOSITION.test(word));
  const after = subjects.filter(({ at }) => at > (preposition?.at ?? -1));
  return after.length > 0 ? after : subjects;
}

/** With no subject, as in "without deleting them", the verb is all there is. */
function topicsOf(rule: Statement): Term[] {
  const subjects = subjectsOf(rule);
  return subjects.length > 0 ? subjects : rule.terms.filter(({ word }) => !GRAMMAR.has(word));
}

function isRestated(term: Term, statement: Statement, other: Reading): boolean {
  const has = ({ terms }: Statement) => terms.some(({ key }) => key === term.key);
  if (
    other.statements.some(
      (each) => has(each) && (isRestriction(each) ? agree(statement, each) : amountsTo(each, statement)),
    )
  )
    return true;
  // "240, not 200" is said again by "from 200 to 240" and by "240 instead of 200".
  const index = other.terms.findIndex(({ key }) => key === term.key);
  const isLeftBehind = other.terms
    .slice(Math.max(0, index - 2), Math.max(0, index))
    .some(({ word }) => /^(?:from|replace)$/.test(word));
  return (
    statement.stance === 'banned' &&
    (other.stancesOf(term.key).includes('replaced') ||
      (isLeftBehind && /^(?:not|no)$/.test(statement.terms[0]?.word ?? '')))
  );
}

export function reversedRestriction({ typed, rewrite }: Comparison): string | null {
  for (const statement of typed.statements.filter(isRestriction)) {
    const isOnlyRestricted = (key: string) =>
      typed.stancesOf(key).every((stance) => stance === 'kept' || stance === 'banned');
    const isRestatedAtAll = subjectsOf(statement).some((term) => isRestated(term, statement, rewrite));
    const suspects = isRestatedAtAll
      ? focusOf(statement).filter((each) => !setsTheScene(each, rewrite))
      : topicsOf(statement);
    const term = suspects.find(
      (each) =>
        rewrite.stancesOf(each.key).length > 0 && isOnlyRestricted(each.key) && !isRestated(each, statement, rewrite),
    );
    if (term) return `The rewrite reversed what you said about "${term.word}".`;
  }
  const term = deniedInOneOnly(typed, rewrite) ?? deniedInOneOnly(rewrite, typed);
  return term ? `The rewrite reversed what you said about "${term.word}".` : null;
}

/** "Guests can't see prices" against "guests can see prices". */
function deniedInOneOnly(text: Reading, other: Reading): Term | undefined {
  const verbs = text.statements.flatMap(({ stance, terms }) =>
    stance === 'denied' ? (terms.slice(1).find(({ word }) => !/^(?:be|been|a|an|the|any)$/.test(word)) ?? []) : [],
  );
  return verbs.find(({ key }) => other.stancesOf(key).join() === 'told' && !text.stancesOf(key).includes('told'));
}

export function inventedRestriction(comparison: Comparison): string | null {
  const invented = comparison.rewrite.statements
    .filter((rule) => isRestriction(rule) && !isOrderedAlready(rule, comparison.typed))
    .find(
      (rule) =>
        forbidsWhatWasWanted(rule, comparison) || forbidsTheWork(rule, comparison) || isUnasked(rule, comparison),
    );
  return invented ? `The rewrite added a rule of its own: "${wordingOf(invented)}".` : null;
}

function isOrderedAlready(rule: Statement, typed: Reading): boolean {
  const subjects = subjectsOf(rule).filter(({ key }) => typed.keys.has(key));
  const orders = typed.statements.filter((order) => amountsTo(order, rule)).flatMap(({ terms }) => terms);
  return subjects.length > 0 && subjects.every((subject) => orders.some(({ key }) => key === subject.key));
}

function forbidsWhatWasWanted(rule: Statement, { typed, rewrite }: Comparison): boolean {
  // "Add an index, keep the old one" may name the index twice.
  const isSpelledOut = (key: string) =>
    typed.statements.some(isRestriction) && rewrite.stancesOf(key).includes('wanted');
  const stances = topicsOf(rule).flatMap(({ key }) => (isSpelledOut(key) ? [] : typed.stancesOf(key)));
  const isOrdered = (stance: Stance) => stance === 'wanted' || (rule.stance === 'kept' && stance === 'replaced');
  return stances.length > 0 && stances.every(isOrdered);
}

/** "…so that it does not crash" answers a report of a crash. A flat "Do not…" before the user's own verb does not. */
function forbidsTheWork(rule: Statement, { typed, rewrite, guarded }: Comparison): boolean {
  const [cue, verb] = rule.terms;
  if (!cue || !verb || !/^(?:not|dont|never)$/.test(cue.word)) return false;
  const opensSentence = /(?:^|[.\n] ?|- )(?:do )?$/i.test(rewrite.text.slice(Math.max(0, cue.at - 6), cue.at));
  const isEchoed =
    typed.terms.some(({ word }) => word === verb.word) &&
    !typed.statements.some((each) => isRestriction(each) || each.stance === 'denied');
  if (!WORK_KEYS.has(verb.key) && !(opensSentence && isEchoed && subjectsOf(rule).length > 0)) return false;
  const isRuledOut = ({ key }: Term) =>
    guarded.has(key) || typed.stancesOf(key).some((stance) => ['kept', 'banned', 'replaced'].includes(stance));
  return !subjectsOf(rule).some(isRuledOut);
}

/** A ban on something new may be how a reported fault is put right ("so that it does not hang"); keeping cannot. */
function isUnasked(rule: Statement, { typed, guarded }: Comparison): boolean {
  const subjects = subjectsOf(rule);
  if (subjects.some(({ key }) => typed.keys.has(key) || guarded.has(key))) return false;
  const isVague = subjects.every(({ kind }) => kind === 'filler');
  if ((isVague && typed.keys.has('only')) || (subjects.length === 0 && typed.statements.some(isRestriction)))
    return false;
  return rule.stance === 'kept' || typed.statements.every(({ stance }) => stance === 'wanted');
}

/** The typed restrictions that the rewrite no longer states in full. */
export function lostRestrictions({ typed, rewrite }: Comparison): Statement[] {
  const count = ({ statements }: Reading) => statements.filter(isRestriction).length;
  return typed.statements.filter(isRestriction).filter((statement) => {
    const subjects = subjectsOf(statement);
    if (subjects.length === 0) return count(rewrite) < count(typed);
    if (subjects.every(({ key }) => key === keyOf('else')) && rewrite.keys.has('only')) return false;
    return (
      subjects.some(({ key }) => !rewrite.keys.has(key)) ||
      !subjects.some((term) => isRestated(term, statement, rewrite))
    );
  });
}

export function wordingOf({ terms }: Statement): string {
  return terms
    .slice(0, 12)
    .map(({ word }) => word)
    .join(' ');
}
