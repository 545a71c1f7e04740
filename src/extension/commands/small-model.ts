import * as vscode from 'vscode';
import { NormalizerName } from '../../routing/decision';
import { changeSetting, setting } from '../settings';

/** The v1 normalizers work as a setting, and are not offered. */
const CHOICES = {
  slm: ['Automatic', "An API key, else the agent's login, else offline rules"],
  'slm-anthropic-v2': ['Anthropic API', "Spends that key's credit"],
  'slm-openai-v2': ['OpenAI API or local server', 'For a server, set promptpilot.baseUrl'],
  'slm-subscription-v2': ["Agent's login", "Spends that login's quota"],
  'slm-vscode': ["Editor's model", "Such as Copilot's"],
  heuristic: ['Offline rules', 'No key and no network'],
} satisfies Partial<Record<NormalizerName, [label: string, detail: string]>>;

export async function chooseSmallModel(): Promise<void> {
  const inUse = setting('normalizer', NormalizerName.catch('slm'));
  const choices = Object.entries(CHOICES).map(([value, [label, detail]]) => ({
    value,
    label,
    description: value === inUse ? `In use. ${detail}` : detail,
  }));
  const placeHolder = 'The normalizer, which decides the route and writes the brief';
  const picked = await vscode.window.showQuickPick(choices, { title: 'Choose Small Model', placeHolder });
  if (picked) await changeSetting('normalizer', picked.value);
}
