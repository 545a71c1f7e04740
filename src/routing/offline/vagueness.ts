// Finds the one thing that a prompt leaves the agent unable to guess. In doubt there is no gap: short is not vague.
import { anyOf, type Clause, isOrder } from '../../session/clauses';
import type { Fact } from '../decision';
import {
  AREAS,
  CHATTER,
  GRAMMAR,
  isIn,
  NARRATIVE,
  OPEN_VERBS,
  OPINIONS,
  PARTS,
  PLACEHOLDERS,
  PLAIN_VERBS,
  wordsIn,
} from './vocabulary';

export interface Gap {
  missing: 'task' | 'target' | 'symptom' | 'outcome' | 'value' | 'source';
  /** The area that the prompt does name, such as "auth". */
  subject: string | null;
}

export interface Wording {
  /** The user's own words, without constraints. */
  task: string;
  clauses: Clause[];
  facts: Fact[];
  /** Earlier turns and the agent's last message. */
  memory: string;
  hasActiveFile: boolean;
}

const SOURCE_OUT_OF_REACH = new RegExp(
  `\\b${anyOf(`
    (?:from|in|per|at|on)_(?:the|our|that|my|\\w+'s)_(?:last_)?(?:meeting|call|stand-?up|ticket|chat|thread|conversation|discussion|mockup|screenshot)
    (?:from|on|in)_(?:slack|jira|figma) (?:we|i|you|he|she|they)_(?:discussed|agreed|decided|talked|spoke|mentioned|said|told|wanted|asked|suggested)
    as_(?:discussed|agreed) (?:what|way|thing|changes?|one)_(?:that_)?(?:the_|my_)?\\w+_(?:said|wants|wanted|asked|suggested|mentioned|requested|sent)
    (?:like|as|from)_(?:last_(?:time|week)|yesterday|before|earlier) the_other_(?:one|day|project|app|repo) you_know_(?:the|which|what)(?!_to_do)
    (?:to|use)_the_(?:right|correct|proper|usual|new(?=_(?:one|value|name|number)))
  `)}\\b[^,.:;]*`,
  'i',
);
const POINTS_BACK =
  /\b(?:it|its|that|this|those|these|them|same|again|still|too|also|now|other|rest|there|instead|back|next|undo|revert)\b/i;
const COMPLAINS =
  /\b(?:fix|bug|broke|broken|wrong|error|issue|problem|fail\w*|crash\w*|debug|(?:not|n'?t|nt|stopped) work\w*)/i;
const NEEDS_A_VALUE =
  /^(?:please |can you |could you )?(?:change|set|rename|replace|move|switch|swap|convert|migrate)\b/i;
/** The agent can see these fail by running them. */
const CHECKABLE =
  /^(?=.*\b(?:tests?|build|ci|lint)\b)(?=.*\b(?:fix|fail\w*|broke\w*|flaky|pass\w*)\b)|^(?:please )?(?:build(?: it| the (?:app|project))?$|(?:review|document|test) (?:my|the) \w)/is;
const IS_JUST_BROKEN =
  /\b(?:broken|wrong|weird|buggy|messed up|acting up|(?:not|stopped) work\w*|(?:the|a) (?:\w+ ){0,2}(?:bug|issue|problem))\b|\b(?:isn|doesn|aren|don)'?t work|nothing happens when i \w+ (?:it|that)/i;
const NAMES_AN_EFFECT = /\b(?:crash\w*|slow\w*|fast\w*|speed)\b/i;
const MATTER_OF_TASTE = /\b(?:better|nicer?|good|prettier|professional|modern|pop|improve|polish|fancier|beautiful)\b/i;
const EMPTY_CLASSES = [GRAMMAR, CHATTER, NARRATIVE, OPEN_VERBS, PLAIN_VERBS, PLACEHOLDERS, OPINIONS];

export function pointsBack(task: string): boolean {
  return POINTS_BACK.test(task);
}

export function gapIn(wording: Wording): Gap | null {
  const { task, memory, facts } = wording;
  const named = facts.filter(({ kind }) => kind !== 'constraint');
  if (SOURCE_OUT_OF_REACH.test(task)) {
    const rest = specificWords(task.replace(SOURCE_OUT_OF_REACH, ''));
    const isRemembered = memory !== '' && !/meeting|call|ticket|slack|stand-?up|jira|figma/i.test(task);
    const saysEnough =
      rest.length > 3 || named.some(({ kind }) => kind !== 'path') || /\bto (?!the|what|do\b)\w/.test(task);
    return isRemembered || saysEnough ? null : { missing: 'source', subject: rest.join(' ') || null };
  }
  if (named.length > 0 || CHECKABLE.test(task.trim())) return null;

  const specific = specificWords(task);
  const subject = specific.join(' ') || null;
  if (isResolved(wording, specific)) return null;
  const onlyAreas = specific.length <= 2 && specific.every((word) => isIn(AREAS, word));
  if (NEEDS_A_VALUE.test(task.trim()) && onlyAreas && subject && !/\b(?:to|with|into|up|down)\b/i.test(task)) {
    return { missing: 'value', subject };
  }
  // "The checkout page" is a place to start, unless all that is said of it is that it is broken or could be nicer.
  const saysOnlyThatItIsBad = IS_JUST_BROKEN.test(task) || MATTER_OF_TASTE.test(task);
  const isFindable = specific.length === 2 && !saysOnlyThatItIsBad;
  const hasEffect = specific.length > 0 && NAMES_AN_EFFECT.test(task);
  if (onlyAreas && !isFindable && !hasEffect) return { missing: whatIsMissing(task, subject), subject };
  if (specific.length === 1 && !hasEffect && IS_JUST_BROKEN.test(task)) return { missing: 'symptom', subject };
  return isOnlyAnImpression(wording, specific) ? { missing: 'outcome', subject: null } : null;
}

/** A question such as "why?" or "what does it do?", with nothing to be about. */
export function asksAboutNothing(wording: Wording): boolean {
  const { task, facts, memory, hasActiveFile } = wording;
  if (facts.length > 0 || memory !== '' || (hasActiveFile && /\b(?:this|here)\b/i.test(task))) return false;
  const isAboutTheAgent = /\b(?:are|can) you\b/i.test(task) && !COMPLAINS.test(task);
  const words = wordsIn(task).filter((word) => word !== 'explain');
  const isEmpty = words.every(
    (word) =>
      [GRAMMAR, CHATTER, OPINIONS].some((set) => isIn(set, word)) ||
      /^(?:work|working|thing|ideas?|thoughts|wrong)$/.test(word),
  );
  return isEmpty && !isAboutTheAgent;
}

function specificWords(text: string): string[] {
  return [...new Set(wordsIn(text))].filter((word) => !EMPTY_CLASSES.some((set) => isIn(set, word)));
}

/** Memory or the open file supplies the target. Neither supplies an outcome. */
function isResolved({ task, memory, hasActiveFile }: Wording, specific: string[]): boolean {
  if (MATTER_OF_TASTE.test(task) || /\beverything\b/i.test(task)) return false;
  if (hasActiveFile && /\b(?:this|here)\b/i.test(task)) return true;
  if (memory === '') return false;
  const remembered = memory.toLowerCase();
  return (
    (pointsBack(task) && !/\bother (?:bug|issue|problem|thing)/i.test(task)) ||
    specific.some((word) => remembered.includes(word.replace(/s$/, ''))) ||
    (specific.length === 0 && (!COMPLAINS.test(task) || COMPLAINS.test(memory))) ||
    /\b(?:tests?|docs|document)\b/i.test(task)
  );
}

/** Many words about how something feels, with no part of the program named and no order beyond "improve it". */
function isOnlyAnImpression({ task, clauses }: Wording, specific: string[]): boolean {
  const orders = clauses.flatMap(({ text }) =>
    isOrder(text.replace(/^anyways? /i, '')) ? text : (/\bit (?:needs to|should|has to) .*/i.exec(text) ?? []),
  );
  const isEmpty = (text: string) => specificWords(text.replace(/\b(?:before|by|for) .*/i, '')).length === 0;
  const hasImpression =
    MATTER_OF_TASTE.test(task) || /\b(?:feels?|vibe|clunky|janky|mess|meh|something about)\b/i.test(task);
  const namesAPart =
    specific.some((word) => isIn(PARTS, word)) || specific.filter((word) => isIn(AREAS, word)).length > 1;
  return hasImpression && !namesAPart && orders.length > 0 && orders.every(isEmpty);
}

function whatIsMissing(task: string, subject: string | null): Gap['missing'] {
  if (COMPLAINS.test(task)) return 'symptom';
  const words = wordsIn(task);
  if (!subject && words.some((word) => PLAIN_VERBS.has(word))) return 'target';
  return subject || words.some((word) => OPINIONS.has(word) || OPEN_VERBS.has(word)) ? 'outcome' : 'task';
}
