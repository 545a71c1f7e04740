// The one reader of what an agent gives a hook. Nothing past it knows which agent that was.
import type { Environment } from '../../workspace/state-folder';
import { AGENT_IDS, type AgentId, agentCalled, PROFILES, profileOf } from '../profiles';
import type { OutputContext, OwnFields, Prompt, ToolCall, TrappedExit } from './dialect';
import { isObject, type JsonObject, optionalText, type ShellOutput } from './output';

export interface HookInput extends OwnFields {
  name: string;
  agent: AgentId;
  /** For a subagent's event this is still the parent's thread. */
  threadId: string;
  subagentId: string | null;
  /** Where the agent is now. */
  cwd: string;
  transcript: string | null;
  /** Set on the events of a tool call. */
  tool: { name: string; id: string | null; call: ToolCall | null; asks?: string | null } | null;
  /** Set on UserPromptSubmit. */
  prompt: Prompt | null;
  /** Why a thread starts, on SessionStart. */
  cause: 'fresh' | 'resume' | 'compaction';
  lastMessage: string | null;
  error: string | null;
  /** The same for each of our entries that is given this event. */
  identity: string;
  transcriptLags: boolean;
  hasInherited(items: string[]): boolean;
  /** On PostToolUse of a shell command. */
  output(context: OutputContext): ShellOutput | null;
  /** On SessionStart, so that the output of failing commands reaches us too. */
  trapFailures(project: string): void;
}

export interface SentEvent {
  /** The agent's id, and what our entry puts after it. */
  args: string[];
  text: string;
  cwd: string;
  env: Environment;
}

/** Null for an agent that we do not know. */
export function readHookInput({ args: [id, ...args], text, cwd, env }: SentEvent): HookInput | null {
  const payload = parsePayload(text);
  const agent = agentCalled(id);
  if (!agent) return null;
  const dialect = PROFILES[agent].hooks;
  const at = (key: string) => optionalText(payload, key);
  const own = dialect.fieldsOf(payload, args, env);
  const name = at('hook_event_name') ?? '';
  const threadId = at('session_id') ?? '';
  const [tool, source] = [at('tool_name'), at('source')];
  const asks = isObject(payload.tool_input) ? dialect.askedBy?.(payload.tool_input) : null;
  const call = tool && isObject(payload.tool_input) ? dialect.callOf(tool, payload.tool_input) : null;
  return {
    ...own,
    name,
    agent,
    threadId,
    subagentId: at('agent_id'),
    cwd: at('cwd') ?? cwd,
    transcript: at('transcript_path'),
    tool: tool ? { name: tool, id: at('tool_use_id'), call, ...(asks && { asks }) } : null,
    prompt: typeof payload.prompt === 'string' ? promptIn(payload.prompt, agent, threadId, env) : null,
    cause: source === 'compact' ? 'compaction' : source === 'startup' || source === 'clear' ? 'fresh' : 'resume',
    lastMessage: at('last_assistant_message'),
    error: at('error'),
    identity: [name, threadId, own.promptId, at('tool_use_id'), at('agent_id'), source, own.agentPid].join(' '),
    transcriptLags: dialect.transcriptLags,
    hasInherited: (items) => dialect.hasInherited(payload, items),
    output: (context) => dialect.outputOf(payload, context),
    trapFailures: (project) => dialect.exitTrap?.set(payload, project, env),
  };
}

export function launchFolder({ args: [id], cwd, env }: SentEvent): string {
  const variable = profileOf(id)?.hooks.launchFolderVariable;
  return (variable && env[variable]) || cwd;
}

/** Null unless an agent's exit trap started the hook. */
export function readTrappedExit(argv: string[]): (TrappedExit & { agent: AgentId }) | null {
  for (const agent of AGENT_IDS) {
    const exit = PROFILES[agent].hooks.exitTrap?.read(argv);
    if (exit) return { ...exit, agent };
  }
  return null;
}

function promptIn(sent: string, agent: AgentId, threadId: string, env: Environment): Prompt {
  const { text, isUsers } = PROFILES[agent].hooks.promptOf(sent);
  const isNested = AGENT_IDS.some((each) => PROFILES[each].hooks.hasStarted({ threadId, isOwn: each === agent }, env));
  return { text, isUsers: isUsers && !isNested };
}

function parsePayload(text: string): JsonObject {
  try {
    return { ...JSON.parse(text) };
  } catch {
    // The parser's own message would quote the input.
    throw new Error('The agent sent something that is not JSON.');
  }
}
