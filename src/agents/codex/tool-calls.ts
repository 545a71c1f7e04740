import type { AgentOutcome } from '../turn';
import type { ThreadSettings } from './rows';

const STILL_RUNNING = /"session_id":(\d+)|^Process running with session ID (\d+)/gm;
const REFUSED = /^(approval request failed|patch rejected|.{0,40}approval is not supported)/m;
const FAILED = /"exit_code":[1-9]|^Process exited with code [1-9]/m;
const BLOCKED_WRITE = /read-only file system|operation not permitted/i;

/** What can be told from the calls that the model made and from their outputs. */
export function trackToolCalls() {
  const pending = new Map<string, string>();
  const running = new Map<string, string>();
  const exited = new Set<string>();

  return {
    called: (id: string, input: string) => pending.set(id, input),
    answered(id: string, output: string): void {
      const command = /\bcmd"?:\s?"((?:[^"\\]|\\.){1,200})/.exec(pending.get(id) ?? '')?.[1];
      for (const [, inScript, direct] of output.matchAll(STILL_RUNNING)) {
        const session = inScript ?? direct ?? '';
        if (command && !exited.has(session)) running.set(session, `Shell: ${command}`);
      }
      pending.delete(id);
    },
    commandExited(session: string): void {
      exited.add(session);
      running.delete(session);
    },
    abandonPending: () => pending.clear(),
    backgroundCommands: () => [...running.values()],
    /** The rollout does not record the dialog, so this looks for an unanswered call of a kind that opens one. */
    awaitsApproval(settings: ThreadSettings | null, sandbox: string): boolean {
      if (settings?.approval_policy === 'never' || settings?.approvals_reviewer !== 'user') return false;
      const asks = sandbox === 'read-only' ? /require_escalated|\*\*\* Begin Patch/ : /require_escalated/;
      return [...pending.values()].some((input) => asks.test(input));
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
