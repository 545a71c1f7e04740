// Finds the one thing that a prompt leaves the agent unable to guess. In doubt there is no gap: short is not vague.
import { isOrder, withoutLeadIn } from '../../text/clauses';
import { anyOf } from '../../text/cues';
import type { Reading } from './reading';
import {
  AREAS,
  CHATTER,
  GRAMMAR,
  isIn,
  OPEN_VERBS,
  OPINIONS,
  PARTS,
  PLAIN_VERBS,
  specificWords,
  wordsIn,
} from './vocabulary';

export interface Gap {
  missing: 'task' | 'target' | 'feature' | 'symptom' | 'outcome' | 'value' | 'source';
  /** The area that the prompt does name, such as "auth". */
  subject: string | null;
}

const SOURCE_OUT_OF_REACH = new RegExp(
  `\\b${anyOf(`
    (?:from|in|per|at|on)_(?:the|our|that|my|\\w+'s)_(?:last_)?(?:meeting|call|stand-?up|ticket|chat|thread|conversation|discussion|mockup|screenshot|notes)(?!_(?!from|last|yesterday)\\w)
    (?:from|on|in)_(?:slack|jira|figma) (?:we|i|you|he|she|they)_(?:discussed|planned|agreed|decided|talked|spoke|mentioned|said|told|wanted|asked|suggested|sent|shared)
    match_the_(?:designs?|mockups?|figma|spec) as_(?:discussed|agreed) (?:what|way|thing|changes?|one|colou?r|value|name|number)_(?:that_)?(?:the_|my_)?\\w+_(?:said|wants|wanted|asked|suggested|mentioned|requested|sent|picked|chose|gave)
    (?:like|as|from)_(?:last_(?:time|week)|yesterday|before|earlier) the_other_(?:one|day|project|app|repo) you_know_(?:the|which|what)(?!_to_do)
    (?:to|use)_the_(?:right|correct|proper|usual|new(?=_(?:one|value|name|number)))
  `)}\\b[^,.:;]*`,
  'i',
);
const COMPLAINS =
  /\b(?:fix|bug|broke|broken|wrong|error|issue|problem|fail\w*|crash\w*|debug|weird|trace|(?:not|\w+n'?t|stopped) work\w*)/i;
const NEEDS_A_VALUE =
  /^(?:please |can you |could you )?(?:change|set|rename|replace|move|switch|swap|convert|migrate|bump|raise|lower|increase|decrease)\b/i;
/** The agent can see these fail by running them. */
const CHECKABLE =
  /^(?=[\s\S]*\b(?:tests?|build|ci|lint)\b)(?=[\s\S]*\b(?:fix|fail\w*|broke\w*|flaky|pass\w*)\b)|^(?:please )?(?:build(?: it| the (?:app|project))?$|(?:review|document|test|start) (?:my|the) \w|run (?!it\b|th(?:is|at)\b|the (?:script|thing|command)))|\bto (?:build|compile|start)\b/i;
const IS_JUST_BROKEN =
  /\b(?:broken|wrong|weird|is off|buggy|messed up|acting up|(?:not|stopped) work\w*|(?:the|a) (?:\w+ ){0,2}(?:bug|issue|problem))\b|\b(?:isn|doesn|aren|don)'?t work/i;
const NAMES_AN_EFFECT = /\b(?:crash\w*|slow\w*|fast\w*|speed)\b/i;
const MATTER_OF_TASTE =
  /\b(?:better|nicer?|good|prettier|professional|modern|pop|improve|polish|fancier|beautiful|enterprise|jazz|spruce|some love)\b/i;
const CANNOT_SAY_HOW =
  /\b(?:hard to (?:say|describe|explain)|(?:not sure|don'?t know|dunno) how to (?:describe|explain|put)|can'?t (?:really |quite )?(?:describe|explain|put my finger))/i;
const ANNOUNCES_A_PASTE =
  /\b(?:here(?:'?s| is| are) (?:the|my)|see(?: the)?(?: attached)?) (?:\w+ )?(?:logs?|errors?|trace|output|screenshot)\b|\b(?:logs?|errors?|trace|output|screenshot) (?:is |are )?(?:below|above|attached)\b/i;
const CHANGES_A_PRONOUN = /^(?:make|move|turn|put) (?:it|that|this|them) (?:a (?:bit|little) )?\w+\W*$/i;

export function gapIn(reading: Reading): Gap | null {
  const { task, facts } = reading;
  const source = SOURCE_OUT_OF_REACH.exec(task)?.[0];
  if (source) return gapBehind(source, reading);
  if (facts.some(({ kind }) => kind !== 'constraint') || CHECKABLE.test(task.trim())) return null;

  const specific = specificWords(task);
  const subject = subjectOf(specific, task);
  if (reading.hasActiveFile && /\b(?:this|here)\b/i.test(task)) return null;
  if (specific.length > 0 && CHANGES_A_PRONOUN.test(withoutLeadIn(task.trim())) && !/compile|pass/i.test(task))
    return { missing: 'target', subject: null };
  if (specific.length <= 1 && CANNOT_SAY_HOW.test(task)) return { missing: 'symptom', subject };
  const onlyAreas = specific.length <= 2 && specific.every((word) => isIn(AREAS, word));
  if (NEEDS_A_VALUE.test(task.trim()) && onlyAreas && subject && !/\b(?:to|with|into|up|down)\b/i.test(task)) {
    return { missing: 'value', subject };
  }
  // "The checkout page" is a place to start, unless all that is said of it is that it is broken or could be nicer.
  const saysOnlyThatItIsBad = IS_JUST_BROKEN.test(task) || MATTER_OF_TASTE.test(task);
  const isPlaced = specific.length === 2 && (!saysOnlyThatItIsBad || /\b(?:on|in) the\b/i.test(task));
  // In "a back button" and "the test files", a verb is part of the name.
  const modifier = /\b(?:an?|the) (\w+) (?=\w)/i.exec(task)?.[1]?.toLowerCase() ?? '';
  const isNamed = specific.length > 0 && (PLAIN_VERBS.has(modifier) || OPEN_VERBS.has(modifier));
  const isFindable = isPlaced || isNamed || (specific.length > 0 && /\b(?:if|when|which|should)\b/i.test(task));
  const hasEffect = specific.length > 0 && NAMES_AN_EFFECT.test(task);
  if (onlyAreas && !isFindable && !hasEffect) return { missing: whatIsMissing(task, subject), subject };
  if (specific.length === 1 && !hasEffect && !isFindable && IS_JUST_BROKEN.test(task))
    return { missing: 'symptom', subject };
  return isOnlyAnImpression(reading, specific) ? { missing: 'outcome', subject: null } : null;
}

/** "The value from the meeting" is a gap only if the rest of the prompt does not say what to do anyway. */
function gapBehind(source: string, { task, facts }: Reading): Gap | null {
  const rest = specificWords(task.replace(source, ''));
  const saysEnough =
    rest.length > 2 ||
    rest.some((word) => !isIn(AREAS, word) && !facts.some(({ text }) => text.toLowerCase().includes(word))) ||
    facts.some(({ kind, text }) => kind !== 'constraint' && (kind !== 'path' || source.includes(text))) ||
    /\bto (?!the|what|do\b)\w/.test(task);
  return saysEnough ? null : { missing: 'source', subject: subjectOf(rest, task) };
}

/** "The log is below", with no log and nothing else to go on. */
export function lacksItsPaste({ task, facts }: Reading): boolean {
  const announcement = ANNOUNCES_A_PASTE.exec(task)?.[0];
  return (
    announcement !== undefined &&
    facts.length === 0 &&
    specificWords(task.replace(announcement, '').replace(/\b(?:pasted|thoughts)\b/gi, '')).length === 0
  );
}

/** Thanks or praise, with nothing asked and nothing wrong. */
export function isSmallTalk({ task, clauses }: Reading): boolean {
  const isThanks = /\b(?:thanks|thank you|thx|cheers)\b/i.test(task) && !COMPLAINS.test(task);
  return isThanks && specificWords(task).length === 0 && !clauses.some(({ text }) => isOrder(text));
}

/** A question such as "why?" or "what does it do?", with nothing to be about. */
export function asksAboutNothing(reading: Reading): boolean {
  const { task, facts, hasActiveFile } = reading;
  if (facts.length > 0 || (hasActiveFile && /\b(?:this|here)\b/i.test(task))) return false;
  const isAboutTheAgent = /\b(?:are|can) you\b/i.test(task) && !COMPLAINS.test(task);
  const words = wordsIn(task).filter((word) => word !== 'explain');
  const isEmpty = words.every(
    (word) =>
      [GRAMMAR, CHATTER, OPINIONS].some((set) => isIn(set, word)) ||
      /^(?:work|working|thing|ideas?|thoughts|wrong)$/.test(word),
  );
  return isEmpty && !isAboutTheAgent;
}

/** The words as one phrase if they were typed as one, or else the one that follows "the". */
function subjectOf(words: string[], task: string): string | null {
  const typed = task.toLowerCase();
  if (words.length > 0 && typed.includes(words.join(' '))) return words.join(' ');
  return words.find((word) => typed.includes(`the ${word}`)) ?? null;
}

/** Many words about how something feels, with no part of the program named and no order beyond "improve it". */
function isOnlyAnImpression({ task, clauses }: Reading, specific: string[]): boolean {
  const orders = clauses.flatMap(({ text }) =>
    isOrder(text) || OPEN_VERBS.has(wordsIn(withoutLeadIn(text))[0] ?? '')
      ? text
      : (/\bit (?:needs to|should|has to) .*/i.exec(text) ?? []),
  );
  const isEmpty = (text: string) => specificWords(text.replace(/\b(?:before|by|for) .*/i, '')).length === 0;
  const hasImpression =
    orders.some((text) => MATTER_OF_TASTE.test(text)) ||
    /\b(?:feels?|vibe|clunky|janky|mess|disaster|meh|something about)\b/i.test(task);
  const namesAPart =
    specific.some((word) => isIn(PARTS, word)) || specific.filter((word) => isIn(AREAS, word)).length > 1;
  return hasImpression && !namesAPart && orders.length > 0 && orders.every(isEmpty);
}

function whatIsMissing(task: string, subject: string | null): Gap['missing'] {
  if (COMPLAINS.test(task)) return 'symptom';
  const words = wordsIn(task);
  if (/\b(?:add|build|create|write)\b(?! .*\b(?:it|that|this)\b)/i.test(task)) return 'feature';
  if (words.some((word) => PLAIN_VERBS.has(word))) return 'target';
  return subject || words.some((word) => OPINIONS.has(word) || OPEN_VERBS.has(word)) ? 'outcome' : 'task';
}
