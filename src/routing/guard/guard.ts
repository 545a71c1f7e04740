// Checks a rewrite against what was typed. It restores what it safely can; anything else means passthrough.

import { findConstraints } from '../../constraints/wording';
import { oneLine } from '../../text/clip';
import { ownWords } from '../../text/pasted';
import type { FileIndex } from '../../workspace/file-index';
import type { Fact } from '../decision';
import { pinToBrief } from '../offline/brief';
import { isEnglish } from '../offline/language';
import { type Comparison, compare } from './comparison';
import { droppedOrInvented } from './coverage';
import { findFacts, pathIn } from './facts';
import { faultInOtherLanguage, sharedPart } from './foreign';
import { faultOfForm } from './form';
import { changedPlainOrder, changedPlainWord } from './plain-words';
import { inventedRestriction, lostRestrictions, reversedRestriction, wordingOf } from './restrictions';
import { changedName, changedNumber, opposite } from './substitutions';
import { swapped } from './swaps';

/** The comparison weighs terms against each other, so its cost grows faster than the text. */
const MAX_COMPARED_CHARS = 12_000;
const CHECKS_OF_MEANING = [
  inventedRestriction,
  changedNumber,
  changedName,
  opposite,
  swapped,
  droppedOrInvented,
  changedPlainWord,
  changedPlainOrder,
];

export interface Rewrite {
  typed: string;
  rewrite: string;
  /** Earlier turns and standing constraints. What a rewrite takes from them is not invented. */
  memory: string[];
  files: FileIndex | null;
}

export interface Guarded {
  /** What to forward, or null to pass the typed prompt through. */
  text: string | null;
  /** Each is in the text that is forwarded. */
  facts: Fact[];
  corrections: string[];
}

export function guardRewrite({ typed, rewrite, memory, files }: Rewrite): Guarded {
  if (Math.max(typed.length, rewrite.length) > MAX_COMPARED_CHARS) {
    return { text: null, facts: [], corrections: ['The rewrite was too long to check.'] };
  }
  const facts = findFacts(typed);
  const refuse = (fault: string): Guarded => ({ text: null, facts, corrections: [fault] });
  if (rewrite.trim() === typed.trim()) return { text: rewrite, facts, corrections: [] };

  const remembered = memory.join('\n');
  const early = faultOfForm(typed, rewrite.trim()) ?? inventedFact(rewrite, `${typed}\n${remembered}`, files);
  if (early) return refuse(early);

  const english = isEnglish(ownWords(typed));
  const reversal = english ? reversedRestriction(compare(typed, rewrite, remembered)) : null;
  if (reversal) return refuse(reversal);

  const pastes = facts.filter((fact) => isPaste(fact, typed) && !holds(rewrite, fact));
  const constraints = english ? lostConstraints(typed, rewrite, facts) : lostForeignConstraints(rewrite, facts);
  const text = pinToBrief([rewrite, ...pastes.map((paste) => paste.text)].join('\n\n'), { constraints, files: [] });

  // Beside a garbled copy of itself, a restored constraint would leave the agent with two orders.
  const isHalfThere = constraints.some((constraint) => sharedPart(constraint, rewrite) >= (english ? 0.7 : 0.5));
  if (isHalfThere) return refuse('The rewrite changed one of your constraints.');

  const lost = facts.find(
    (fact) => fact.kind !== 'constraint' && !(english && fact.kind === 'number') && !holds(text, fact),
  );
  if (lost) return refuse(`The rewrite lost or changed ${quoted(lost.text)}.`);
  const fault = english ? faultOfMeaning(compare(typed, text, remembered)) : faultInOtherLanguage(typed, text);
  if (fault) return refuse(fault);

  const corrections = [
    ...pastes.map(
      ({ kind }) => `Restored the pasted ${kind === 'trace' ? 'output' : 'code'}, which the rewrite left out.`,
    ),
    ...constraints.map((constraint) => `Restored ${quoted(constraint)}, which the rewrite left out.`),
  ];
  return { text, facts: factsAsForwarded(facts, text), corrections };
}

function faultOfMeaning(comparison: Comparison): string | null {
  const [lost] = lostRestrictions(comparison);
  if (lost) return `The rewrite lost "${wordingOf(lost)}".`;
  for (const check of CHECKS_OF_MEANING) {
    const fault = check(comparison);
    if (fault) return fault;
  }
  return null;
}

function lostConstraints(typed: string, rewrite: string, facts: Fact[]): string[] {
  const positions = lostRestrictions(compare(typed, rewrite, '')).map(({ terms }) => terms.at(-1)?.at ?? -1);
  const covers = (text: string, at: number) => at >= typed.indexOf(text) && at < typed.indexOf(text) + text.length;
  return facts
    .filter(({ kind, text }) => kind === 'constraint' && positions.some((at) => covers(text, at)))
    .map(({ text }) => text);
}

function lostForeignConstraints(rewrite: string, facts: Fact[]): string[] {
  const stated = findConstraints(rewrite).join(' ');
  return facts
    .filter(({ kind, text }) => kind === 'constraint' && sharedPart(text, stated) < 0.6)
    .map(({ text }) => text);
}

function isPaste({ kind, text }: Fact, typed: string): boolean {
  return kind === 'trace' || (kind === 'code' && !typed.includes(`\`${text}\``));
}

/** Whether the text has the fact whole: `user` is not in `user_id`, nor `5` in `15`. */
function holds(text: string, fact: Fact): boolean {
  const unfenced = (block: string) => block.replaceAll('\r\n', '\n').replace(/^(?:```|~~~).*\n|\n(?:```|~~~)$/g, '');
  const [haystack, needle] = [text.replaceAll('\r\n', '\n'), unfenced(fact.text).replace(/(?<=\w)\(\)$/, '')];
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + 1)) {
    const runsOnBefore = /^\w/.test(needle) && /[\w-]/.test(haystack[at - 1] ?? '');
    const runsOnAfter =
      /\w$/.test(needle) && /^(?:\w|[.-]\w)/.test(haystack.slice(at + needle.length, at + needle.length + 2));
    if (!runsOnBefore && !runsOnAfter) return true;
  }
  return false;
}

function inventedFact(rewrite: string, known: string, files: FileIndex | null): string | null {
  const lowered = known.toLowerCase();
  const isKnown = (fact: Fact): boolean => {
    if (fact.kind === 'constraint' || fact.kind === 'number' || holds(known, fact)) return true;
    const path = pathIn(fact);
    if (path !== null && (files?.has(path) || files?.named(path).length)) return true;
    // Capitals and quotation marks may be put on the user's own words, as in "GitHub" or the "Save" button.
    const isRespelled = fact.kind === 'quote' || /^[a-zA-Z\d]+$/.test(fact.text);
    return isRespelled && holds(lowered, { ...fact, text: fact.text.toLowerCase() });
  };
  const invented = findFacts(rewrite).find((fact) => !isKnown(fact));
  return invented ? `The rewrite added ${quoted(invented.text)}, which is not in your prompt.` : null;
}

/** A constraint or number that was faithfully reworded is listed in the words that the agent gets. */
function factsAsForwarded(facts: Fact[], text: string): Fact[] {
  const reworded = new Set(facts.filter((fact) => !text.includes(fact.text)).map(({ kind }) => kind));
  return [
    ...facts.filter(({ kind }) => !reworded.has(kind)),
    ...findFacts(text).filter(({ kind }) => reworded.has(kind)),
  ];
}

function quoted(text: string): string {
  return `"${oneLine(text, 80)}"`;
}
