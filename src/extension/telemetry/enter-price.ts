import * as vscode from 'vscode';
import type { Price } from '../../workspace/shared-settings';

const QUESTIONS = ['input', 'input read from the cache', 'output'];
/** `3`, `$0.30` or `0,30`. */
const AMOUNT = /^\$?\s*(\d+(?:[.,]\d*)?|[.,]\d+)$/;

const amountIn = (text: string): number => Number(AMOUNT.exec(text.trim())?.[1]?.replace(',', '.'));

/** Asks for a model's prices and adds them to the user's settings. Resolves to false if the user backs out. */
export async function enterPrice(model: string): Promise<boolean> {
  const amounts: number[] = [];
  for (const what of QUESTIONS) {
    const answer = await vscode.window.showInputBox({
      title: `Price of ${model} (${amounts.length + 1}/${QUESTIONS.length})`,
      prompt: `US dollars for a million tokens of ${what}`,
      ignoreFocusOut: true,
      validateInput: (text) => (Number.isFinite(amountIn(text)) ? null : 'Enter a number, such as 2.50'),
    });
    if (answer === undefined) return false;
    amounts.push(amountIn(answer));
  }
  const [input = 0, cachedInput, output = 0] = amounts;
  const settings = vscode.workspace.getConfiguration('promptpilot.telemetry');
  const prices = { ...settings.get<Record<string, Price>>('prices'), [model]: { input, cachedInput, output } };
  await settings.update('prices', prices, vscode.ConfigurationTarget.Global);
  return true;
}
