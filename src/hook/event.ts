// What the hooks share: reading the event, answering it, and failing open.
import { readFileSync, writeFileSync } from 'node:fs';
import { claim } from '../agents/hooks/claim';
import { type HookInput, launchFolder, readHookInput } from '../agents/hooks/input';
import { wasRemoved } from '../agents/hooks/removal';
import { logFault } from '../telemetry/log/faults';
import { messageOf } from '../workspace/errors';
import { type SharedSettings, settingsOrCautious } from '../workspace/shared-settings';
import { type Environment, isSwitchedOn, projectRoot, stateFolder } from '../workspace/state-folder';

export interface HookEvent extends HookInput {
  root: string;
  stateFolder: string;
  settings: SharedSettings;
  env: Environment;
}

/** The arguments are the role, the agent and what its entry adds. Whatever goes wrong, the agent goes on. */
export async function answerEvent(handle: (event: HookEvent) => Promise<object | null> | object | null): Promise<void> {
  let event: HookEvent | null = null;
  try {
    event = readEvent(process.argv.slice(3), process.env);
    const answer = event && (await handle(event));
    if (answer) reply(answer);
  } catch (error) {
    if (event) noteFault(event, messageOf(error));
  }
}

export function noteFault({ agent, name, settings, stateFolder }: HookEvent, message: string): void {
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
export function claimEvent({ identity, entry, stateFolder }: HookEvent): boolean {
  return claim(stateFolder, identity, entry);
}

export function reply(answer: object): void {
  writeFileSync(1, JSON.stringify(answer));
}

function readEvent(args: string[], env: Environment): HookEvent | null {
  const input = readHookInput(args, readFileSync(0, 'utf8'), env);
  if (input && isSwitchedOn(env.PROMPTPILOT_PROBE)) {
    reply({ probe: input.name });
    return null;
  }
  if (!input?.threadId || input.isForeign) return null;
  const root = projectRoot(launchFolder(args, process.cwd(), env), env);
  const state = stateFolder(root, env);
  if (wasRemoved(input, root, state, env)) return null;
  // The doctor reports settings that cannot be read.
  return { ...input, root, stateFolder: state, settings: settingsOrCautious(state, env, () => {}), env };
}
