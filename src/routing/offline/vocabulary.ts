// Classes of English words. A word in none of them is taken to be specific, so a gap here never causes a question.

import { wordSet } from '../../text/cues';

/** Lower-case words without apostrophes, so that "doesn't" and "doesnt" are one word. */
export function wordsIn(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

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

/** Politeness, hedging and small talk. */
export const CHATTER = wordSet(`
  please pls plz kindly thanks thank thx ty ta hey hi hello yo ok okay oh um umm uh uhh hmm hm ugh argh lol wtf omg well yeah yes yep
  sorry btw anyway anyways actually basically honestly literally really maybe perhaps probably kinda sorta kind sort bit
  little lot quite pretty super totally somehow think guess know idk dunno mean feel want wanna need needed gonna
  possible mind asap quick quickly real today tomorrow soon great cool awesome sure go going ahead get got getting try
  trying see say said tell way damn man dude mate bro right anymore whatever overall generally general properly
  etc cheers appreciate urgently chance tbh imo
`);

/** The story round a request. */
const NARRATIVE = wordSet(`
  yesterday lately recently earlier morning week day boss manager everyone everybody someone somebody nobody anyone people guy
  folks come came went wonder hope wish expect expected meant supposed suppose describe explain notice noticed complain complaining
  reported told asked ask showed showing happened exactly enough almost nearly whatnot least sometimes always never else
  might hard certain clear anyhow urgent possibly attached above below after latest missing
  qa tester found launch demo finger kept saying monday tuesday wednesday thursday friday weekend
`);

/** Verbs that ask for a change without saying which. */
export const OPEN_VERBS = wordSet(`
  fix fixing fixed improve improving improvement update updating change changing refactor refactoring clean cleaning cleanup
  tidy optimize optimise polish tweak adjust handle deal work working look looking check make help enhance redo rework rewrite
  modernize modernise finish complete continue sort take care give pass debug repair address solve resolve revamp edit
  modify figure speed simplify redesign restructure implement apply use keep start wrap spruce jazz love attention
  upgrade bump tune tighten fine harden streamline overhaul rethink reorganize organize bring review investigate made makes worked stopped
`);

/** Verbs that say what to do, but only together with a particular thing. */
export const PLAIN_VERBS = wordSet(`
  add create build write remove delete rename move replace set put switch swap convert migrate undo revert rid back
  test document integrate connect hook wire setup increase decrease
  raise lower deploy ship hide run
`);

/** Nouns that stand for anything. */
const PLACEHOLDERS = wordSet(`
  thing stuff something anything everything nothing everywhere somewhere whole entire code codebase project repo app
  application program software site website product system bug issue problem error feature part piece rest mess task
  same usual next last previous earlier before new old few couple best practice quality todo job magic necessary
  needful edge case corner screenshot ticket stack trace traceback approach one idea
  plan suggestion feedback functionality improvement detail place area bits situation behavior behaviour
  step requirement standard principle
`);

/** Praise and complaints that name no behaviour. */
export const OPINIONS = wordSet(`
  better good nice nicer bad worse wrong broken broke break weird strange odd ugly messy clunky janky buggy flaky slow
  slower sluggish fast faster cleaner prettier modern professional polished robust scalable secure safer efficient elegant
  readable maintainable beautiful fancy fancier pop suck terrible awful horrible seem felt fail failing failed crash
  crashing crashed happening happen acting correct correctly ready friendly intuitive smoother simpler happy perfect
  funky wonky dated boring confusing busted performant
  production enterprise premium slick sleek fresh fresher cool cooler neat neater tidier smarter stronger solid reliable stable
  bland meh lame gross awkward funny incorrect inconsistent unhappy dead glitchy glitching misbehaving
  messed screwed scale crashes disaster amateur amateurish unpolished outdated sloppy rough grade different
`);

/** Whole areas and kinds of thing: alone, none of them tells the agent where to go or what to do there. */
export const AREAS = wordSet(`
  auth authentication login config configuration setting api backend frontend ui ux design style styling css layout
  database db schema performance perf security validation handling logic architecture structure dashboard page screen
  button form function method class component module file folder variable endpoint route query script service server model
  table column field value name color colour text title label image icon version limit timeout size number data user
  payment billing checkout search homepage test testing doc documentation support integration flow experience logging
  caching analytic notification admin mobile onboarding tool game saas bot
  permission email port setup deployment infrastructure architecture workflow algorithm structure content copy wording
  customer client team report time message output result library url
  threshold ai font profile
`);

/** Things in a program. A rambling prompt that mentions one has given the agent something to look for. */
export const PARTS = wordSet(`
  modal dialog sidebar navbar nav header footer menu dropdown tooltip tab list card chart graph input checkbox link
  banner spinner toast cart upload download export import password token cookie cache queue worker cron webhook
  request response row index migration build ci pipeline lint linter compiler warning exception log console
  padding margin border scroll click date timezone json csv url http sql regex docker git branch commit readme cli
  parser signup profile filter pagination memory cpu dependency package type null undefined blank empty second minute
`);

const EMPTY_CLASSES = [GRAMMAR, CHATTER, NARRATIVE, OPEN_VERBS, PLAIN_VERBS, PLACEHOLDERS, OPINIONS];

export function specificWords(text: string): string[] {
  return [...new Set(wordsIn(text))].filter((word) => !EMPTY_CLASSES.some((set) => isIn(set, word)));
}
