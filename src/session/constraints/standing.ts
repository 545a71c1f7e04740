// A session's own list of constraints.
import { identityOf, MAX_CONSTRAINT_LENGTH } from '../../constraints/derive';
import type { Constraint } from '../../constraints/record';
import type { Session } from '../session';

const MAX_CONSTRAINTS = 50;
/** How many dropped and retired ones can still be restored. */
const MAX_GONE = 20;

/** A constraint that the standing list cannot take. The user must be told. */
export interface RefusedConstraint {
  text: string;
  reason: string;
}

export function standingIn({ constraints }: Session): Constraint[] {
  return constraints.filter(({ state }) => state === 'standing');
}

/** Adds as many as there is room for. An older constraint never makes way for a newer one. */
export function admitConstraints(
  session: Session,
  offered: Constraint[],
): { session: Session; refused: RefusedConstraint[] } {
  let { constraints } = session;
  const refused: RefusedConstraint[] = [];
  for (const constraint of offered) {
    const same = constraints.find(({ text }) => identityOf(text) === identityOf(constraint.text));
    const reason = refusalOf(constraint.text, constraints.filter(({ state }) => state === 'standing').length);
    if (same?.state === 'standing') {
      if (constraint.confirmed) constraints = constraints.with(constraints.indexOf(same), { ...same, confirmed: true });
    } else if (reason) refused.push({ text: constraint.text, reason });
    else {
      const others = constraints.filter((other) => other !== same);
      // One that was reworded still has the id of its first words.
      const isTaken = others.some(({ id }) => id === constraint.id);
      constraints = [...others, isTaken ? { ...constraint, id: crypto.randomUUID() } : constraint];
    }
  }
  return { session: { ...session, constraints }, refused };
}

/** Throws, with the reason, if the list cannot take it. */
export function addConstraint(session: Session, constraint: Constraint): Session {
  const admitted = admitConstraints(session, [constraint]);
  if (admitted.refused[0]) throw new Error(admitted.refused[0].reason);
  return admitted.session;
}

/** Keeps its place in the list. Throws like `addConstraint`. */
export function replaceConstraint(session: Session, id: string, edited: Constraint): Session {
  const place = session.constraints.findIndex((constraint) => constraint.id === id);
  const others = session.constraints.filter((constraint) => constraint.id !== id);
  const { constraints } = addConstraint({ ...session, constraints: others }, edited);
  const isAdded = place >= 0 && constraints.at(-1) === edited;
  return { ...session, constraints: isAdded ? constraints.slice(0, -1).toSpliced(place, 0, edited) : constraints };
}

/** Those that go move to the end of the list, where the oldest of their kind make way. */
export function endConstraints(session: Session, ids: string[], state: 'dropped' | 'retired'): Session {
  const ending = standingIn(session).filter(({ id }) => ids.includes(id));
  const constraints = [
    ...session.constraints.filter((constraint) => !ending.includes(constraint)),
    ...ending.map((constraint) => ({ ...constraint, state })),
  ];
  const expired = constraints.filter((each) => each.state !== 'standing').slice(0, -Math.max(MAX_GONE, ending.length));
  return { ...session, constraints: constraints.filter((constraint) => !expired.includes(constraint)) };
}

/** For a new session. None of the earlier one's constraints holds in it until the user brings them along. */
export function leftBy(earlier: Session): Constraint[] {
  const left = earlier.totals.turns === 0 ? earlier.constraints.filter(({ state }) => state === 'left') : [];
  return [...left, ...standingIn(earlier)].map((constraint) => ({ ...constraint, state: 'left' }));
}

/** Throws like `addConstraint`. */
export function bringAlong(session: Session): Session {
  return session.constraints
    .filter(({ state }) => state === 'left')
    .reduce((next, constraint) => addConstraint(next, { ...constraint, state: 'standing' }), session);
}

/** Takes one off the list for good. */
export function forgetConstraint(session: Session, id: string): Session {
  return { ...session, constraints: session.constraints.filter((constraint) => constraint.id !== id) };
}

function refusalOf(text: string, listed: number): string | null {
  if (text === '') return 'A constraint cannot be empty.';
  if (text.length > MAX_CONSTRAINT_LENGTH) {
    return `A standing constraint can have at most ${MAX_CONSTRAINT_LENGTH} characters. Shorten it.`;
  }
  return listed < MAX_CONSTRAINTS ? null : `The list of standing constraints is full (${MAX_CONSTRAINTS}). Drop one.`;
}
