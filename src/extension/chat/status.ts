// What stands around the prompt box: the pickers, the session, and whatever blocks a launch.

import * as vscode from 'vscode';
import { agentToRun } from '../../agents/choice';
import { DRIVERS } from '../../agents/drivers';
import { AGENT_NAMES, findAgents } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import type { Normalizer } from '../../routing/normalizer';
import { problemOf } from '../problems';
import { normalizerSettings, setting } from '../settings';
import { liveOf } from './agent-choices';
import type { Problem } from './cards';
import { type EditorFolder, mayRun, requireAgent, requireWorktree } from './editor-folder';
import type { FolderChat } from './folder-chat';
import { hasHooks } from './launch-advice';
import { withdrawObstacles } from './obstacles';
import { AgentChoice, type ChatStatus } from './protocol';
import { readinessOf } from './readiness';
import { sessionView } from './session-view';

const NOT_ASKED = 'The agent lists its models and commands only in a folder that you trust.';

/** `normalizer` is null while it is being looked for. */
export async function statusOf(
  { editorFolder, dispatcher, choices, work }: FolderChat,
  normalizer: Normalizer | null,
): Promise<ChatStatus> {
  const [blocked, options, installed] = await Promise.all([
    obstacleIn(editorFolder),
    agentOptions(),
    findAgents(process.env),
  ]);
  const agentChoice = setting('agent', AgentChoice.catch('auto'));
  const agent = agentToRun(installed, agentChoice === 'auto' ? null : agentChoice);
  const isHooked = agent !== null && blocked === null && (await hasHooks(editorFolder, agent).catch(() => false));
  const offers = agent && choices.offers(agent.id, liveOf(dispatcher));
  if (blocked === null) await withdrawObstacles(editorFolder, installed);
  return {
    blocked,
    folders: (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({ name, path: uri.fsPath })),
    folder: editorFolder.uri?.fsPath ?? null,
    agent: { choice: agentChoice, options },
    offers: offers && !mayRun(editorFolder) ? { ...offers, problem: NOT_ASKED } : offers,
    readiness: editorFolder.history.turns().length === 0 ? await readinessOf(editorFolder, agent, normalizer) : [],
    session: await sessionView(editorFolder, agent?.id ?? null, isHooked),
    work: work.view(),
    steers: dispatcher.steers && DRIVERS[dispatcher.steers].steerable,
  };
}

export async function agentOptions(): Promise<ChatStatus['agent']['options']> {
  const installed = (await findAgents(process.env)).map(({ id }) => id);
  const labelOf = (id: AgentId): string => `${AGENT_NAMES[id]}${installed.includes(id) ? '' : ' (not installed)'}`;
  return [
    { value: 'auto', label: installed[0] ? `${AGENT_NAMES[installed[0]]} (auto)` : 'No agent' },
    ...AgentId.options.map((value) => ({ value, label: labelOf(value) })),
  ];
}

async function obstacleIn(editorFolder: EditorFolder): Promise<Problem | null> {
  try {
    requireWorktree(editorFolder, editorFolder.history.sessionId);
    normalizerSettings();
    await requireAgent();
    return null;
  } catch (error) {
    return problemOf(error);
  }
}
