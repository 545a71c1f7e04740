// The session as the view shows it: its constraints, its memory and the size of its thread.
import type { AgentId } from '../../agents/turn';
import { canBeChecked } from '../../constraints/check';
import type { Constraint } from '../../constraints/record';
import { standingIn } from '../../session/constraints';
import { titleOf } from '../../session/history';
import { carriedTurns, pauseAdvice } from '../../session/memory';
import { projectRules } from '../../session/project-constraints';
import type { Session } from '../../session/session';
import { currentId, readSession } from '../../session/store';
import { resumable } from '../../session/threads';
import { clip } from '../../text/clip';
import { sharedSettings } from '../exported-settings';
import { problem } from '../problems';
import type { Problem } from './cards';
import type { Place } from './place';
import type { ConstraintView, SessionView } from './protocol';

const SHOWN_TITLE_LENGTH = 60;

/** `hasHooks` says whether our hooks run in the agent that the next prompt goes to. */
export async function sessionView(place: Place, agent: AgentId | null, hasHooks: boolean): Promise<SessionView> {
  const { store, history, root } = place;
  const session = readSession(store, history.sessionId);
  const project = await projectRules(store, root);
  const isEnforcing = hasHooks && sharedSettings(store.stateFolder).enforceConstraints;
  const viewOf = (constraint: Constraint): ConstraintView => ({
    ...constraint,
    effect: !canBeChecked(constraint) ? 'told' : isEnforcing && constraint.confirmed ? 'enforced' : 'checked',
  });
  const thread = agent && resumable(session, agent)[0];
  return {
    id: session.id,
    title: titleOf(session),
    turns: session.totals.turns,
    carried: carriedTurns(session),
    handoffGoal: session.handoff?.content.goal ?? null,
    constraints: [...project.constraints, ...standingIn(session)].map(viewOf),
    gone: session.constraints.filter(({ state }) => state !== 'standing'),
    project: { toAccept: project.isAccepted ? null : project.digest, problems: project.problems },
    contextTokens: thread?.contextTokens ?? null,
    advice: adviceFor(place, session),
  };
}

function adviceFor({ store, ignoredSession }: Place, session: Session): Problem | null {
  const id = currentId(store);
  if (id !== null && id !== session.id && id !== ignoredSession) {
    const other = readSession(store, id);
    const which = other.createdAt > session.createdAt ? 'a newer session' : 'another session';
    const title = other.title === null ? '' : `: “${clip(other.title, SHOWN_TITLE_LENGTH)}”`;
    return problem(
      `prpt and agents started by hand now use ${which}${title}.`,
      'followCurrent',
      'makeCurrent',
      'dismiss',
    );
  }
  const pause = pauseAdvice(session, Date.now());
  return pause === null ? null : problem(pause, 'newSession');
}
