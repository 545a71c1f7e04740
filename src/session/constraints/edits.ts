// What the user does to constraints by hand, in the view or with `prpt constraints`.

import { constraintFrom } from '../../constraints/derive';
import { maskedConstraint } from '../../constraints/masked';
import { appendToProjectFile, editInProjectFile, removeFromProjectFile } from '../../constraints/project-file';
import type { Constraint } from '../../constraints/record';
import { lineOf } from '../../constraints/spelled-out';
import { knownSecrets } from '../../workspace/known-secrets';
import { pathInside } from '../../workspace/paths';
import { readSession, type Store, updateSession } from '../store';
import { changeProjectFile, projectRules } from './project';
import { addConstraint, endConstraints, forgetConstraint, replaceConstraint } from './standing';

export interface Editing {
  store: Store;
  sessionId: string;
  root: string;
  /** Paths in the words start here. */
  cwd: string;
}

/** Each of these throws, with the reason, if it cannot be done. */
export async function addTyped(editing: Editing, text: string, lasts: 'session' | 'project'): Promise<void> {
  const { store, sessionId, root } = editing;
  if (lasts === 'project') return changeProjectFile(store, root, () => appendToProjectFile(root, text));
  await updateSession(store, sessionId, (session) => addConstraint(session, typed(editing, text)));
}

/** A session's constraint keeps its id, so that the cards which name it show the new words. */
export async function editTyped(editing: Editing, id: string, text: string): Promise<void> {
  const { store, sessionId, root } = editing;
  if (await isProjects(editing, id)) return changeProjectFile(store, root, () => editInProjectFile(root, id, text));
  await updateSession(store, sessionId, (session) => replaceConstraint(session, id, { ...typed(editing, text), id }));
}

/** Corrects the paths and commands that were derived from a session's constraint. */
export async function editBans(
  { store, sessionId }: Editing,
  id: string,
  bans: Pick<Constraint, 'forbids' | 'allows'>,
): Promise<void> {
  await updateSession(store, sessionId, (session) => ({
    ...session,
    constraints: session.constraints.map((each) => (each.id === id ? { ...each, ...bans, confirmed: true } : each)),
  }));
}

/** One of the project's leaves its file, and can be restored in this session like any other. */
export async function drop(editing: Editing, id: string): Promise<void> {
  const { store, sessionId, root } = editing;
  const listed = (await projectRules(store, root)).constraints.find((each) => each.id === id);
  if (listed) await changeProjectFile(store, root, () => removeFromProjectFile(root, id));
  await updateSession(store, sessionId, (session) => {
    const constraints = [
      ...session.constraints.filter((each) => !listed || each.id !== id),
      ...(listed ? [listed] : []),
    ];
    const isGone = constraints.some((each) => each.id === id && each.state !== 'standing');
    return isGone ? forgetConstraint(session, id) : endConstraints({ ...session, constraints }, [id], 'dropped');
  });
}

/** Brings back one that was dropped or retired, and has a standing one enforced from now on. */
export async function confirm(editing: Editing, id: string): Promise<void> {
  const constraint = readSession(editing.store, editing.sessionId).constraints.find((each) => each.id === id);
  if (!constraint) return;
  if (constraint.lasts === 'project') return moveToProject(editing, id);
  const confirmed: Constraint = { ...constraint, state: 'standing', confirmed: true };
  await updateSession(editing.store, editing.sessionId, (session) => addConstraint(session, confirmed));
}

export async function moveToProject(editing: Editing, id: string): Promise<void> {
  const { store, sessionId } = editing;
  const constraint = readSession(store, sessionId).constraints.find((each) => each.id === id);
  if (!constraint) return;
  await addTyped(editing, lineOf(constraint), 'project');
  await updateSession(store, sessionId, (session) => forgetConstraint(session, id));
}

function typed({ store, root, cwd }: Editing, text: string): Constraint {
  const folder = pathInside(root, cwd) ?? '';
  const rule = constraintFrom(text, { origin: 'added', lasts: 'session', confirmed: true, turnId: null, folder, root });
  return maskedConstraint(rule, knownSecrets(store.stateFolder));
}

async function isProjects({ store, root }: Editing, id: string): Promise<boolean> {
  return (await projectRules(store, root)).constraints.some((each) => each.id === id);
}
