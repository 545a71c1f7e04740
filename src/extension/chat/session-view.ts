// The session as the view shows it: its constraints, its memory and the size of its thread.
import { join } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import type { AgentId } from '../../agents/turn';
import { canBeChecked } from '../../constraints/check';
import { holderOf, PROJECT_FILE } from '../../constraints/project-file';
import type { Constraint } from '../../constraints/record';
import { passesIn } from '../../session/constraints/passes';
import { projectRules } from '../../session/constraints/project';
import { standingIn } from '../../session/constraints/standing';
import { titleOf } from '../../session/history';
import { sessionFile } from '../../session/layout';
import { carriedTurns, pauseAdvice } from '../../session/memory';
import type { Session } from '../../session/session';
import { currentId, readSession } from '../../session/store';
import { threadSize } from '../../session/thread-size';
import { threadIn } from '../../session/threads';
import { readUnchecked } from '../../session/unchecked';
import { worktreeOf } from '../../session/worktrees';
import { clip } from '../../text/clip';
import { exchangeReader } from '../../turn/exchange';
import { ranWithoutHooks } from '../../turn/unenforced';
import { sharedSettings } from '../exported-settings';
import { problem } from '../problems';
import { memoryMode } from '../settings';
import type { Problem } from './cards';
import type { EditorFolder } from './editor-folder';
import type { ConstraintView, SessionView } from './protocol';

const SHOWN_TITLE_LENGTH = 60;

/** `hasHooks` says whether our hooks run in the agent that the next prompt goes to. */
export async function sessionView(
  editorFolder: EditorFolder,
  agent: AgentId | null,
  hasHooks: boolean,
): Promise<SessionView> {
  const { store, history, root } = editorFolder;
  const session = readSession(store, history.sessionId);
  const project = await projectRules(store, root);
  const settings = sharedSettings(store.stateFolder);
  // Hooks that come with our launch need no install, so only a policy can have kept them from running.
  const latest = history
    .turns()
    .findLast((turn) => turn.agent === agent && turn.source === 'editor' && turn.run?.isTaken);
  const wereBarred =
    agent && DRIVERS[agent].hooks.comeWithLaunch && latest && !store.whyUnsaved() && ranWithoutHooks(latest);
  const hindrance = !settings.enforceConstraints ? 'switched-off' : hasHooks && !wereBarred ? null : 'no-hooks';
  // The hooks read the disk, and know nothing of what only this window holds.
  const saved = store.whyUnsaved()
    ? (readUnchecked<Session>(store.stateFolder, sessionFile(session.id))?.constraints ?? [])
    : null;
  const isUnsaved = ({ id, lasts }: Constraint): boolean =>
    saved !== null && lasts !== 'project' && !saved.some((each) => each.id === id && each.state === 'standing');
  const listed = (constraint: Constraint): ConstraintView =>
    viewOf(constraint, hindrance ?? (isUnsaved(constraint) ? 'unsaved' : null), project.isAccepted);
  const task = threadIn(session, session.records.at(-1)?.threadId ?? null)?.task ?? [];
  const standing = [...project.constraints, ...standingIn(session)];
  const next = { memory: memoryMode(editorFolder.uri), settings, readExchange: exchangeReader(store, session.id) };
  return {
    id: session.id,
    title: titleOf(session),
    turns: session.totals.turns,
    carried: carriedTurns(session),
    plan: session.plan?.text ?? null,
    handoffGoal: session.handoff?.content.goal ?? null,
    constraints: standing.map(listed),
    task: task
      .filter(({ text, lasts }) => lasts === 'task' && standing.every((each) => each.text !== text))
      .map(listed),
    gone: session.constraints.filter(({ state }) => state !== 'standing'),
    passes: passesIn(store, session),
    project: {
      path: join(holderOf(root), PROJECT_FILE),
      toAccept: project.isAccepted ? null : project.digest,
      problems: project.problems,
    },
    thread: agent && (await threadSize(session, { agent, ...next })),
    advice: adviceFor(editorFolder, session),
  };
}

/** `hindrance` is what keeps every constraint from being enforced. */
function viewOf(constraint: Constraint, hindrance: ConstraintView['hindrance'], isAccepted: boolean): ConstraintView {
  const { lasts, confirmed, forbids, allows, byHandOnly, isReadOnly } = constraint;
  if (!canBeChecked(constraint)) {
    return { ...constraint, effect: lasts === 'project' && !isAccepted ? 'none' : 'told', hindrance: null };
  }
  const obstacle = hindrance ?? (confirmed || lasts === 'task' ? null : 'unconfirmed');
  // The files cannot show that a command ran, or who wrote them.
  const showsInFiles = isReadOnly || (!byHandOnly && forbids.paths.length + allows.paths.length > 0);
  return { ...constraint, effect: !obstacle ? 'enforced' : showsInFiles ? 'checked' : 'told', hindrance: obstacle };
}

function adviceFor({ store, ignoredSession }: EditorFolder, session: Session): Problem | null {
  const id = currentId(store);
  const hasOwnFolder = (worktreeOf(store, session.id)?.state ?? 'merged') !== 'merged';
  if (id !== null && !hasOwnFolder && id !== session.id && id !== ignoredSession) {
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
