import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeOutput } from '../agents/claude/hooks/reply';
import { failedOutput, readTrapCall, setTrap, TRAP_MODE, type TrapCall } from '../agents/claude/hooks/trap';
import { claimOutput } from '../agents/codex/hooks/claim';
import { codexOutput } from '../agents/codex/hooks/reply';
import type { JsonObject, ShellOutput } from '../agents/hooks/output';
import { REMOVAL_STAMP } from '../agents/hooks/runtime';
import { bindingOf, noteAsked } from '../session/constraints/enforcement';
import { logFault } from '../telemetry/log/faults';
import { pruneSavedOutputs } from '../telemetry/log/saved-output';
import { messageOf } from '../workspace/errors';
import { readSharedSettings, type SharedSettings } from '../workspace/shared-settings';
import { type Environment, homeFolder, isSwitchedOn, stateFolder } from '../workspace/state-folder';
import { shorten } from './shorten';

const SHELL_TOOLS: unknown[] = ['Bash', 'PowerShell'];

interface Context {
  /** The folder that the agent was started in, wherever it has gone since. */
  project: string;
  state: string;
  settings: SharedSettings;
  env: Environment;
}

/** The arguments are `claude`, `codex <scope>`, or those of Claude Code's exit trap. True if it replaced an output. */
export function runHook([mode = '', ...args]: string[], cwd: string, env: Environment): boolean {
  const trap = mode === TRAP_MODE ? readTrapCall(args) : null;
  // Read before anything can fail, so that the agent never writes into a closed pipe.
  const input = trap ? '' : readFileSync(0, 'utf8');
  // Codex starts hooks in its launch folder. Claude Code's follow the agent's `cd`.
  const project = trap?.project ?? ((mode === 'claude' && env.CLAUDE_PROJECT_DIR) || cwd);
  const state = stateFolder(project, env);
  let telemetry = !isSwitchedOn(env.PROMPTPILOT_TELEMETRY_DISABLE);
  try {
    const settings = readSharedSettings(state, env);
    telemetry = settings.telemetry;
    pruneSavedOutputs(state, settings.retentionDays);
    const payload = trap ? {} : parsePayload(input);
    // A command that has run awaits no approval any more.
    const binding = payload.hook_event_name === 'PostToolUse' && bindingOf(state, mode, String(payload.session_id));
    if (binding) noteAsked(state, binding, null);
    if (!settings.compression) return false;
    const context = { project, state, settings, env };
    const output = trap ? fromTrap(trap, cwd, context) : fromEvent(mode, args, payload, context);
    return output !== null && shorten(output, state, settings);
  } catch (error) {
    if (telemetry) logFault(state, `${mode}: ${messageOf(error)}`);
    return false;
  }
}

function fromEvent(agent: string, [scope = '']: string[], payload: JsonObject, context: Context): ShellOutput | null {
  const { project, state, settings, env } = context;
  if (agent === 'claude' && payload.hook_event_name === 'SessionStart' && settings.compressFailures) {
    setTrap(payload, project, env);
  }
  if (payload.hook_event_name !== 'PostToolUse' || !SHELL_TOOLS.includes(payload.tool_name)) return null;
  if (agent === 'claude') return claudeOutput(payload, reply);
  return agent === 'codex' && claimOutput(state, payload, scope, env) ? codexOutput(payload, settings, reply) : null;
}

function fromTrap(trap: TrapCall, cwd: string, { state, settings, env }: Context): ShellOutput | null {
  // A trap stays with its session, even through a resume, after the hook has been removed.
  const isRemoved = [state, homeFolder(env)].some(
    (folder) => (statSync(join(folder, REMOVAL_STAMP), { throwIfNoEntry: false })?.mtimeMs ?? 0) > trap.setAt,
  );
  return settings.compressFailures && !isRemoved ? failedOutput(trap, cwd, env) : null;
}

function parsePayload(input: string): JsonObject {
  try {
    return { ...JSON.parse(input) };
  } catch {
    // The parser's own message would quote the input.
    throw new Error('The agent sent something that is not JSON.');
  }
}

function reply(answer: object): void {
  writeFileSync(1, JSON.stringify(answer));
}
