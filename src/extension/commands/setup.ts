import * as vscode from 'vscode';
import { findAgents } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import { PROVIDERS, type Provider } from '../../models/providers';
import type { Check } from '../../setup/doctor/check';
import { runDoctor } from '../../setup/doctor/doctor';
import { type HookResult, installHooks, removeHooks } from '../../setup/hooks/install';
import { plural } from '../../text/numbers';
import { type Place, pilotOf, requireAgent } from '../chat/place';
import type { Sidebar } from '../chat/sidebar';
import { agentOptions } from '../chat/status';
import { secretName } from '../normalizers';
import { actions } from '../problems';
import { changeSetting, chosenAgent, normalizerSettings } from '../settings';
import { hookRuntime } from '../upkeep';

export async function installHooksHere(sidebar: Sidebar): Promise<void> {
  const { place } = await sidebar.current();
  const { folder, env } = pilotOf(place);
  await requireAgent(null);
  const agents = (await findAgents(env)).map(({ id }) => id);
  const results = await installHooks({ folder, agents, global: false, env, runtime: hookRuntime(sidebar.context) });
  showResults(place, 'Hooks are installed', results);
  await sidebar.reveal();
}

export async function removeHooksHere(sidebar: Sidebar): Promise<void> {
  const { place } = await sidebar.current();
  const { folder, env } = pilotOf(place);
  showResults(place, 'Hooks are removed', await removeHooks({ folder, agents: AgentId.options, global: false, env }));
  await sidebar.reveal();
}

export async function showDoctor(sidebar: Sidebar): Promise<void> {
  const { place } = await sidebar.current();
  const { folder, env } = pilotOf(place);
  await sidebar.reveal();
  sidebar.normalizers.forget();
  const checks = await vscode.window.withProgress({ location: { viewId: 'promptpilot.chat' } }, async () => {
    const normalizer = await sidebar.normalizers.current();
    return runDoctor({ folder, env, normalizer, normalizerSetting: normalizerSettings().name, agent: chosenAgent() });
  });
  const findings = checks.filter(({ status }) => status !== 'ok');
  const describe = ({ name, detail, fix }: Check): string => `${name}: ${detail}${fix ? ` ${fix}` : ''}`;
  const fixes = findings.flatMap(({ action }) =>
    action ? ([action.kind === 'set-api-key' ? 'setApiKey' : 'installHooks'] as const) : [],
  );
  place.history.addNotice({
    tone: findings.some(({ status }) => status === 'failed') ? 'error' : findings.length > 0 ? 'warning' : 'info',
    title: findings.length > 0 ? `Doctor: ${plural(findings.length, 'finding')}` : 'Doctor: everything works',
    lines: findings.map(describe),
    sections: [{ title: 'Passed', items: checks.filter(({ status }) => status === 'ok').map(describe) }],
    actions: actions(...new Set(fixes)),
  });
  sidebar.refreshStatus();
}

export async function setApiKey({ context: { secrets } }: Sidebar): Promise<void> {
  const choices = await Promise.all(
    (Object.keys(PROVIDERS) as Provider[]).map(async (provider) => ({
      provider,
      label: PROVIDERS[provider].name,
      description: (await secrets.get(secretName(provider))) ? 'A key is stored' : '',
    })),
  );
  const picked = await vscode.window.showQuickPick(choices, {
    title: 'Set API Key',
    placeHolder: 'Provider of the small model',
  });
  if (!picked) return;
  const key = await vscode.window.showInputBox({
    title: `${picked.label} API key`,
    prompt:
      "Kept in the editor's secret storage and never given to the agent. Leave it empty to remove the stored key.",
    password: true,
    ignoreFocusOut: true,
  });
  if (key === undefined) return;
  const name = secretName(picked.provider);
  await (key.trim() ? secrets.store(name, key.trim()) : secrets.delete(name));
  void vscode.window.showInformationMessage(`The ${picked.label} API key is ${key.trim() ? 'stored' : 'removed'}.`);
}

/** The other agent comes first, so that Enter switches. */
export async function switchAgent(): Promise<void> {
  const inUse = chosenAgent() ?? (await findAgents(process.env))[0]?.id;
  const choices = (await agentOptions())
    .filter(({ value }) => value !== 'auto')
    .map((option) => ({ ...option, description: option.value === inUse ? 'In use' : '' }))
    .sort((one, other) => Number(one.value === inUse) - Number(other.value === inUse));
  const placeHolder = 'The session and its constraints carry across';
  const picked = await vscode.window.showQuickPick(choices, { title: 'Switch Agent', placeHolder });
  if (picked) await changeSetting('agent', picked.value);
}

function showResults({ history }: Place, done: string, results: HookResult[]): void {
  const isRefused = results.some(({ outcome }) => outcome === 'refused');
  history.addNotice({
    tone: isRefused ? 'error' : 'info',
    title: isRefused ? 'A hook could not be changed' : done,
    lines: results.flatMap(({ message, nextStep }) => (nextStep ? [message, nextStep] : [message])),
    actions: isRefused ? actions('runDoctor') : [],
  });
}
