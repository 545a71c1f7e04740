// One workspace folder in the editor, or the lack of one: its stores, its files and its terminal.
import { watch } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { agentToRun, missingAgentMessage } from '../../agents/choice';
import { findAgents } from '../../agents/installed';
import type { InstalledAgent } from '../../agents/turn';
import { emptySession, Session, type SessionStore } from '../../session/session';
import type { Pilot } from '../../turn/pilot';
import { messageOf } from '../../workspace/errors';
import { fingerprint, makePrivateFolder, stateFolder } from '../../workspace/state-folder';
import { sharedSettings } from '../exported-settings';
import { log, logError } from '../log';
import { actions, ProblemError, problem } from '../problems';
import { chosenAgent } from '../settings';
import { workspaceStore } from '../workspace-store';
import { type FileCache, fileCache } from './file-cache';
import { ChatHistory, Entry } from './history';
import type { HostMessage } from './protocol';

export interface Place extends vscode.Disposable {
  uri: vscode.Uri | undefined;
  /** Names this folder's values in workspace state. */
  keyOf(name: string): string;
  history: ChatHistory;
  store: SessionStore;
  files: FileCache;
}

export interface PlaceListener {
  onCards(message: HostMessage): void;
  onSession(): void;
}

export async function openPlace(
  context: vscode.ExtensionContext,
  uri: vscode.Uri | undefined,
  listener: PlaceListener,
): Promise<Place> {
  const name = uri?.fsPath ?? '';
  const keyOf = (value: string): string => `${value}:${name}`;
  const shared = join(context.globalStorageUri.fsPath, 'windows', fingerprint(name));

  const warned = new Set<string>();
  function warn(message: string): void {
    log.warn(message);
    if (warned.has(message)) return;
    warned.add(message);
    history.addNotice({
      tone: 'warning',
      title: 'Stored data needs attention',
      lines: [message],
      actions: actions('showLog'),
    });
  }
  const storeOf = <T>(value: string, schema: z.ZodType<T>, empty: () => T) =>
    workspaceStore({
      state: context.workspaceState,
      key: keyOf(value),
      path: join(shared, `${value}.json`),
      schema,
      empty,
      warn,
    });

  const history = new ChatHistory(
    storeOf('chat', z.array(Entry), () => []),
    listener.onCards,
    (error) => warn(messageOf(error)),
  );
  const sessions = storeOf('session', Session, emptySession);
  const store: SessionStore = {
    read: sessions.read,
    update: (change) => sessions.update(change).finally(listener.onSession),
  };
  const files = fileCache(uri);
  const otherWindows = watchFolder(shared, (file) => {
    if (file === 'chat.json') void history.sync();
    if (file === 'session.json') listener.onSession();
  });
  await history.sync();
  return { uri, keyOf, history, store, files, dispose: () => vscode.Disposable.from(files, ...otherWindows).dispose() };
}

/** Throws the reason when nothing may run here. */
export function pilotOf({ uri, store }: Place): Pilot {
  if (!uri) throw new ProblemError(problem('No folder is open, so the agent has nowhere to work.', 'openFolder'));
  if (!vscode.workspace.isTrusted) {
    const message =
      'In Restricted Mode prompts are routed offline and nothing is launched. Trust this folder to run an agent.';
    throw new ProblemError(problem(message, 'manageTrust'));
  }
  const { env } = process;
  const state = stateFolder(uri.fsPath, env);
  return { folder: uri.fsPath, stateFolder: state, env, store, settings: sharedSettings(state) };
}

export async function requireAgent(wanted = chosenAgent()): Promise<InstalledAgent> {
  const agent = agentToRun(await findAgents(process.env), wanted);
  if (agent) return agent;
  throw new ProblemError(problem(missingAgentMessage(wanted), 'installAgent', 'runDoctor'));
}

function watchFolder(folder: string, onChange: (file: string | null) => void): vscode.Disposable[] {
  try {
    const watcher = watch(makePrivateFolder(folder), (_, file) => onChange(file)).on('error', logError);
    return [{ dispose: () => watcher.close() }];
  } catch (error) {
    // Other windows' turns then appear with this window's next change.
    logError(error);
    return [];
  }
}
