// What the mod reports in state.json, and the alarm that has it written.
import type { Receipt } from '../channel/letters';
import type { Engine, RateLimit, ToolInput } from './engine';
import { launch } from './launch';

export interface Call {
  name: string;
  input: ToolInput;
}

interface State {
  publicKey: string;
  status: string;
  mode: string | null;
  receipts: Record<string, Receipt>;
  text: string;
  calls: Record<string, Call>;
  asking: Call | null;
  retries: number;
  limit: RateLimit | null;
}

const KEPT_RECEIPTS = 20;

export const NO_TURN = { text: '', calls: {}, asking: null, retries: 0, limit: null };
export const state: State = { publicKey: launch.publicKey, status: 'idle', mode: null, receipts: {}, ...NO_TURN };
export const alarm = { isDue: true, isUrgent: false, wake: (): void => {} };
let isChanged = true;

export function nudge(): void {
  alarm.isDue = true;
  alarm.wake();
}

/** For a letter or a receipt, which somebody waits for. Other changes are gathered for a tick. */
export function hurry(): void {
  alarm.isUrgent = true;
  nudge();
}

export function change(facts: Partial<State>): void {
  Object.assign(state, facts);
  isChanged = true;
  nudge();
}

export function acknowledge({ id }: { id: string }, receipt: Receipt): void {
  const latest = Object.entries(state.receipts).slice(-KEPT_RECEIPTS);
  change({ receipts: { ...Object.fromEntries(latest), [id]: receipt } });
  hurry();
}

export async function publishState($: Engine): Promise<void> {
  if (!isChanged) return;
  isChanged = false;
  await publish($, 'state.json', state);
}

export async function publish($: Engine, name: string, value: unknown): Promise<void> {
  await $.fs.write(`${launch.mailbox}/draft-${name}`, JSON.stringify(value));
  await $.fs.rename(`${launch.mailbox}/draft-${name}`, `${launch.mailbox}/${name}`);
}
