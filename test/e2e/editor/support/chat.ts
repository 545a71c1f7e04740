// The chat view, as a person uses it.
import type { Locator } from 'playwright-core';
import { waitFor } from '../../../support/wait';
import { button } from '../../view/support/controls';
import type { Workbench } from './workbench';

export type Chat = Awaited<ReturnType<typeof openChat>>;

export async function openChat(window: Workbench) {
  await window.showView('PromptPilot');
  const frame = await window.webview('.chat');
  const box = frame.getByRole('textbox', { name: 'Prompt', exact: true });
  const turns = frame.getByRole('article', { name: 'Turn', exact: true });
  const agentPicker = frame.getByRole('combobox', { name: 'Agent' });
  await agentPicker.waitFor();

  /** Sends a new prompt and returns its card. */
  async function send(text: string, key = 'Enter') {
    await box.fill(text);
    return newCardAfter(() => box.press(key));
  }

  async function newCardAfter(step: () => Promise<void>) {
    const latestId = () => turns.evaluateAll((cards) => cards.at(-1)?.id);
    const before = await latestId();
    await step();
    const id = await waitFor('a new card', async () => (await latestId()) !== before && latestId());
    return frame.locator(`[id="${id}"]`);
  }

  async function chooseAgent(agent: string) {
    await agentPicker.selectOption(agent);
    await waitFor(`the agent to be ${agent}`, async () => (await agentPicker.inputValue()) === agent);
  }

  async function newSession() {
    await window.palette('PromptPilot: New Session');
    await frame.getByRole('button', { name: /^Session: 0 turns/ }).waitFor();
    await turns.first().waitFor({ state: 'detached' });
  }

  const boxHolds = (text: string) => waitFor(`"${text}" in the box`, async () => (await box.inputValue()) === text);
  return { frame, box, turns, send, newCardAfter, boxHolds, chooseAgent, newSession };
}

/** Waits for a card's phase, and says what the card showed instead. */
export async function reaches(card: Locator, phase: string) {
  try {
    await card.locator(`xpath=self::*[@data-phase="${phase}"]`).waitFor();
  } catch (cause) {
    throw new Error(`The card never reached "${phase}". It shows:\n${await card.innerText({ timeout: 1000 })}`, {
      cause,
    });
  }
}

export { button };

export const routeOf = (card: Locator) => button(card, /^Route: /).innerText();
