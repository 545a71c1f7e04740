// Reads what a text wants of each term: to do it, to leave it as it is, or not to do it.
import { type Clause, clausesOf, isOrder, opening } from '../../text/clauses';
import { anyOf, phrases } from '../../text/cues';
import { ownWords } from '../../text/pasted';
import { GRAMMAR } from '../offline/vocabulary';
import type { Term } from './terms';

/**
 * The last four describe today's state, which a faithful rewrite may turn round: "it doesn't close" (`denied`)
 * becomes "make it close" (`wanted`) or "fix the closing" (`faulty`).
 */
export type Stance = 'wanted' | 'kept' | 'banned' | 'told' | 'denied' | 'faulty' | 'replaced';

export interface Statement {
  stance: Stance;
  terms: Term[];
}

const word = (list: string): RegExp => new RegExp(`^${anyOf(list)}$`);

const NEGATES = word(
  'dont never no not nor neither nothing without shouldnt mustnt doesnt didnt isnt arent wasnt werent cant cannot wont hasnt havent couldnt',
);
const RULES_OUT = word('avoid(?:ing|s)? refrain except excluding exclude prevent(?:ing|s)? skip(?:ping|s)? ignore');
const KEEPS = word('keep(?:ing)? preserv(?:e|ing) retain(?:ing)? maintain(?:ing)? leav(?:e|ing) stick');
const CHANGES = word(
  '(?:touch|chang|modif|alter|edit|break|affect|drop|remov|delet|mess|los)(?:e|es|s|y|ed|ied|ing|ying|ications?)?',
);
const SAYS_ONLY_THE_STANCE = word(
  'same identical unchanged untouched intact alone stable stays? remains? (?:in)?place limits scope hands needed required necessary allowed option working passing worry bother exactly make ensure existing current kept preserved left (?:add|us|introduc|bring)(?:e|ing)? continues?',
);
const SETS_A_MEASURE = word('small minimal short simple brief concise under below');
const OPENS_A_CONDITION = word('if when whenever unless where who whose until');
const STAYS = phrases(`
  off[-_]limits out_of_scope unchanged untouched intact as[-_]is hands_off ^stay(?!_inside|_within) (?:must|should|to|will)_(?:stay|remain)
  (?:stay|remain)s?_(?:the_same|as|in_place|stable|compatible|put) identical continues?_(?:to|working)
  (?:must|should|to)_(?:still|keep|be_(?:kept|preserved|left|the_same)) still_(?:works?|pass) keeps?_(?:working|passing) ^same_(?!for|as|thing)\\w+
`);
const WISHES = phrases(`
  (?:you_can|can_be_(?:changed|edited|removed|dropped)|feel_free|(?:ok|okay|fine)_to) should\\w* must\\w* want (?:can|could)_(?:you|u)_(?!fix|look|find) i'?d_like needs? ha(?:s|ve)_to make_sure ensure please ^(?!currently|it_|right_now).*only not_(?:required|needed|necessary|allowed|an_option|to_be)
  (?:can'?t|cannot|can_not)_(?:change|be_(?:changed|touched|modified))$ ^(?:but_|and_)?(?:do_not|don'?t|never|always|avoid|no|not|nothing_else|without|keep|leave|prevent|preserve|restrict)
`);
const NAMES_A_FAULT = opening('(?:fix|debug|investigate|diagnose|resolve|find out|figure out|look into)\\b');
const APPROVES = opening(
  "(?:that|this|which)(?:'?s| is) (?:right|fine|correct|intentional|deliberate|by design|on purpose)$",
);
const HAS_OWN_SUBJECT = /\b(?:i|it|its|we|is|are|they|currently|now|there'?s)\b|n'?t\b/i;
const IDIOM = word(`
  dont_(?:know|think|forget|understand|get|mind|see|care) not_(?:sure|only|just|urgent|forget) no_(?:idea|clue|rush|matter|worries|hurry)
  keep_(?:getting|seeing|in) never_mind
`);

/** Cuts the terms into runs with one stance each. */
export function statementsOf(text: string, terms: Term[]): Statement[] {
  const statements: Statement[] = [];
  let next = 0;
  let wishing = false;
  let wasFault = false;
  for (const clause of clausesOf(ownWords(text))) {
    const first = next;
    while ((terms[next]?.at ?? clause.end) < clause.end) next++;
    const own = terms.slice(first, next);
    const described = statements.at(-1);
    if (described?.stance === 'told' && APPROVES.test(clause.text)) described.stance = 'kept';
    const isPurpose: boolean = clause.joint === 'so' && (wishing || wasFault || /^that\b/.test(clause.text));
    const orders: boolean = isOrder(clause.text) || WISHES.test(clause.text) || isPurpose;
    const isBullet = text.endsWith('\n- ', clause.start) && !/^current/i.test(clause.text);
    const continues: boolean = !orders && (isBullet || (clause.joint !== null && !HAS_OWN_SUBJECT.test(clause.text)));
    const isFault = NAMES_A_FAULT.test(clause.text);
    wishing = !isFault && (orders || (wishing && continues));
    wasFault = isFault;
    const isListItem =
      continues && [',', 'and'].includes(clause.joint ?? '') && (own.length <= 4 || /^n?or /.test(clause.text));
    const carried = isListItem ? statements.at(-1)?.stance : undefined;
    const runs = runsOf(clause, own, carried ?? (isFault ? 'faulty' : wishing ? 'wanted' : 'told'));
    const stays =
      STAYS.test(clause.text) && ((!isOrder(clause.text) && !isPurpose) || /make sure|ensure/i.test(clause.text));
    // In "it has to keep working" the words before "keep" are no rule of their own.
    const isPreamble = runs[1]?.stance === 'kept' && runs[0]?.terms.every(({ word }) => GRAMMAR.has(word));
    if (stays && runs[0] && runs[0].stance !== 'banned' && !isPreamble) runs[0].stance = 'kept';
    statements.push(...runs);
  }
  return statements;
}

function runsOf(clause: Clause, terms: Term[], initial: Stance): Statement[] {
  let run: Statement = { stance: initial, terms: [] };
  const runs = [run];
  for (const [index, term] of terms.entries()) {
    const isQuoted = clause.text[term.at - clause.start] === '_';
    const ahead = terms.slice(index, index + 6).map((each) => each.word);
    const stance = isQuoted ? null : stanceFrom(ahead, run.stance);
    // In "errors must not be cached" and "the API cannot change", what is ruled on comes first.
    const rulesOnSubject =
      /^\w+ (?:(?:to )?be \w+(?:ed|en|t)\b|(?:required|needed|necessary|allowed|an option|change|break|working|passing)$)/.test(
        ahead.join(' '),
      );
    if ((stance === 'kept' || stance === 'banned') && rulesOnSubject) run.stance = stance;
    else if (stance) {
      run = { stance, terms: [] };
      runs.push(run);
    }
    run.terms.push(term);
  }
  return runs.filter((each) => each.terms.length > 0);
}

/** The stance that the first of these words opens, if any. */
function stanceFrom([first = '', ...rest]: string[], current: Stance): Stance | null {
  const pair = `${first} ${rest[0]}`;
  if (IDIOM.test(pair)) return null;
  if (pair === 'instead of' || pair === 'rather than') return 'replaced';
  if (
    OPENS_A_CONDITION.test(first) ||
    (first === 'that' && current === 'banned' && /^(?:ha|is|are|do)/.test(rest[0] ?? ''))
  )
    return 'wanted';
  if (first === 'keep' && rest.some((later) => SETS_A_MEASURE.test(later))) return 'wanted';
  if (KEEPS.test(first)) return current === 'banned' ? null : rest.includes('out') ? 'banned' : 'kept';
  if (RULES_OUT.test(first) || (/^stops?$/.test(first) && rest.some((later) => later.endsWith('ing')))) {
    return CHANGES.test(rest[0] ?? '') ? 'kept' : 'banned';
  }
  if (!NEGATES.test(first)) return null;
  // In "do not commit the changes" nothing is said about changing.
  const keeps =
    rest.slice(0, 4).some((later, at) => CHANGES.test(later) && !/^(?:the|these|your)$/.test(rest[at - 1] ?? '')) ||
    pair === 'nothing else';
  const isRule =
    ['wanted', 'kept', 'banned'].includes(current) ||
    /^(?:without|dont) (?:touch|chang|modif|add|us)/.test(pair) ||
    (first === 'without' && current === 'faulty');
  if (!isRule) return 'denied';
  return keeps ? 'kept' : 'banned';
}

export function isRestriction({ stance }: Statement): boolean {
  return stance === 'kept' || stance === 'banned';
}

/** The terms that a statement is about. In a restriction even a plain word counts: "no new files". */
export function subjectsOf(statement: Statement): Term[] {
  if (!isRestriction(statement)) return statement.terms.filter(({ kind }) => kind !== 'filler');
  const isCue = ({ word }: Term) =>
    [NEGATES, RULES_OUT, KEEPS, SAYS_ONLY_THE_STANCE].some((cue) => cue.test(word)) ||
    word.startsWith('stop') ||
    (statement.stance === 'kept' && CHANGES.test(word));
  const items: Term[][] = [[]];
  for (const term of statement.terms) {
    if (term.word === 'or') items.push([]);
    else if (!isCue(term)) items.at(-1)?.push(term);
  }
  return items.flatMap((item) => {
    const weighty = item.filter(({ kind }) => kind !== 'filler');
    return weighty.length > 0
      ? weighty
      : item
          .filter(
            ({ word }) => (!GRAMMAR.has(word) && !/^(?:please|pls|needs?|thanks)$/.test(word)) || word === 'other',
          )
          .slice(-1);
  });
}
