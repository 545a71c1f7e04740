// An organization can forbid the plugin that a launch brings along, and the agent then does not start. Its policy may
// come from a server, so only the agent can tell. Asking first would slow every launch, so it is asked after one fails.
import type { Environment } from '../workspace/state-folder';
import { DRIVERS } from './drivers';
import type { AgentOutcome, AgentRequest } from './turn';

/** The reason, by the agent's program. */
const bans = new Map<string, string>();

/** Runs the request, and without the plugin if that is forbidden. `onBan` precedes the second try. */
export async function despitePluginBan(
  request: AgentRequest,
  env: Environment,
  run: (request: AgentRequest) => Promise<AgentOutcome>,
  onBan?: (reason: string) => void,
): Promise<AgentOutcome> {
  const { agent, args, hooks } = request;
  const { pluginBan } = DRIVERS[agent.id];
  if (!pluginBan) return run(request);
  let reason = bans.get(agent.executable) ?? null;
  if (!reason) {
    const outcome = await run(request);
    const hasNotStarted = outcome.status === 'failed' && !outcome.taken;
    reason = hasNotStarted ? await pluginBan.ask(agent, { ...env, ...request.env }).catch(() => null) : null;
    if (!reason) return outcome;
    bans.set(agent.executable, reason);
    onBan?.(reason);
  }
  const withHooks = hooks ? pluginBan.argsWithHooks(args, hooks) : args;
  return run({ ...request, args: withHooks, hooks: null, rollsOver: false, channelProblem: reason });
}
