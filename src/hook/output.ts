// The hook after a shell command. Whatever goes wrong, the output stands.
import { statSync } from 'node:fs';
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
import { checkoutState, homeFolder, isSwitchedOn, projectRoot, stateFolder } from '../workspace/state-folder';
import type { HookCall } from './call';
import { copyAfter } from './copy';
import { shorten } from './shorten';

const SANDBOXED_STATE = 'promptpilot-sandboxed';

/** A larger one is not read in the resident process. */
const MAX_RESIDENT_BYTES = 2 ** 19;

type Context = Omit<OutputContext, 'entry'>;

export async function answerOutput(call: HookCall): Promise<void> {
  const { args, env, reply } = call;
  const trap = readTrappedExit(args);
  const project = trap?.project ?? launchFolder(call);
  const state = stateFolder(project, env);
  let telemetry = !isSwitchedOn(env.PROMPTPILOT_TELEMETRY_DISABLE);
  try {
    const settings = readSharedSettings(state, env);
    telemetry = settings.telemetry;
    const input = trap ? null : readHookInput(call);
    const root = projectRoot(project, env);
    if (input && wasRemoved(input, root, state, env)) return;
    // A trap runs inside the agent's sandbox, if it has one. The original then goes where that allows, and no log is kept.
    const isSandboxed = trap !== null && !isWritable(homeFolder(env));
    const outputs = isSandboxed ? join(env.TMPDIR || '/tmp', SANDBOXED_STATE) : state;
    // A command that has run awaits no approval any more.
    const binding = input?.name === 'PostToolUse' && bindingOf(state, input.agent, input.threadId);
    if (binding) noteAsked(state, binding, null);

    const context = { project, stateFolder: state, settings, env, reply };
    const agent = (trap ?? input)?.agent;
    let isHandedBack = false;
    try {
      const output =
        settings.compression && (trap ? fromTrap(trap, call, context) : input && fromEvent(input, context));
      isHandedBack = Boolean(output && output.rawBytes > MAX_RESIDENT_BYTES && call.handBack());
      if (agent && output && !isHandedBack)
        shorten(agent, output, outputs, { ...settings, telemetry: telemetry && !isSandboxed });
    } finally {
      reply(null);
      if (binding && !isHandedBack) await copyAfter({ ...call, ...input, root, stateFolder: state, settings }, binding);
    }
    pruneSavedOutputs(outputs, settings.retentionDays);
  } catch (error) {
    if (telemetry) logFault(state, `${args[0]}: ${messageOf(error)}`);
  }
}

function fromEvent(input: HookInput, context: Context): ShellOutput | null {
  if (input.name === 'SessionStart' && context.settings.compressFailures) input.trapFailures(context.project);
  if (input.name !== 'PostToolUse' || input.tool?.call?.kind !== 'shell') return null;
  return input.output({ ...context, entry: input.entry });
}

function fromTrap(
  trap: TrappedExit,
  { cwd, launcherPid }: HookCall,
  { project, stateFolder, settings, env }: Context,
): ShellOutput | null {
  // A trap stays with its session, even through a resume, after the hook has been removed.
  const isRemoved = [stateFolder, checkoutState(stateFolder, projectRoot(project, env)), homeFolder(env)].some(
    (folder) => (statSync(join(folder, REMOVAL_STAMP), { throwIfNoEntry: false })?.mtimeMs ?? 0) > trap.setAt,
  );
  return settings.compressFailures && !isRemoved ? trap.output(cwd, env, launcherPid) : null;
}
