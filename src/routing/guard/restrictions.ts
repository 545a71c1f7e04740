// Whether what the prompt rules out or keeps is still ruled out or kept, and nothing else is.
import { GRAMMAR } from '../offline/vocabulary';
import type { Comparison, Reading } from './comparison';
import { isRestriction, type Stance, type Statement, subjectsOf } from './stance';
import { keyOf, keysOf, type Term } from './terms';

/** "No new dependencies" and "keep the dependencies as they are" agree; "no lodash" and "keep lodash" do not. */
const BAN_THAT_KEEPS =
  /^(?:new|add|adding|extra|(?:renam|mov|rewrit|refactor|skip|ignor|exclud|except|upgrad|updat|bump)\w*|need|needed|required|worry|bother)$/;
const PREPOSITION = /^(?:in|to|on|for|with|from|into|of)$/;
const WORK_KEYS = keysOf('fix make add');

function agree(a: Statement, b: Statement): boolean {
  return (
    a.stance === b.stance ||
    [a, b].some(({ stance, terms }) => stance === 'banned' && terms.some(({ word }) => BAN_THAT_KEEPS.test(word)))
  );
}

/** In "never store the token in localStorage" it is the place that is ruled out, not the storing. */
function focusOf(statement: Statement): Term[] {
  const subjects = subjectsOf(statement);
  const preposition = statement.terms.findLast(({ word }) => PREPOSITION.test(word));
  const after = subjects.filter(({ at }) => at > (preposition?.at ?? -1));
  return after.length > 0 ? after : subjects;
}

function isRestated(term: Term, statement: Statement, other: Reading): boolean {
  const has = ({ terms }: Statement) => terms.some(({ key }) => key === term.key);
  if (other.statements.some((each) => isRestriction(each) && agree(statement, each) && has(each))) return true;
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
    const term = (isRestatedAtAll ? focusOf(statement) : subjectsOf(statement)).find(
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
    .filter(isRestriction)
    .find(
      (rule) =>
        forbidsWhatWasWanted(rule, comparison) || forbidsTheWork(rule, comparison) || isUnasked(rule, comparison),
    );
  return invented ? `The rewrite added a rule of its own: "${wordingOf(invented)}".` : null;
}

function forbidsWhatWasWanted(rule: Statement, { typed, rewrite }: Comparison): boolean {
  // "Add an index, keep the old one" may name the index twice.
  const isSpelledOut = (key: string) =>
    typed.statements.some(isRestriction) && rewrite.stancesOf(key).includes('wanted');
  const subjects = subjectsOf(rule);
  // With no subject, as in "do not change it", the verb is all there is.
  const about = subjects.length > 0 ? subjects : rule.terms.filter(({ word }) => !GRAMMAR.has(word));
  const stances = about.flatMap(({ key }) => (isSpelledOut(key) ? [] : typed.stancesOf(key)));
  const isOrdered = (stance: Stance) => stance === 'wanted' || (rule.stance === 'kept' && stance === 'replaced');
  return stances.length > 0 && stances.every(isOrdered);
}

/** "Do not crash" answers a report of a crash. "Do not fix the crash" answers nothing that was typed. */
function forbidsTheWork(rule: Statement, { typed, guarded }: Comparison): boolean {
  const [cue, verb] = rule.terms;
  if (!/^(?:not|dont|never)$/.test(cue?.word ?? '') || !verb || !WORK_KEYS.has(verb.key)) return false;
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
