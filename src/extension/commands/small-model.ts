import * as vscode from 'vscode';
import { NormalizerName } from '../../routing/decision';
import { changeSetting, setting } from '../settings';

const CHOICES: Record<NormalizerName, [label: string, detail: string]> = {
  slm: ['Automatic', "An API key, else the agent's login, else offline rules"],
  'slm-anthropic-v2': ['Anthropic API', "Spends that key's credit"],
  'slm-openai-v2': ['OpenAI API or local server', 'For a server, set promptpilot.baseUrl'],
  'slm-subscription-v2': ["Agent's login", "Spends that login's quota"],
  'slm-vscode': ["Editor's model", "Such as Copilot's"],
  heuristic: ['Offline rules', 'No key and no network'],
  'slm-anthropic': ['Anthropic API (v1)', 'Prose replies: only act or answer'],
  'slm-openai': ['OpenAI API (v1)', 'Prose replies: only act or answer'],
  'slm-subscription': ["Agent's login (v1)", 'Prose replies: only act or answer'],
};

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
