import { parseJson } from '../../files';
import type { ObservedTurn, ToolCall } from '../../observed-turn';
import type { AgentOutcome } from '../../turn';
import type { ThreadSettings } from './rows';

const COMMAND = /\bcmd"?:\s?("(?:[^"\\]|\\.){1,2000}")/;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\]{1,500})/;
const STILL_RUNNING = /"wall_time_seconds":[\d.e-]{1,30},"session_id":(\d+)|^Process running with session ID (\d+)/gm;
const REFUSED = /^(approval request failed|patch rejected|.{0,40}approval is not supported)/m;
const FAILED = /"exit_code":[1-9]|^Process exited with code [1-9]/m;
const FORCED_REMOVAL = /(^|[;&|(\s])rm +-[a-zA-Z]*f/;
const BLOCKED_WRITE = /read-only file system|operation not permitted/i;

/** What can be told from the calls that the model made and from their outputs. */
export function trackToolCalls() {
  /** `command` is null once it has exited, or if the call runs none that we can read. */
  const pending = new Map<string, { input: string; command: string | null; call: ToolCall }>();
  const exitedSessions = new Set<string | null>();
  let running: { session: string | null; command: string | null; call: ToolCall }[] = [];

  return {
    called(turn: ObservedTurn, id: string, input: string, at: number): void {
      const found = parseJson(COMMAND.exec(input)?.[1] ?? null);
      const command = typeof found === 'string' ? found : null;
      const patched = PATCHED_FILE.exec(input)?.[1];
      const what = command ? `Shell: ${command}` : patched ? `Edit: ${patched}` : 'A tool';
      const call = { what, files: [], from: at, to: null, isBackground: false };
      pending.set(id, { input, command, call });
      turn.calls.push(call);
    },
    answered(id: string, output: string, at: number): void {
      const answered = pending.get(id);
      if (!answered) return;
      const { command, call } = answered;
      pending.delete(id);
      for (const [, inScript, direct] of output.matchAll(STILL_RUNNING)) {
        const session = inScript ?? direct ?? null;
        const isKnown = exitedSessions.has(session) || running.some((other) => other.session === session);
        if (!isKnown) running.push({ session, command, call });
      }
      // Esc ends the call but not its command.
      if (command && output.includes('aborted by user')) running.push({ session: null, command, call });
      if (running.some((task) => task.call === call)) call.isBackground = true;
      else call.to = at;
    },
    commandExited(session: string | null, command: string | undefined, at: number): void {
      exitedSessions.add(session);
      const before = running;
      running = running.filter((task) => (task.session ? task.session !== session : task.command !== command));
      for (const { call } of before) if (!running.some((task) => task.call === call)) call.to = at;
      for (const call of pending.values()) if (call.command === command) call.command = null;
    },
    abandonPending(at: number): void {
      for (const { call } of pending.values()) call.to = at;
      pending.clear();
    },
    backgroundCommands: () => running.map(({ command }) => (command ? `Shell: ${command}` : 'A shell command')),
    /** The rollout does not record the dialog, so this looks for an unanswered call of a kind that opens one. */
    awaitsApproval(settings: ThreadSettings | null, sandbox: string): boolean {
      if (settings?.approval_policy === 'never' || settings?.approvals_reviewer !== 'user') return false;
      const asks = sandbox === 'read-only' ? /require_escalated|\*\*\* Begin Patch/ : /require_escalated/;
      return [...pending.values()].some(({ input, command }) => asks.test(input) || FORCED_REMOVAL.test(command ?? ''));
    },
  };
}

/** What a tool's output shows that the sandbox or a refused approval prevented. */
export function denialIn(output: string, sandbox: string): AgentOutcome['denied'] {
  const refused = REFUSED.test(output);
  if (sandbox === 'read-only' && (refused || (FAILED.test(output) && BLOCKED_WRITE.test(output)))) {
    return { what: 'writing files in its read-only sandbox', allowWith: ['--sandbox=workspace-write'] };
  }
  return refused ? { what: 'an action outside its sandbox', allowWith: ['--approve-for-me'] } : null;
}
