// One workspace folder in the editor, or the lack of one: its project's store, the session shown, and its files.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { agentToRun, missingAgentMessage } from '../../agents/choice';
import { findAgents } from '../../agents/installed';
import type { InstalledAgent } from '../../agents/turn';
import { sessionFile, turnsFolder } from '../../session/layout';
import { findSession, isDeleted, openCurrent, openStore, type Store } from '../../session/store';
import { checkoutOfSession, worktreeOf } from '../../session/worktrees';
import type { Checkout } from '../../turn/checkout';
import { isUnderway } from '../../turn/turn';
import { checkoutAt, checkoutFolder, checkoutsOf, namesakeIn } from '../../workspace/checkouts';
import { messageOf } from '../../workspace/errors';
import { pathInside, realPath } from '../../workspace/paths';
import { isFirstAtItsPath, projectRoot, stateFolder } from '../../workspace/state-folder';
import { sharedSettings } from '../exported-settings';
import { log, logError } from '../log';
import { actions, ProblemError, problem } from '../problems';
import { chosenAgent } from '../settings';
import { type FileCache, fileCache } from './file-cache';
import { upgradeWindow } from './format-1';
import { ChatHistory } from './history';
import type { HostMessage } from './protocol';
import { editedPlan } from './requests/plan-editor';
import { watchSession } from './store-watch';
import { keepCopy, openWindowSession, restored } from './window-session';

/** A folder and the root of its checkout, with links resolved. */
export interface WorkFolder {
  cwd: string;
  root: string;
}

export interface EditorFolder extends vscode.Disposable {
  uri: vscode.Uri | undefined;
  /** With no folder open, this is an empty one of ours. */
  opened: WorkFolder;
  /** The main checkout, which outlasts a worktree that is open here. */
  mainRoot: string;
  /** Where a session works: in its own worktree, or else where its prompt was typed. */
  workFolderOf(sessionId: string, typedIn?: string): WorkFolder;
  /** Those of the session that is shown. */
  readonly cwd: string;
  readonly root: string;
  /** `cwd` as the editor spells it. */
  readonly workUri: vscode.Uri | undefined;
  /** Names this folder's values in workspace state. */
  keyOf(name: string): string;
  store: Store;
  history: ChatHistory;
  readonly files: FileCache;
  /** A current session that the user has chosen not to follow. */
  ignoredSession?: string | null;
  /** Moves this window, and nothing else, to another session, once that is stored. */
  moveTo(sessionId: Promise<string>): Promise<void>;
  /** Waits for a move that is under way, whether or not it succeeds. */
  moved(): Promise<unknown>;
}

export interface FolderListener {
  onCards(message: HostMessage): void;
  /** A turn of this session was written, by any process. */
  onTurn(sessionId: string): void;
  onSession(): void;
  /** Another session is shown. */
  onSwitch(): void;
  /** The folder now holds another project, as after a new clone. */
  onReplaced(): void;
}

export const RESTRICTED =
  'In Restricted Mode prompts are routed offline and nothing is launched. Trust this folder to run an agent.';

/** Watching is instant, but network disks and some containers report nothing. */
const LOOK_MS = 700;

export async function openEditorFolder(
  context: vscode.ExtensionContext,
  uri: vscode.Uri | undefined,
  listener: FolderListener,
): Promise<EditorFolder> {
  const { workspaceState: state, globalStorageUri } = context;
  const opened = uri?.fsPath ?? '';
  const keyOf = (value: string): string => `${value}:${opened}`;
  const { cwd, root, folder } = locate(uri, join(globalStorageUri.fsPath, 'no-folder'));
  const mainRoot = checkoutsOf(root)[0]?.folder ?? root;

  const warnings: string[] = [];
  const store = openStore(folder, { warn: (message) => warnings.push(message), keepsUnsaved: true, onWrite, root });
  const history = new ChatHistory(store, listener.onCards, { editedPlan, logError });
  const window = { state, key: keyOf('window'), store, isFirstAtItsPath: isFirstAtItsPath(folder) };
  let watching: vscode.Disposable | undefined;
  let moving: Promise<unknown> = Promise.resolve();

  function onWrite(name: string): void {
    const { sessionId } = history;
    const id = name.startsWith(`${turnsFolder(sessionId)}/`) && /([\w-]+)\.(?:json|refusals|asked)$/.exec(name)?.[1];
    if (id) history.reread(id);
    if (id) listener.onTurn(sessionId);
    if (name.endsWith('.steps')) history.steps.updateSoon(basename(name, '.steps'));
    if (name === sessionFile(sessionId)) copySession();
    if (name.startsWith('current')) listener.onSession();
  }

  function copySession(): void {
    const session = findSession(store, history.sessionId);
    if (session) keepCopy(window, session).catch(logError);
    listener.onSession();
  }

  function show(sessionId: string): void {
    watching?.dispose();
    watching = watchSession(store.folder, sessionId, onWrite);
    history.open(sessionId);
    copySession();
    listener.onSwitch();
  }

  function moveTo(sessionId: Promise<string>): Promise<void> {
    const move = sessionId.then(show);
    moving = Promise.allSettled([moving, move]);
    return move;
  }

  async function look(): Promise<void> {
    if (uri && existsSync(uri.fsPath) && locate(uri, folder).folder !== folder) return listener.onReplaced();
    const { sessionId } = history;
    if (isDeleted(store, sessionId)) return show(await openCurrent(store));
    if (!findSession(store, sessionId) && (await restored(window)) === sessionId) show(sessionId);
    history.catchUp(
      history
        .turns()
        .filter(isUnderway)
        .map(({ id }) => id),
    );
    for (const message of warnings.splice(0)) {
      log.warn(message);
      const isSaid = history.all().some((entry) => entry.kind === 'notice' && entry.lines[0] === message);
      const title = 'Stored data needs attention';
      if (!isSaid) history.addNotice({ tone: 'warning', title, lines: [message], actions: actions('showLog') });
    }
  }

  const released = { state, globalStorage: globalStorageUri.fsPath, opened, folder: pathInside(root, cwd) ?? '' };
  show(await openWindowSession(window, () => upgradeWindow(store, released)));
  // Now that its state folder exists, this ties it to the project.
  locate(uri, folder);
  const timer = setInterval(() => look().catch(logError), LOOK_MS);
  const caches = new Map<string, FileCache>();
  function dispose(): void {
    clearInterval(timer);
    watching?.dispose();
    for (const cache of caches.values()) cache.dispose();
  }

  function workFolderOf(sessionId: string, typedIn?: string): WorkFolder {
    const worktree = worktreeOf(store, sessionId);
    const project = existsSync(root) ? root : mainRoot;
    if (worktree && worktree.state !== 'merged') {
      const there = checkoutFolder(project, worktree.checkout) ?? worktree.folder;
      return { root: there, cwd: namesakeIn(there, root, cwd) };
    }
    // Another window on the same project may have typed it, in another checkout.
    const other = typedIn && typedIn !== cwd && existsSync(typedIn) && checkoutAt(project, typedIn);
    if (other && other.folder !== root) return { root: other.folder, cwd: typedIn };
    return project === root || !worktree ? { cwd, root } : { cwd: project, root: project };
  }

  const editorFolder: EditorFolder = {
    ...{
      uri,
      opened: { cwd, root },
      mainRoot,
      workFolderOf,
      keyOf,
      store,
      history,
      moveTo,
      moved: () => moving,
      dispose,
    },
    get cwd() {
      return workFolderOf(history.sessionId).cwd;
    },
    get root() {
      return workFolderOf(history.sessionId).root;
    },
    get workUri() {
      const shown = editorFolder.cwd;
      return shown === cwd ? uri : vscode.Uri.file(shown);
    },
    get files() {
      const { workUri } = editorFolder;
      const cache = caches.get(`${workUri}`) ?? fileCache(workUri);
      caches.set(`${workUri}`, cache);
      return cache;
    },
  };
  return editorFolder;
}

function locate(uri: vscode.Uri | undefined, nowhere: string): { cwd: string; root: string; folder: string } {
  try {
    if (uri) {
      const { fsPath } = uri;
      return {
        cwd: realPath(fsPath),
        root: projectRoot(fsPath, process.env),
        folder: stateFolder(fsPath, process.env),
      };
    }
  } catch (error) {
    logError(error);
  }
  return { cwd: uri?.fsPath ?? nowhere, root: uri?.fsPath ?? nowhere, folder: nowhere };
}

/** Relative, so that an agent in a worktree takes it for its own copy of the file. Null if it lies elsewhere. */
export function shortPath({ uri, workUri }: EditorFolder, path: string): string | null {
  return [workUri, uri].flatMap((folder) => (folder && pathInside(folder.fsPath, path)) ?? [])[0] ?? null;
}

export function mayRun({ uri }: EditorFolder): boolean {
  return uri !== undefined && vscode.workspace.isTrusted;
}

/** By default that of the session shown. Throws the reason when nothing may run here. */
export function checkoutOf(editorFolder: EditorFolder, { root }: Pick<WorkFolder, 'root'> = editorFolder): Checkout {
  const { uri, store } = editorFolder;
  if (!uri) throw new ProblemError(problem('No folder is open, so the agent has nowhere to work.', 'openFolder'));
  if (!vscode.workspace.isTrusted) {
    throw new ProblemError(problem(RESTRICTED, 'manageTrust'));
  }
  const { stateFolder } = store;
  return { folder: root, stateFolder, env: process.env, store, settings: sharedSettings(stateFolder) };
}

/** The same, for what concerns the project and none of its checkouts. */
export function projectCheckout(editorFolder: EditorFolder): Checkout {
  const { opened, mainRoot } = editorFolder;
  return checkoutOf(editorFolder, { root: existsSync(opened.root) ? opened.root : mainRoot });
}

/** Throws the reason when the session's worktree was discarded or is gone. */
export function requireWorktree(editorFolder: EditorFolder, sessionId: string): void {
  const { store, folder } = projectCheckout(editorFolder);
  try {
    checkoutOfSession(store, folder, sessionId);
  } catch (error) {
    throw new ProblemError(problem(messageOf(error), 'newSession'));
  }
}

/** For what belongs to the opened folder and not to its project, such as hook entries. */
export function openedFolder(editorFolder: EditorFolder): Checkout {
  return { ...checkoutOf(editorFolder), folder: editorFolder.opened.cwd };
}

export async function requireAgent(wanted = chosenAgent()): Promise<InstalledAgent> {
  const agent = agentToRun(await findAgents(process.env), wanted);
  if (agent) return agent;
  throw new ProblemError(problem(missingAgentMessage(wanted, process.env), 'installAgent', 'runDoctor'));
}
