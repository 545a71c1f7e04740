// What stands around the prompt box: the pickers, the session, and whatever blocks a launch.
import * as vscode from 'vscode';
import { agentToRun } from '../../agents/choice';
import { AGENT_NAMES, findAgents } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import type { Normalizer } from '../../routing/normalizer';
import { problemOf } from '../problems';
import { normalizerSettings, setting } from '../settings';
import type { Problem } from './cards';
import { type Place, pilotOf, requireAgent } from './editor-folder';
import type { FolderChat } from './folder-chat';
import { hasHooks } from './launch-advice';
import { AgentChoice, type ChatStatus } from './protocol';
import { readinessOf } from './readiness';
import { sessionView } from './session-view';

/** `normalizer` is null while it is being looked for. */
export async function statusOf(
  { place, runs, choices }: FolderChat,
  normalizer: Normalizer | null,
): Promise<ChatStatus> {
  const [blocked, options, installed] = await Promise.all([obstacleIn(place), agentOptions(), findAgents(process.env)]);
  const agentChoice = setting('agent', AgentChoice.catch('auto'));
  const agent = agentToRun(installed, agentChoice === 'auto' ? null : agentChoice);
  const isHooked = agent !== null && blocked === null && (await hasHooks(place, agent).catch(() => false));
  return {
    blocked,
    folders: (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({ name, path: uri.fsPath })),
    folder: place.uri?.fsPath ?? null,
    agent: { choice: agentChoice, options },
    offers: agent && choices.offers(agent.id, runs.live),
    readiness: place.history.turns().length === 0 ? await readinessOf(place, agent, normalizer) : [],
    session: await sessionView(place, agent?.id ?? null, isHooked),
    steers: runs.steers,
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

async function obstacleIn(place: Place): Promise<Problem | null> {
  try {
    pilotOf(place);
    normalizerSettings();
    await requireAgent();
    return null;
  } catch (error) {
    return problemOf(error);
  }
}
