// What stands around the prompt box: the pickers, the session, and whatever blocks a launch.
import * as vscode from 'vscode';
import { AGENT_NAMES, findAgents } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import { NormalizerName } from '../../routing/decision';
import type { Normalizer } from '../../routing/normalizer';
import { carriedTurns, sessionAdvice } from '../../session/memory';
import type { Session } from '../../session/session';
import { problem, problemOf } from '../problems';
import { normalizerSettings, setting } from '../settings';
import type { Problem } from './cards';
import { type Place, pilotOf, requireAgent } from './place';
import { AgentChoice, type ChatStatus, type SessionView } from './protocol';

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
export async function statusOf(place: Place, normalizer: Normalizer | null): Promise<ChatStatus> {
  const [blocked, options, session] = await Promise.all([obstacleIn(place), agentOptions(), place.store.read()]);
  const choice = setting('normalizer', NormalizerName.catch('slm'));
  const labelOf = (name: NormalizerName): string =>
    name === 'slm' && choice === 'slm' && normalizer
      ? `${NORMALIZER_LABELS[normalizer.name]} (auto)`
      : NORMALIZER_LABELS[name];
  return {
    blocked,
    folders: (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({ name, path: uri.fsPath })),
    folder: place.uri?.fsPath ?? null,
    agent: { choice: setting('agent', AgentChoice.catch('auto')), options },
    normalizer: {
      choice,
      options: NormalizerName.options.map((value) => ({ value, label: labelOf(value) })),
      description: normalizer && [normalizer.description, normalizer.problem].filter(Boolean).join(' '),
    },
    session: sessionView(session),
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

function sessionView(session: Session): SessionView {
  const advice = sessionAdvice(session, new Date());
  return {
    turns: session.totals.turns,
    carried: carriedTurns(session),
    handoffGoal: session.handoff?.content.goal ?? null,
    constraints: session.constraints.map((text) => ({ id: text, text })),
    retired: session.retired.map(({ text }) => ({ id: text, text })),
    contextTokens: session.contextTokens,
    advice: advice && problem(advice.message, advice.action === 'restart' ? 'restartSession' : 'newSession'),
  };
}
