// "Allow once": one call that a constraint would refuse goes ahead, until the task ends.
import { fingerprint } from '../../workspace/state-folder';
import type { Pass, Session } from '../session';
import { type Store, updateSession } from '../store';
import { isPassUsed, refusalsOf } from './enforcement';

/** Those that have ended are kept for their cards. */
const MAX_PASSES = 100;

export interface PassView extends Omit<Pass, 'isOver'> {
  state: 'open' | 'used' | 'ended';
}

/** For a call that was refused in that turn. A second click on the same refusal gives no second pass: it returns false. */
export async function allowOnce(store: Store, sessionId: string, turnId: string, subject: string): Promise<boolean> {
  const refusals = refusalsOf(store.stateFolder, sessionId, turnId);
  const after = refusals.filter((each) => each.subject === subject && !each.wasAllowed).length;
  const pass = { id: fingerprint(JSON.stringify([turnId, subject, after])), turnId, subject, after, isOver: false };
  let isNew = false;
  await updateSession(store, sessionId, (session) => {
    const same = passesIn(store, session).find(({ id }) => id === pass.id);
    isNew = !same || same.state === 'ended';
    const passes = [...session.passes.filter(({ id }) => id !== pass.id), pass].slice(-MAX_PASSES);
    return isNew ? { ...session, passes } : session;
  });
  return isNew;
}

export async function withdrawPass(store: Store, sessionId: string, id: string): Promise<void> {
  await updateSession(store, sessionId, (session) => endPasses(session, (pass) => pass.id === id));
}

export function endPasses(session: Session, ends: (pass: Pass) => boolean = () => true): Session {
  return { ...session, passes: session.passes.map((pass) => (ends(pass) ? { ...pass, isOver: true } : pass)) };
}

export function passesIn({ stateFolder }: Store, session: Session): PassView[] {
  return session.passes.map(({ isOver, ...pass }) => ({
    ...pass,
    state: isPassUsed(stateFolder, session.id, pass.id) ? 'used' : isOver ? 'ended' : 'open',
  }));
}
