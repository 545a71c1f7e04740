// What stands around the prompt box: the pickers, the session, and whatever blocks a launch.
import * as vscode from 'vscode';
import { agentToRun } from '../../agents/choice';
import { AGENT_NAMES, findAgents } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import { NormalizerName } from '../../routing/decision';
import type { Normalizer } from '../../routing/normalizer';
import { problemOf } from '../problems';
import { normalizerSettings, setting } from '../settings';
import type { Problem } from './cards';
import type { FolderChat } from './folder-chat';
import { hasHooks } from './launch-advice';
import { type Place, pilotOf, requireAgent } from './place';
import { AgentChoice, type ChatStatus } from './protocol';
import { sessionView } from './session-view';

const NORMALIZER_LABELS: Record<NormalizerName, string> = {
  slm: 'Automatic',
  'slm-anthropic-v2': 'Anthropic API',
  'slm-openai-v2': 'OpenAI API or local server',
  'slm-subscription-v2': "Agent's login",
  'slm-vscode': "Editor's model",
  'slm-anthropic': 'Anthropic API (v1)',
  'slm-openai': 'OpenAI API (v1)',
  'slm-subscription': "Agent's login (v1)",
  heuristic: 'Offline rules',
};

/** `normalizer` is null while it is being looked for. */
export async function statusOf({ place, runs }: FolderChat, normalizer: Normalizer | null): Promise<ChatStatus> {
  const [blocked, options, installed] = await Promise.all([obstacleIn(place), agentOptions(), findAgents(process.env)]);
  const agentChoice = setting('agent', AgentChoice.catch('auto'));
  const agent = agentToRun(installed, agentChoice === 'auto' ? null : agentChoice);
  const isHooked = agent !== null && blocked === null && (await hasHooks(place, agent).catch(() => false));
  const choice = setting('normalizer', NormalizerName.catch('slm'));
  const labelOf = (name: NormalizerName): string =>
    name === 'slm' && choice === 'slm' && normalizer
      ? `${NORMALIZER_LABELS[normalizer.name]} (auto)`
      : NORMALIZER_LABELS[name];
  return {
    blocked,
    folders: (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({ name, path: uri.fsPath })),
    folder: place.uri?.fsPath ?? null,
    agent: { choice: agentChoice, options },
    normalizer: {
      choice,
      options: NormalizerName.options.map((value) => ({ value, label: labelOf(value) })),
      description: normalizer && [normalizer.description, normalizer.problem].filter(Boolean).join(' '),
    },
    session: await sessionView(place, agent?.id ?? null, isHooked),
    canSteer: runs.canSteer,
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
