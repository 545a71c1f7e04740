// What the hooks for tool calls and for turns share: reading the event, answering it, and failing open.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { claim } from '../agents/hooks/claim';
import { type JsonObject, textAt } from '../agents/hooks/output';
import type { AgentId } from '../agents/turn';
import { logFault } from '../telemetry/log/faults';
import { messageOf } from '../workspace/errors';
import { type SharedSettings, settingsOrCautious } from '../workspace/shared-settings';
import { type Environment, isSwitchedOn, projectRoot, stateFolder } from '../workspace/state-folder';

export interface HookEvent {
  name: string;
  agent: AgentId;
  /** For a subagent's event this is still the parent's thread. */
  threadId: string;
  payload: JsonObject;
  /** Which of our entries the agent started. */
  entry: string;
  root: string;
  stateFolder: string;
  settings: SharedSettings;
  env: Environment;
}

/** The arguments are the role, the agent and, for Codex, the scope. Whatever goes wrong, the agent goes on. */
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

/** False if another of our entries has this event. */
export function claimEvent({ name, threadId, payload, entry, stateFolder, env }: HookEvent): boolean {
  const { prompt_id, turn_id, tool_use_id, agent_id, source } = payload;
  const identity = [name, threadId, prompt_id, turn_id, tool_use_id, agent_id, source, env.CLAUDE_PID];
  return claim(stateFolder, identity.join(' '), entry);
}

export function optionalText({ payload }: HookEvent, key: string): string | null {
  const value = payload[key];
  return typeof value === 'string' && value !== '' ? value : null;
}

function readEvent([agent, scope]: string[], env: Environment): HookEvent | null {
  const payload: JsonObject = { ...JSON.parse(readFileSync(0, 'utf8')) };
  const name = textAt(payload, 'hook_event_name');
  if (isSwitchedOn(env.PROMPTPILOT_PROBE)) {
    reply({ probe: name });
    return null;
  }
  if (agent !== 'codex' && !(agent === 'claude' && isFromClaudeCode(payload, env))) return null;
  // The event's `cwd` is that of the command. Codex starts hooks in its launch folder.
  const root = projectRoot((agent === 'claude' && env.CLAUDE_PROJECT_DIR) || process.cwd(), env);
  const state = stateFolder(root, env);
  const entry = scope ?? (env.CLAUDE_PLUGIN_ROOT ? 'launch' : 'settings');
  // The doctor reports settings that cannot be read.
  const settings = settingsOrCautious(state, env, () => {});
  return {
    name,
    agent,
    threadId: textAt(payload, 'session_id'),
    payload,
    entry,
    root,
    stateFolder: state,
    settings,
    env,
  };
}

/** Other hosts, such as Cursor, run the hooks in Claude Code's settings too. */
function isFromClaudeCode({ session_id: id, transcript_path: path }: JsonObject, env: Environment): boolean {
  if (id === env.CLAUDE_CODE_SESSION_ID) return true;
  return (
    typeof path === 'string' && basename(path) === `${id}.jsonl` && basename(dirname(dirname(path))) === 'projects'
  );
}

function reply(answer: object): void {
  writeFileSync(1, JSON.stringify(answer));
}
