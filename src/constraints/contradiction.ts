// A false retirement silently frees the agent, so only the same action on the same object counts. An exception
// ("you can change migrations/0042.sql"), a question, a condition or a quotation retires nothing.

import { findPasted, overwrite } from '../text/pasted';
import { sentencesOf } from '../text/sentences';
import { actionOf, plainClause, type Stance, stanceOf } from './stance';
import { isForOneTask } from './task-wording';

const HEDGE =
  /\?|\b(?:if|unless|when|once|after|before|until|except|only|maybe|perhaps|later|but not|said|says|whether|why)\b/i;
const WITHDRAWAL =
  /^(?:forget|ignore|drop|lift|remove|scrap) (?:about )?(?:(?:the|my|that) (?:earlier )?(?:rule|constraint|restriction) (?:about|on|against) (?<after>.+)|what I said about (?<said>.+)|(?:the|my) (?<before>.+) (?:constraint|restriction))$/i;
const REPLACEMENT =
  /^(?:always )?(?:use|switch to) .+?,? (?:instead of|rather than|not) (?<old>.+)$|^switch from (?<from>.+) to .+$/i;
const FILLER = new Set('the any our my all new anything in under inside file folder directory dir'.split(' '));
const PRONOUN = /^(?:it|that|this|them|those|these)$/;

/** For each constraint that `typed` contradicts, the sentence that does. */
export function findContradictions(constraints: string[], typed: string): { text: string; by: string }[] {
  const sentenceByClaim = new Map<string, string>();
  for (const sentence of constraints.length > 0 ? ownSentences(typed) : []) {
    const plain = plainClause(sentence);
    if (!plain || (HEDGE.test(plain) && !isWithdrawal(plain)) || isForOneTask(plain)) continue;
    for (const clause of clausesIn(plain)) {
      for (const claim of claimsAgainst(clause)) sentenceByClaim.set(claim, sentence.trim());
    }
  }
  return constraints.flatMap((text) => {
    const by = claimsOf(text)
      .map((claim) => sentenceByClaim.get(claim))
      .find(Boolean);
    return by ? [{ text, by }] : [];
  });
}

/** In "forget what I said about x", "said" quotes nobody else. */
function isWithdrawal(sentence: string): boolean {
  return WITHDRAWAL.test(sentence) && !HEDGE.test(sentence.replace(/what I said/i, ''));
}

/** Sentences that are neither pasted nor quoted from someone else. */
function ownSentences(typed: string): string[] {
  return overwrite(typed, findPasted(typed), '\n')
    .split(/[\r\n]+/)
    .filter((line) => !/^(?: {4}|\t| {0,3}>)/.test(line))
    .flatMap(sentencesOf);
}

/** The whole sentence, its first part, and any later part that is a permission in the user's own voice. */
function clausesIn(sentence: string): string[] {
  const parts = sentence.split(/[,:] | [-–—] |(?<!go ahead) and /i).map(plainClause);
  const quotes = /["“]|\s['‘]/.test(sentence);
  const addressed = parts.filter((part, index) => {
    const kind = stanceOf(part)?.kind;
    // Later in a sentence a bare verb is as likely a description: "it should read the file and update the tests".
    return index === 0 || (!quotes && !sentence.includes(': ') && kind === 'permits');
  });
  return [sentence, ...addressed];
}

/** What a constraint stands for, as keys such as "forbids change migration". */
function claimsOf(constraint: string): string[] {
  const stance = stanceOf(constraint);
  if (!stance) return [];
  // "Use tabs, not spaces" is about tabs.
  const object = stance.kind === 'requires' ? stance.object.replace(/,? (?:not|instead of) .+/, '') : stance.object;
  const subject = subjectOf(object);
  if (PRONOUN.test(subject)) return [];
  const actions = stance.verb === 'keep' ? ['change', 'break'] : [actionOf(stance)];
  return [...actions.map((action) => `${stance.kind} ${action} ${subject}`), `about ${subject}`];
}

/** The claims that a clause overturns. */
function claimsAgainst(clause: string): string[] {
  const withdrawn = WITHDRAWAL.exec(clause)?.groups;
  if (withdrawn) {
    const topic = withdrawn.after ?? withdrawn.said ?? withdrawn.before ?? '';
    return [`about ${subjectOf(topic.replace(/^(?:not \w+ing|no) /i, ''))}`];
  }
  const replaced = REPLACEMENT.exec(clause)?.groups;
  if (replaced) return [`requires use ${subjectOf(replaced.old ?? replaced.from ?? '')}`];

  const stance = stanceOf(clause);
  if (!stance) return [];
  const opposite = stance.kind === 'forbids' ? 'requires' : 'forbids';
  return objectsOf(stance).map((object) => `${opposite} ${actionOf(stance)} ${subjectOf(object)}`);
}

/** "Change the public API to take options" is about the public API; "push to staging" is not about every push. */
function objectsOf(stance: Stance): string[] {
  if (actionOf(stance) !== 'change') return [stance.object];
  return [stance.object, stance.object.replace(/ (?:to|so|because) .+/i, '')];
}

function subjectOf(object: string): string {
  return object
    .toLowerCase()
    .split(' ')
    .map((word) => word.replace(/^[`"'@]+|[`"'/*]+$/g, '').replace(/^\.\//, ''))
    .map((word) => (word === 'deps' ? 'dependency' : word))
    .map((word) => (/^[a-z]{4,}$/.test(word) && word !== 'this' ? word.replace(/ies$/, 'y').replace(/s$/, '') : word))
    .filter((word) => word && !FILLER.has(word))
    .join(' ');
}
