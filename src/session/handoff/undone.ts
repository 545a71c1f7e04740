// Keeps the handoff that a session restarted from true, when a turn that it covers is undone, redone or rewound.
import { UNDONE } from '../memory';
import type { CarriedHandoff, Session } from '../session';
import { LATEST_GOAL } from './compose';
import { WHOLE_TITLES } from './content';
import { ASKED_AND_ANSWERED } from './said';

const REDONE = 'Undone and then brought back by the user, so in the files again: ';

/** A restart wrote down that the turn was undone. This says instead what the turn's record now does. */
export function withUndoneAsNow(session: Session, turnId: string): Session {
  const { handoff } = session;
  const record = session.records.find((each) => each.turnId === turnId);
  if (!handoff || !record) return session;
  const [stale, fresh] = record.undone?.isWhole ? [REDONE, UNDONE] : [UNDONE, REDONE];
  const corrected = (entries: string[]): string[] =>
    entries.map((entry) => (entry === stale + record.summary ? fresh + record.summary : entry));
  const content = { ...handoff.content, decisions: corrected(handoff.content.decisions) };
  return { ...session, handoff: { ...handoff, content, generated: corrected(handoff.generated) } };
}

/** If it covers the turn with this number, all that restarts added goes, and memory speaks for the earlier turns. */
export function withoutTurns(handoff: CarriedHandoff, number: number): CarriedHandoff {
  if (handoff.covers < number) return handoff;
  const { goal, decisions, files, openItems, extras } = handoff.content;
  const fromFile = (entries: string[]): string[] => entries.filter((entry) => !handoff.generated.includes(entry));
  const content = {
    ...handoff.content,
    goal: goal.split(LATEST_GOAL)[0] ?? '',
    decisions: fromFile(decisions),
    files: fromFile(files),
    openItems: fromFile(openItems),
    extras: extras.filter(({ title }) => title !== ASKED_AND_ANSWERED && title !== WHOLE_TITLES.reply),
  };
  return { ...handoff, content, generated: [], covers: 0 };
}
