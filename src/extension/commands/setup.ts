import * as vscode from 'vscode';
import { AGENT_NAMES, findAgents, installCommand } from '../../agents/installed';
import { AgentId } from '../../agents/turn';
import { PROVIDERS, type Provider } from '../../models/providers';
import type { Check } from '../../setup/doctor/check';
import { runDoctor } from '../../setup/doctor/doctor';
import { forCard } from '../../setup/wording';
import { plural } from '../../text/numbers';
import type { ActionId } from '../chat/cards';
import { openedFolder } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { agentOptions } from '../chat/status';
import { logError } from '../log';
import { editorNormalizers, secretName } from '../normalizers';
import { actions } from '../problems';
import { changeSetting, chosenAgent, normalizerSettings, settingsSaved } from '../settings';

export async function showHowToInstall(sidebar: Sidebar): Promise<void> {
  const choices = AgentId.options.map((id) => ({ label: AGENT_NAMES[id], description: installCommand(id) }));
  const picked = await vscode.window.showQuickPick(choices, {
    title: 'Install an Agent',
    placeHolder: 'One is enough. Its command is typed into a terminal, for you to run',
  });
  if (!picked) return;
  const terminal = vscode.window.createTerminal(`Install ${picked.label}`);
  terminal.show();
  terminal.sendText(picked.description, false);
  sidebar.normalizers.forget();
}

export async function showDoctor(sidebar: Sidebar): Promise<void> {
  const { editorFolder } = await sidebar.current();
  const { folder, env } = openedFolder(editorFolder);
  await sidebar.reveal();
  sidebar.normalizers.forget();
  const checks = await vscode.window.withProgress({ location: { viewId: 'promptpilot.chat' } }, async () => {
    const normalizer = await sidebar.normalizers.current();
    return runDoctor({ folder, env, normalizer, normalizerSetting: normalizerSettings().name, agent: chosenAgent() });
  });
  const findings = checks.filter(({ status }) => status !== 'ok');
  const passed = checks.filter(({ status }) => status === 'ok');
  const describe = (name: string, text: string | null): string => forCard(`${name}: ${text}`, folder, env);
  editorFolder.history.addNotice({
    topic: 'doctor',
    tone: findings.some(({ status }) => status === 'failed') ? 'error' : findings.length > 0 ? 'warning' : 'info',
    title: findings.length > 0 ? `Doctor: ${plural(findings.length, 'finding')}` : 'Doctor: no findings',
    lines: findings.map(({ name, detail }) => describe(name, detail)),
    sections: [
      { title: 'What to do', items: findings.map(({ name, fix }) => describe(name, fix)) },
      { title: 'Passed', items: passed.map(({ name, detail }) => describe(name, detail)) },
    ].filter(({ items }) => items.length > 0),
    actions: actions(...new Set(findings.flatMap(buttonFor))),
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
    validateInput: (text) =>
      /[^!-~]/.test(text.trim())
        ? 'This holds a space or another character that no key has. Paste the key alone.'
        : null,
  });
  if (key === undefined) return;
  const name = secretName(picked.provider);
  await (key.trim() ? secrets.store(name, key.trim()) : secrets.delete(name));
  if (key.trim()) void reportStoredKey(picked.provider, secrets).catch(logError);
  else void vscode.window.showInformationMessage(`The ${picked.label} API key is removed.`);
}

async function reportStoredKey(provider: Provider, secrets: vscode.SecretStorage): Promise<void> {
  const stored = `The ${PROVIDERS[provider].name} API key is stored`;
  await settingsSaved();
  const { direct, description } = await editorNormalizers(secrets).find(null);
  if (direct?.keyOf === provider) return void vscode.window.showInformationMessage(`${stored}. ${description}`);
  // A model or an address that is set belongs to the present normalizer, and the key must not go there.
  const { model, baseUrl } = normalizerSettings();
  const offers = model || baseUrl || !vscode.workspace.isTrusted ? [] : ['Use This Key'];
  if (await vscode.window.showWarningMessage(`${stored}, but not used. ${description}`, ...offers)) {
    await changeSetting('normalizer', `slm-${provider}-v2`);
  }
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

function buttonFor({ action }: Check): ActionId[] {
  if (action?.kind === 'install-hooks') return [action.global ? 'installHooksGlobally' : 'installHooks'];
  return action ? [action.kind === 'set-api-key' ? 'setApiKey' : 'approveHooks'] : [];
}
