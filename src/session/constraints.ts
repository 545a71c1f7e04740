import { findContradictions } from '../constraints/contradiction';
import { pathRuleOf } from '../constraints/path-rules';
import { isForOneTask } from '../constraints/task-wording';
import { findConstraints } from '../constraints/wording';
import { sentencesOf } from '../text/sentences';
import type { RetiredConstraint, Session } from './session';

const MAX_CONSTRAINTS = 50;
const MAX_CONSTRAINT_LENGTH = 1000;
/** How many retirements can still be undone. */
const MAX_RETIRED = 10;
const LEAD_IN_LENGTH = 200;

/** A constraint that the standing list cannot take. The user must be told. */
export interface RefusedConstraint {
  text: string;
  reason: string;
}

export interface Adoption {
  session: Session;
  added: string[];
  retired: RetiredConstraint[];
  refused: RefusedConstraint[];
}

/** Retires the standing constraints that a prompt contradicts, and adds those of its own that outlast its task. */
export function adoptConstraints(session: Session, typed: string): Adoption {
  const lasting = lastingConstraints(typed);
  const restated = new Set(lasting.map(identityOf));
  const retired = findContradictions(
    session.constraints.filter((text) => !restated.has(identityOf(text))),
    typed,
  );
  return { ...admitConstraints(retire(session, retired), lasting), retired };
}

/** Adds as many as there is room for. An older constraint never makes way for a newer one. */
export function admitConstraints(session: Session, texts: string[]): Omit<Adoption, 'retired'> {
  const known = new Set(session.constraints.map(identityOf));
  const added: string[] = [];
  const refused: RefusedConstraint[] = [];
  for (const text of texts) {
    if (known.has(identityOf(text))) continue;
    known.add(identityOf(text));
    const reason = refusalOf(text, session.constraints.length + added.length);
    if (reason) refused.push({ text, reason });
    else added.push(text);
  }
  const constraints = [...session.constraints, ...added];
  const standing = new Set(constraints.map(identityOf));
  const retired = session.retired.filter(({ text }) => !standing.has(identityOf(text)));
  return { session: { ...session, constraints, retired }, added, refused };
}

/** Throws, with the reason, if the list cannot take it. */
export function addConstraint(session: Session, text: string): Session {
  const admitted = admitConstraints(session, [text.trim()]);
  if (admitted.refused[0]) throw new Error(admitted.refused[0].reason);
  return admitted.session;
}

/** Keeps its place in the list. Throws like `addConstraint`. */
export function editConstraint(session: Session, text: string, newText: string): Session {
  const others = dropConstraint(session, text);
  const edited = addConstraint(others, newText);
  const place = session.constraints.indexOf(text);
  if (place < 0 || edited.constraints.length === others.constraints.length) return edited;
  return { ...edited, constraints: session.constraints.with(place, newText.trim()) };
}

/** Drops a standing constraint, or dismisses a retired one. */
export function dropConstraint(session: Session, text: string): Session {
  return {
    ...session,
    constraints: session.constraints.filter((standing) => standing !== text),
    retired: session.retired.filter((gone) => gone.text !== text),
  };
}

/** Undoes a retirement. If the opposite rule took its place, that one is retired in turn. */
export function restoreConstraint(session: Session, text: string): Session {
  const opposites = session.constraints.filter((other) => findContradictions([text], other).length > 0);
  return addConstraint(
    retire(
      session,
      opposites.map((other) => ({ text: other, by: text })),
    ),
    text,
  );
}

/** Changed files that a constraint plainly rules out. An empty result does not mean that all were obeyed. */
export function brokenConstraints(constraints: string[], files: string[]): { constraint: string; file: string }[] {
  return constraints.flatMap((constraint) => {
    const breaks = pathRuleOf(constraint);
    return breaks ? files.filter(breaks).map((file) => ({ constraint, file })) : [];
  });
}

function retire(session: Session, retired: RetiredConstraint[]): Session {
  return {
    ...session,
    constraints: session.constraints.filter((text) => !retired.some((gone) => gone.text === text)),
    retired: [...session.retired, ...retired].slice(-Math.max(MAX_RETIRED, retired.length)),
  };
}

function refusalOf(text: string, listed: number): string | null {
  if (text === '') return 'A constraint cannot be empty.';
  if (text.length > MAX_CONSTRAINT_LENGTH) {
    return `A standing constraint can have at most ${MAX_CONSTRAINT_LENGTH} characters. Shorten it.`;
  }
  return listed < MAX_CONSTRAINTS ? null : `The list of standing constraints is full (${MAX_CONSTRAINTS}). Drop one.`;
}

export function identityOf(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.!;,]$/, '');
}

function lastingConstraints(typed: string): string[] {
  let start = 0;
  return findConstraints(typed).filter((text) => {
    start = typed.indexOf(text, start);
    const before = typed.slice(Math.max(0, start - LEAD_IN_LENGTH), start);
    return !isForOneTask(text, sentencesOf(`${before}…`).at(-1));
  });
}
