// Reads what a text wants of each term: to do it, to leave it as it is, or not to do it.
import { anyOf, clausesOf, isOrder } from '../../session/clauses';
import { ownWords } from '../../session/pasted-text';
import type { Term } from './terms';

/** `told` describes what happens today, which a faithful rewrite may turn round: "it doesn't close", "make it close". */
export type Stance = 'wanted' | 'kept' | 'banned' | 'told';

export interface Statement {
  stance: Stance;
  terms: Term[];
}

const word = (list: string): RegExp => new RegExp(`^${anyOf(list)}$`);

const FORBIDS = word(
  'dont never avoid(?:ing|s)? without no not shouldnt mustnt refrain nor neither except excluding nothing',
);
const DENIES = word('doesnt didnt isnt arent wasnt werent cant cannot wont hasnt havent couldnt');
const KEEPS = word('keep(?:ing)? preserv(?:e|ing) retain(?:ing)? maintain(?:ing)? leav(?:e|ing) stick');
const CHANGES = word(
  '(?:touch|chang|modif|alter|edit|break|affect|drop|remov|delet|mess|los)(?:e|es|s|y|ed|ied|ing|ying|ications?)?',
);
const OPENS_A_CONDITION = word('if when whenever unless where who whose until');
const KEPT_BY_ITS_ENDING =
  /\b(?:off[- ]limits|out of scope|unchanged|untouched|intact|as[- ]is|hands off|stay (?:out|away)|(?:stays?|remains?) \w|(?:must|should|to) (?:still|keep|continue|be (?:kept|preserved|identical|the same))|still (?:works?|pass))/i;
const WISHES =
  /\b(?:should\w*|must\w*|want|needs?|ha(?:s|ve) to|make sure|ensure|so that|please|only)\b|^(?:do not|don'?t|never|avoid|no|not|without|keep|leave)\b/i;
const NAMES_A_FAULT = /^(?:\w+ ){0,3}(?:fix|stop|prevent|debug|investigate|resolve|find out|figure out|look into)\b/i;
const IDIOM =
  /^(?:dont (?:know|think|forget|understand|get|mind|see|care)|not (?:sure|only|just|urgent)|no (?:idea|clue|rush|matter|worries)|keep (?:getting|seeing|in)|never mind)$/;

/** Cuts the terms into runs with one stance each. */
export function statementsOf(text: string, terms: Term[]): Statement[] {
  const statements: Statement[] = [];
  let next = 0;
  let carried: Stance = 'told';
  let wishing = false;
  for (const clause of clausesOf(ownWords(text))) {
    const first = next;
    while ((terms[next]?.at ?? clause.end) < clause.end) next++;
    const own = terms.slice(first, next);
    const orders = isOrder(clause.text) || WISHES.test(clause.text);
    const isFragment = clause.joint !== null && !/\b(?:i|it|we|is|are|they|currently|now)\b|n'?t\b/i.test(clause.text);
    wishing = (orders && !NAMES_A_FAULT.test(clause.text)) || (wishing && isFragment && !orders);
    const isListItem =
      isFragment &&
      !orders &&
      [',', 'and'].includes(clause.joint ?? '') &&
      (own.length <= 4 || /^n?or /.test(clause.text));
    const opening: Stance =
      KEPT_BY_ITS_ENDING.test(clause.text) && !orders ? 'kept' : isListItem ? carried : wishing ? 'wanted' : 'told';
    const runs = runsOf(own, opening, wishing, (term) => ownsWord(clause.text, term.at - clause.start));
    const last = runs.at(-1);
    if (
      last &&
      runs.length === 1 &&
      KEPT_BY_ITS_ENDING.test(clause.text) &&
      (!isOrder(clause.text) || /make sure|ensure/i.test(clause.text))
    )
      last.stance = 'kept';
    carried = last?.stance ?? carried;
    statements.push(...runs);
  }
  return statements;
}

/** A "not" inside a quotation negates nothing. */
function ownsWord(clause: string, offset: number): boolean {
  return clause[offset] !== '_';
}

function runsOf(terms: Term[], opening: Stance, wishing: boolean, isOwn: (term: Term) => boolean): Statement[] {
  let run: Statement = { stance: opening, terms: [] };
  const runs = [run];
  let inCondition = false;
  for (const [index, term] of terms.entries()) {
    const [before, after] = [terms[index - 1]?.word ?? '', terms[index + 1]?.word ?? ''];
    let stance: Stance | null = null;
    if (!isOwn(term) || IDIOM.test(`${term.word} ${after}`)) stance = null;
    else if (OPENS_A_CONDITION.test(term.word)) {
      inCondition = true;
      stance = 'wanted';
    } else if (FORBIDS.test(term.word) || DENIES.test(term.word)) {
      const isRule =
        wishing ||
        inCondition ||
        (/^(?:without|dont|avoid\w*)$/.test(term.word) && /^(?:touch|chang|modif|add|us)/.test(after));
      const keeps = terms.slice(index + 1, index + 5).some((later) => CHANGES.test(later.word));
      stance = isRule ? (keeps ? 'kept' : 'banned') : null;
      // In "the API must not change", what is kept comes first.
      if (
        stance === 'kept' &&
        run.stance !== 'banned' &&
        /^(?:must|should|does|can)/.test(term.word === 'not' ? before : term.word)
      )
        run.stance = 'kept';
    } else if ((term.word === 'instead' && after === 'of') || (term.word === 'rather' && after === 'than'))
      stance = 'told';
    else if (KEEPS.test(term.word) && run.stance !== 'banned')
      stance = terms.slice(index).some(({ word }) => word === 'out') ? 'banned' : 'kept';
    if (stance) {
      run = { stance, terms: [] };
      runs.push(run);
    }
    run.terms.push(term);
  }
  return runs.filter((each) => each.terms.length > 0);
}

export function isRestriction({ stance }: Statement): boolean {
  return stance === 'kept' || stance === 'banned';
}

/** The terms that a statement is about. In "don't drop the index", the verb is part of the stance. */
export function subjectsOf({ stance, terms }: Statement): Term[] {
  return terms.filter((term) => term.kind !== 'filler' && !(stance === 'kept' && CHANGES.test(term.word)));
}
