// The user has sent a prompt in the agent. It is never blocked, changed or held for a model.
import { textAt } from '../../agents/hooks/output';
import { readSession, updateSession } from '../../session/store';
import { rolloverOf, threadIn, withThread } from '../../session/threads';
import type { Checkout } from '../../turn/checkout';
import { sightPrompt } from '../../turn/sighting';
import type { BegunTurn } from '../../turn/turn';
import { ownerOf } from '../../workspace/owner';
import { type HookEvent, optionalText } from '../event';
import { telling, threadOf } from './answers';
import { startCatchUp } from './catch-up';

/** Claude Code sends these as prompts too, and nothing else in the event tells them from the user's. */
const NOT_TYPED =
  /^\s*<\\?(?:task-notification|cross-session-message|agent-message|teammate-message|system-reminder|system-note|wake|relay|channel|hook_prompt)[\s>]/;
/** What the agents' editor extensions put before the typed words. */
const EDITOR_CONTEXT =
  /^(?:\s*<(ide_\w+)>[\s\S]*?<\/\1>\s*)+|^\s*# (?:Context from my IDE|Files mentioned by)[\s\S]*?\n## My request for Codex:\s*/;

export async function onPrompt(event: HookEvent, checkout: Checkout): Promise<object | null> {
  if (optionalText(event, 'agent_id')) return null;
  const { agent, payload, env } = event;
  const prompt = textAt(payload, 'prompt');
  const startedAt = Math.floor(performance.timeOrigin);
  const { turn, context } = await sightPrompt(checkout, {
    ...threadOf(event, checkout),
    by: 'hook',
    promptId: promptIdOf(event),
    prompt: prompt.replace(EDITOR_CONTEXT, ''),
    isUsers: !NOT_TYPED.test(prompt) && !isStartedByAgent(event),
    cwd: textAt(payload, 'cwd'),
    startedAt,
    transcript: optionalText(event, 'transcript_path'),
    agentProcess: agent === 'claude' && env.CLAUDE_PID ? ownerOf(Number(env.CLAUDE_PID)) : null,
  });
  if (turn?.run.startedAt !== startedAt) return telling(event, context);
  if (turn.run.snapshot === null) startCatchUp(checkout);
  return telling(event, context, await rolloverLine(checkout, turn));
}

export function promptIdOf(event: HookEvent): string | null {
  return optionalText(event, event.agent === 'claude' ? 'prompt_id' : 'turn_id');
}

/** Each agent marks the environment of the commands that it runs. Claude Code marks its own hooks in the same way. */
function isStartedByAgent({ agent, threadId, env }: HookEvent): boolean {
  if (env.CODEX_THREAD_ID && env.CODEX_THREAD_ID !== threadId) return true;
  return agent === 'codex' && Boolean(env.CLAUDE_CODE_CHILD_SESSION);
}

/** Said once in a thread that the user started, since we cannot roll that one over. */
async function rolloverLine(
  { store, settings }: Checkout,
  { sessionId, agent, source, run }: BegunTurn,
): Promise<string | null> {
  const thread = threadIn(readSession(store, sessionId), run.threadId);
  if (source !== 'hook' || !thread?.contextTokens || thread.wasAdvised) return null;
  if (rolloverOf(thread, 'native', settings).action === 'keep') return null;
  await updateSession(store, sessionId, (session) => withThread(session, agent, thread.id, { wasAdvised: true }));
  const size = thread.contextTokens.toLocaleString('en');
  return `PromptPilot: each request here now carries ${size} tokens. To go on in a small thread, run Restart Session (or prpt restart) and then /clear.`;
}
