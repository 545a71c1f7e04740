import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { OutputContext, TrappedExit } from '../agents/hooks/dialect';
import { type HookInput, launchFolder, readHookInput, readTrappedExit } from '../agents/hooks/input';
import type { ShellOutput } from '../agents/hooks/output';
import { wasRemoved } from '../agents/hooks/removal';
import { REMOVAL_STAMP } from '../agents/hooks/runtime';
import { bindingOf, noteAsked } from '../session/constraints/enforcement';
import { logFault } from '../telemetry/log/faults';
import { pruneSavedOutputs } from '../telemetry/log/saved-output';
import { messageOf } from '../workspace/errors';
import { isWritable } from '../workspace/paths';
import { readSharedSettings } from '../workspace/shared-settings';
import {
  checkoutState,
  type Environment,
  homeFolder,
  isSwitchedOn,
  projectRoot,
  stateFolder,
} from '../workspace/state-folder';
import { copyAfter } from './copy';
import { reply } from './event';
import { shorten } from './shorten';

const SANDBOXED_STATE = 'promptpilot-sandboxed';

type Context = Omit<OutputContext, 'entry' | 'reply'>;

/** The arguments are the agent and what its entry adds, or those of an exit trap. True if it replaced an output. */
export function runHook(args: string[], cwd: string, env: Environment): boolean {
  const trap = readTrappedExit(args);
  // Read before anything can fail, so that the agent never writes into a closed pipe.
  const text = trap ? '' : readFileSync(0, 'utf8');
  const project = trap?.project ?? launchFolder(args, cwd, env);
  const state = stateFolder(project, env);
  let telemetry = !isSwitchedOn(env.PROMPTPILOT_TELEMETRY_DISABLE);
  try {
    const settings = readSharedSettings(state, env);
    telemetry = settings.telemetry;
    // A trap runs inside the agent's sandbox, if it has one. The original then goes where that allows, and no log is kept.
    const isSandboxed = trap !== null && !isWritable(homeFolder(env));
    const outputs = isSandboxed ? join(env.TMPDIR || '/tmp', SANDBOXED_STATE) : state;
    pruneSavedOutputs(outputs, settings.retentionDays);
    const input = trap ? null : readHookInput(args, text, env);
    if (input && wasRemoved(input, projectRoot(project, env), state, env)) return false;
    const agent = (trap ?? input)?.agent;
    // A command that has run awaits no approval any more.
    const binding = input?.name === 'PostToolUse' && bindingOf(state, input.agent, input.threadId);
    if (binding) noteAsked(state, binding, null);
    if (binding)
      void copyAfter({ ...input, root: projectRoot(project, env), stateFolder: state, settings, env }, binding);
    if (!agent || !settings.compression) return false;
    const context = { project, stateFolder: state, settings, env };
    const output = trap ? fromTrap(trap, cwd, context) : input && fromEvent(input, context);
    return output !== null && shorten(agent, output, outputs, { ...settings, telemetry: telemetry && !isSandboxed });
  } catch (error) {
    if (telemetry) logFault(state, `${args[0]}: ${messageOf(error)}`);
    return false;
  }
}

function fromEvent(input: HookInput, context: Context): ShellOutput | null {
  if (input.name === 'SessionStart' && context.settings.compressFailures) input.trapFailures(context.project);
  if (input.name !== 'PostToolUse' || input.tool?.call?.kind !== 'shell') return null;
  return input.output({ ...context, entry: input.entry, reply });
}

function fromTrap(
  trap: TrappedExit,
  cwd: string,
  { project, stateFolder, settings, env }: Context,
): ShellOutput | null {
  // A trap stays with its session, even through a resume, after the hook has been removed.
  const isRemoved = [stateFolder, checkoutState(stateFolder, projectRoot(project, env)), homeFolder(env)].some(
    (folder) => (statSync(join(folder, REMOVAL_STAMP), { throwIfNoEntry: false })?.mtimeMs ?? 0) > trap.setAt,
  );
  return settings.compressFailures && !isRemoved ? trap.output(cwd, env) : null;
}
