// Everyday words come and go in any rewrite. These checks find the two places where one still decides the meaning.
import { isOrder } from '../../text/clauses';
import { CHATTER, GRAMMAR } from '../offline/vocabulary';
import type { Comparison, Reading } from './comparison';
import { DILIGENCE } from './lexicon';
import { isRestriction, subjectsOf } from './statements';
import { keysOf, type Term } from './terms';

const DILIGENCE_KEYS = keysOf(DILIGENCE);

function isPlain({ kind, word }: Term): boolean {
  return kind === 'filler' && !GRAMMAR.has(word) && !CHATTER.has(word);
}

/** One word exchanged in an otherwise equal phrase: "on the edit page" and "on the create page". */
export function changedPlainWord({ typed, rewrite }: Comparison): string | null {
  const framesOf = (reading: Reading, other: Reading): Map<string, Term> => {
    const terms = reading.statements
      .flatMap((each) => (isRestriction(each) ? [] : each.terms))
      .filter(({ word }) => !/^(?:an?|the)$/.test(word));
    const frameOf = (index: number) => [index - 2, index - 1, index + 1].map((at) => terms[at]?.key).join(' ');
    return new Map(
      terms.flatMap((term, index) =>
        index > 1 && (isPlain(term) || term.kind === 'word') && !other.keys.has(term.key)
          ? [[frameOf(index), term]]
          : [],
      ),
    );
  };
  const now = framesOf(rewrite, typed);
  for (const [frame, term] of framesOf(typed, rewrite)) {
    const substitute = now.get(frame);
    // A report may be reworded more freely than an order: "it loses focus" becomes "it keeps focus".
    const mayDiffer =
      /^(?:thing|stuff)/.test(term.word) || (term.kind === 'word' && !typed.stancesOf(term.key).includes('wanted'));
    const isLeadingVerb = rewrite.statements.some(({ terms }) => terms[0] === substitute) && term.kind === 'filler';
    if (substitute && !mayDiffer && !isLeadingVerb)
      return `The rewrite turned "${term.word}" into "${substitute.word}".`;
  }
  return null;
}

/** A further order made of everyday words alone: "…and run it", "…and add error handling". */
export function changedPlainOrder({ typed, rewrite }: Comparison): string | null {
  const [lost, added] = [plainOrderIn(typed, rewrite), plainOrderIn(rewrite, typed)];
  if (added) return `The rewrite added "${added.word}", which you did not ask for.`;
  return lost ? `The rewrite left out "${lost.word}".` : null;
}

function plainOrderIn({ statements }: Reading, other: Reading): Term | undefined {
  return statements
    .slice(1)
    .filter(
      (each) =>
        each.stance === 'wanted' &&
        subjectsOf(each).length === 0 &&
        (isOrder(each.terms.map(({ word }) => word).join(' ')) ||
          each.terms.slice(1, -1).some(({ word }) => word === 'should' || word === 'must')),
    )
    .flatMap(({ terms }) => terms)
    .find((term) => isPlain(term) && !DILIGENCE_KEYS.has(term.key) && !other.keys.has(term.key));
}
