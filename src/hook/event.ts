// What the hooks share: reading the event, answering it, and failing open.
import { claim } from '../agents/hooks/claim';
import { type HookInput, launchFolder, readHookInput } from '../agents/hooks/input';
import { wasRemoved } from '../agents/hooks/removal';
import { logFault } from '../telemetry/log/faults';
import { messageOf } from '../workspace/errors';
import { type SharedSettings, settingsOrCautious } from '../workspace/shared-settings';
import { isSwitchedOn, projectRoot, stateFolder } from '../workspace/state-folder';
import type { HookCall } from './call';

export interface SeenEvent extends HookInput, Omit<HookCall, 'cwd'> {
  root: string;
  stateFolder: string;
  settings: SharedSettings;
}

export interface HookEvent extends SeenEvent {
  /** In the resident process the agent does not wait for this work. */
  afterReply(work: () => unknown): void;
}

export const isResident = ({ launcherPid }: SeenEvent): boolean => launcherPid !== null;

/** Whatever goes wrong, the agent goes on. */
export async function answerEvent(call: HookCall, handle: (event: HookEvent) => Promise<object | null>): Promise<void> {
  const rest: (() => unknown)[] = [];
  const read = readEvent(call);
  if (!read) return;
  const event: HookEvent = { ...read, afterReply: (work) => rest.push(work) };
  try {
    call.reply(await handle(event));
    for (const work of rest) await work();
  } catch (error) {
    noteFault(event, messageOf(error));
  }
}

export function noteFault({ agent, name, settings, stateFolder }: SeenEvent, message: string): void {
  try {
    if (settings.telemetry) logFault(stateFolder, `${agent} ${name}: ${message}`);
  } catch {
    // The doctor checks the state folder itself.
  }
}

/** A full or read-only disk must not switch the constraints off. */
export function unlessUnwritable<Result>(event: HookEvent, write: () => Result, otherwise: Result): Result {
  try {
    return write();
  } catch (error) {
    noteFault(event, messageOf(error));
    return otherwise;
  }
}

/** False if another of our entries has this event. */
export function claimEvent({ identity, entry, stateFolder }: SeenEvent): boolean {
  return claim(stateFolder, identity, entry);
}

function readEvent(call: HookCall): SeenEvent | null {
  const { env } = call;
  const input = readHookInput(call);
  if (input && isSwitchedOn(env.PROMPTPILOT_PROBE)) {
    call.reply({ probe: input.name });
    return null;
  }
  if (!input?.threadId || input.isForeign) return null;
  const root = projectRoot(launchFolder(call), env);
  const state = stateFolder(root, env);
  if (wasRemoved(input, root, state, env)) return null;
  // The doctor reports settings that cannot be read.
  return { ...call, ...input, root, stateFolder: state, settings: settingsOrCautious(state, env, () => {}) };
}
