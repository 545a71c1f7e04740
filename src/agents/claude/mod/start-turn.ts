// Sending a message, and finding out which turn it became.
import { MESSAGE_COMMAND, type Receipt, type StartLetter } from '../channel/letters';
import type { Engine, Events, Submitted } from './engine';
import { isGuarded } from './guard';
import { enterMode, modeNow } from './mode';
import { promptHookEnded } from './prompt-hook';
import { wasSteered } from './running-turn';
import { acknowledge } from './state';

const TICKS_WITHOUT_TURN = 80;

type Pending = StartLetter & { result?: Submitted; idleTicks: number };

let pending: Pending | null = null;
let isOthersPrompt = false;
let isTyped = false;
/** Whether the model has yet to be told of its mode, and in a fresh thread of its surroundings. */
let owesReminders = true;

/** The message that has been sent, and is not yet a turn. */
export function pendingText(): string | null {
  return pending?.text ?? null;
}

export function oweReminders(): void {
  owesReminders = true;
}

export function notePrompt({ origin, turnId }: Events['prompt.submit']): void {
  isOthersPrompt = origin.kind !== 'plugin' && !turnId;
  isTyped = origin.kind === 'composer' && !turnId;
}

/** The prompt last noted goes to the model. A typed one takes the reminders along. */
export function noteAsking(): void {
  if (isTyped) owesReminders = false;
}

export async function start($: Engine, sent: StartLetter): Promise<void> {
  const letter: Pending = { ...sent, idleTicks: 0 };
  pending = letter;
  try {
    letter.result = await send($, letter);
    if (letter.result.drop !== undefined) await settle(letter, { dropped: letter.result.drop });
  } catch (error) {
    oweReminders();
    await settle(letter, { failed: String(error) });
  }
}

async function send($: Engine, letter: StartLetter): Promise<Submitted> {
  const { text, command, isFresh, hasMentions, mode } = letter;
  const isOtherMode = mode !== null && mode !== (await modeNow($));
  const needsCarrier = !command && (hasMentions || owesReminders || isFresh);
  if (isGuarded() && (isOtherMode || needsCarrier)) return { drop: 'guard' };
  if (isOtherMode) {
    if (!(await enterMode($, mode))) return { drop: 'mode' };
    oweReminders();
  }
  if (isFresh) {
    await $.command.run({ command: 'clear' });
    oweReminders();
  }
  if (command) return $.command.run(command);
  if (!hasMentions && !owesReminders) return $.prompt.submit({ text, asUser: true });
  return $.command.run({ command: MESSAGE_COMMAND });
}

/** The text of the command that carries a message, and with it the reminders. */
export function carriedText(): string | null {
  if (pending) owesReminders = false;
  return pendingText();
}

/** Acknowledges the pending message, if this is its turn. */
export async function claimTurn($: Engine, text: string | undefined): Promise<void> {
  // Steering that comes after a turn's last request starts a turn of its own.
  const isSteering = text !== undefined && wasSteered(text) && text.trim() !== pending?.text.trim();
  const letter = isOthersPrompt || isSteering ? null : pending;
  isOthersPrompt = false;
  if (letter) void settle(letter, { promptId: (await $.session.info()).promptId });
}

/** A command can be over without a turn, or show a menu until the user closes it. */
export async function checkPending($: Engine): Promise<void> {
  const letter = pending;
  if (!letter) return;
  const { status, waitingFor } = (await $.session.info()).state;
  if (letter !== pending) return;
  const { command, result } = letter;
  letter.idleTicks = status === 'idle' && result ? letter.idleTicks + 1 : 0;
  if (command && waitingFor === 'dialog open') void settle(letter, { done: 'It is open in the terminal.' });
  else if (command && letter.idleTicks > 2)
    void settle(letter, { done: result?.text ?? result?.context?.join('\n') ?? '' });
  else if (letter.idleTicks > TICKS_WITHOUT_TURN) void settle(letter, { dropped: '' });
}

/** The sender may end the turn once it has the receipt, and a hook that came later would open it again. */
async function settle(letter: Pending, receipt: Receipt): Promise<void> {
  if (pending === letter) pending = null;
  await promptHookEnded();
  acknowledge(letter, receipt);
}
