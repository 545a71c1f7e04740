// This window as the queue sees it: its terminals, its settings and pickers, and its cards.
import * as vscode from 'vscode';
import { agentToRun } from '../../agents/choice';
import { DRIVERS } from '../../agents/drivers';
import { findAgents } from '../../agents/installed';
import { createAgentTerminal, hasTerminalOf } from '../../agents/terminal/agent-terminal';
import type { Terminals } from '../../agents/terminal/terminals';
import { titleOf } from '../../session/history';
import { readSession } from '../../session/store';
import { hooksForLaunch } from '../../setup/hooks/launcher';
import { coverWorktrees } from '../../setup/hooks/worktrees';
import { oneLine } from '../../text/clip';
import { unique } from '../../text/lists';
import type { Window } from '../../turn/queue/window';
import { isUnderway, type Turn } from '../../turn/turn';
import { updateTurn } from '../../turn/turn-store';
import { expireWorktrees } from '../../turn/worktrees/end';
import { expireCopies } from '../../undo/expire';
import { THIS_PROCESS } from '../../workspace/owner';
import { log, logError } from '../log';
import type { Normalizers } from '../normalizers';
import { problemOf } from '../problems';
import { agentArgs, chosenAgent, memoryMode, reviewsBeforeSend, settingsSaved, verifySettings } from '../settings';
import { editorSigners } from '../signer';
import { editorTerminals } from '../terminal';
import { hookRuntime } from '../upkeep';
import type { AgentChoices, Live } from './agent-choices';
import {
  checkoutOf,
  type EditorFolder,
  mayRun,
  projectCheckout,
  requireAgent,
  requireWorktree,
  type WorkFolder,
} from './editor-folder';
import { launchAdvice, offerHooks } from './launch-advice';
import { routeInEditor } from './routing';

interface Parts extends Pick<Window, 'onAgentState' | 'onNews'> {
  context: vscode.ExtensionContext;
  editorFolder: EditorFolder;
  normalizers: Normalizers;
  choices: AgentChoices;
  liveIn(sessionId: string): Live | null;
}

/** A first snapshot of a large project may take longer. */
const SNAPSHOT_PATIENCE_MS = 1000;
const TITLE_LENGTH = 40;

let signers: ReturnType<typeof editorSigners> | undefined;

export function queueWindow(parts: Parts): Window {
  const { context, editorFolder, normalizers, choices, liveIn } = parts;
  const { store, history, opened, uri } = editorFolder;
  const { env } = process;
  const addNote = (turn: Turn, note: string): Promise<unknown> =>
    updateTurn(store, turn, ({ notes }) => ({ notes: unique([...notes, note]) }));
  const workFolderOf = (sessionId: string, turn?: Turn): WorkFolder =>
    editorFolder.workFolderOf(sessionId, turn?.wants.cwd);

  return {
    owner: THIS_PROCESS,
    store,
    checkoutOf: (sessionId, turn) => checkoutOf(editorFolder, workFolderOf(sessionId, turn)),
    cwdOf: (sessionId) => workFolderOf(sessionId).cwd,
    mayRun: () => mayRun(editorFolder),

    reviewsBeforeSend: () => reviewsBeforeSend(uri),
    async picked(sessionId, wants) {
      await settingsSaved();
      const agent = wants.agent ?? chosenAgent() ?? agentToRun(await findAgents(env), null)?.id;
      const here = { ...wants, cwd: opened.cwd };
      return agent ? { agent, ...choices.shown(agent, liveIn(sessionId)), ...here } : here;
    },
    route: (turn, routing) => routeInEditor(turn, { ...routing, editorFolder, normalizers }),

    openTerminal(sessionId, listeners) {
      signers ??= editorSigners(context.secrets, logError);
      const titled = (name: string): string =>
        `${oneLine(titleOf(readSession(store, sessionId)), TITLE_LENGTH)} · ${name}`;
      const terminals: Terminals = {
        ...editorTerminals,
        open: (name, command) => editorTerminals.open(titled(name), command),
      };
      return createAgentTerminal({
        folder: store.stateFolder,
        env,
        terminals,
        ...signers,
        ...listeners,
      });
    },
    hasTerminalOf: (handle) => hasTerminalOf(handle, editorTerminals),
    async runnerFor(turn, signal) {
      const agent = await requireAgent(turn.agent ?? turn.wants.agent);
      requireWorktree(editorFolder, turn.sessionId);
      const { cwd, root } = workFolderOf(turn.sessionId, turn);
      await coverWorktrees(root, env);
      const tests = verifySettings(opened.cwd);
      const hooks = await hooksForLaunch(agent.id, hookRuntime(context), env).catch(logError);
      return {
        agent,
        cwd,
        args: agentArgs(agent.id),
        hooks: hooks ?? null,
        memory: memoryMode(uri),
        patienceMs: SNAPSHOT_PATIENCE_MS,
        checking: { verify: tests && { ...tests, folder: cwd }, signal },
      };
    },
    mayRestart,

    onLaunched(turn, { agent, model, mode, resume }, { channel, start }) {
      choices.noteAsked(agent.id, { model, mode }, liveIn(turn.sessionId));
      log.info(`${turn.id}: sending to ${agent.name}${resume ? ' in its earlier thread' : ''}`);
      if (mode === 'plan' && DRIVERS[agent.id].plansOnlyByChannel && channel && 'problem' in channel) {
        const note = `${agent.name} could not be put in Plan mode, so it runs read-only. ${channel.problem}`;
        addNote(turn, note).catch(logError);
      }
      offerHooks(context.workspaceState, editorFolder, agent).catch(logError);
      launchAdvice(editorFolder, agent, start.launchedAt)
        .then((advice) => history.showAdvice(turn.id, advice))
        .catch(logError);
    },
    onActivity: (id, activity) => history.showActivity(id, activity),
    onAgentState: parts.onAgentState,
    onNews(turn) {
      log.info(`${turn.id}: ${turn.phase}`);
      parts.onNews(turn);
      if (turn.run && !isUnderway(turn)) {
        for (const expire of [expireCopies, expireWorktrees]) expire(projectCheckout(editorFolder)).catch(logError);
      }
    },
    onObstacle(id, error) {
      if (error) logError(error);
      const obstacle = error ? problemOf(error) : null;
      history.showObstacle(id, obstacle);
      return obstacle?.message ?? null;
    },
    onError: logError,
  };
}

async function mayRestart(tasks: string[]): Promise<boolean> {
  const question = "Sending this prompt ends the agent's background tasks.";
  const choice = 'End Them and Send';
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail: tasks.join('\n') }, choice)) === choice
  );
}
