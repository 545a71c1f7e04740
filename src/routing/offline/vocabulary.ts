// Classes of English words. A word in none of them is taken to be specific, so a gap here never causes a question.

import { wordSet } from '../../text/cues';
import { wordsIn } from '../../text/words';

export function isIn(words: Set<string>, word: string): boolean {
  return words.has(word) || (word.endsWith('s') && words.has(word.slice(0, -1)));
}

export const GRAMMAR = wordSet(`
  a an the this that these those it its itself they them their there theres here i im ive id ill me my we were weve us our you u ur
  your youre he she her his is are was be been being am do does did done doing have has had having will would can could
  should shall may might must not no dont doesnt didnt isnt arent wasnt werent cant cannot wont wouldnt couldnt shouldnt
  hasnt havent and or but so if then than as of to in on at by for from with without into onto about over up down out off
  around through via per when whenever while where which who what whats why how thats because since though although also too
  very any some each every all both other another such own just only still again already yet now ever even more most
  less much many one ones lets let w like instead rather
`);

/** Politeness and hedging. */
const CHATTER = wordSet(`
  please pls plz thanks thank thx hey hi hello ok okay oh um hmm ugh well yeah yes yep sorry btw actually really maybe
  kinda bit little quite pretty think guess know feel want need get try see right etc go ahead
`);

/** Verbs that ask for a change without saying which. */
export const OPEN_VERBS = wordSet(`
  fix improve update change refactor clean cleanup tidy optimize optimise polish tweak adjust handle work working look
  make help enhance redo rework rewrite modernize modernise finish continue debug repair use add build create write
`);

/** Nouns that stand for anything. */
const PLACEHOLDERS = wordSet(`
  thing stuff something anything everything nothing whole code codebase project repo app application site website
  bug issue problem error feature rest same last new best practice test
`);

/** Praise and complaints that name no behaviour. */
export const OPINIONS = wordSet(`
  better good nice nicer bad worse wrong broken broke weird ugly messy clunky buggy slow fast faster cleaner prettier
  modern professional
`);

/** Whole parts of a product: alone, none of them says where to go or what to do there. */
export const SUBSYSTEMS = wordSet(`
  auth authentication login billing payment checkout search dashboard admin onboarding database backend frontend api
  ui ux config performance
`);

const EMPTY_CLASSES = [GRAMMAR, CHATTER, OPEN_VERBS, PLACEHOLDERS, OPINIONS];

export function specificWords(text: string): string[] {
  return [...new Set(wordsIn(text))].filter((word) => !EMPTY_CLASSES.some((set) => isIn(set, word)));
}
