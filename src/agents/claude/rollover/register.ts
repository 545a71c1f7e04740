// The mod that rolls a thread over in place, under the rules at the top of ../mod/register.ts. A mod cannot compact in
// mid-turn, so this one lowers Claude Code's threshold for one request, and answers the compaction that follows.
import { mayRollOver } from '../../rollover-in-place';
import { DROPPED, type Loose, looseCalls, rolledOver } from './cut';
import type { Engine, Events, Message, On } from './engine';

/** Null for one launch. An installed copy acts only in the threads that have a file in this folder. */
declare const MARKS: string | null;

/** They are a quarter of the first request, and ToolSearch still loads them. */
const RARE_TOOLS = ['Workflow', 'ScheduleWakeup', 'ReportFindings', 'ListAgents'];
/** The oldest release on which the tests show that a rollover loses nothing. */
const OLDEST_RELEASE = '2.1.358';
const SKIP = { skip: 'PromptPilot left the conversation as it is.' };

interface Lowered {
  /** The user's own values. */
  window?: string;
  percent?: string;
  loose: Loose;
  isCacheCold: boolean;
}

let lowered: Lowered | null = null;
let requestsSinceRollover = Number.POSITIVE_INFINITY;
/** The files that have been edited since the last rollover. */
const edited = new Set<string>();

export function register(on: On): void {
  on('tool.describe', async (_$, e, next) => {
    const described = await next(e);
    return MARKS === null && RARE_TOOLS.includes(e.tool) ? { ...described, isDeferred: true } : described;
  });
  on('turn.start', async ($, e, next) => {
    if (e.agentId === undefined) await lowerIfDue($).catch(() => restore($));
    return next(e);
  });
  // Not after each call, since a command that starts meanwhile would inherit the variables.
  on('classic.PostToolBatch', async ($, e, next) => {
    const answer = await next(e);
    if (e.agent_id === undefined) await lowerIfDue($).catch(() => restore($));
    return answer;
  });
  on('session.compact', async ($, e, next) => {
    const asked = lowered;
    if (!asked || e.trigger === 'manual' || e.trigger === 'plugin') return next(e);
    if (e.agentId !== undefined || e.trigger !== 'auto') return SKIP;
    // A hook that throws would get the thread a real summary.
    return compacted($, e.messages, asked).catch(() => SKIP);
  });
  on('turn.step', async function* ($, e, next) {
    if (e.agentId === undefined) {
      requestsSinceRollover++;
      // No compaction came if the user has switched them off.
      await restore($);
    }
    const step = next(e);
    yield* step;
    return await step.result;
  });
  on('turn.complete', async ($, e, next) => {
    await restore($);
    return next(e);
  });
  on('tool.call', async ($, e, next) => {
    await readAgainFor($, e).catch(() => {});
    return next(e);
  });
}

async function lowerIfDue($: Engine): Promise<void> {
  const { context, promptCache } = await $.session.usage();
  const isCacheCold = promptCache?.expiresAt !== undefined && !promptCache.isWarm;
  if (lowered || !mayRollOver({ tokens: context.tokens ?? 0, requestsSinceRollover })) return;
  if (MARKS !== null && (await $.fs.read(`${MARKS}/${await $.session.id()}`).catch(() => null)) === null) return;
  const { version } = await $.session.version();
  if (version.localeCompare(OLDEST_RELEASE, 'en', { numeric: true }) < 0) return;
  // The variables would reach a subagent too.
  if ((await $.agent.list()).some(({ taskStatus }) => taskStatus === 'running')) return;
  const messages = await $.session.messages();
  const loose = looseCalls(messages, await $.session.messages({ as: 'api' }));
  if (!rolledOver(messages, loose, isCacheCold)) return;
  const window = await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW');
  lowered = { window, percent: await $.env.get('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'), loose, isCacheCold };
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', '100000');
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', '0.1');
}

async function restore($: Engine): Promise<void> {
  if (!lowered) return;
  await $.env.set('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE', lowered.percent);
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', lowered?.window);
  lowered = null;
}

async function compacted($: Engine, before: Message[], { loose, isCacheCold }: Lowered): Promise<object> {
  requestsSinceRollover = 0;
  edited.clear();
  await restore($);
  const messages = rolledOver(before, loose, isCacheCold);
  return messages ? { messages } : SKIP;
}

/**
 * After a rollover Claude Code has forgotten which files were read, also once resumed, and some models may then not edit
 * them. Not for Write: an edit names the text that it replaces, but Write would replace what the model no longer sees.
 */
async function readAgainFor($: Engine, { tool, agentId, file_path }: Events['tool.call']): Promise<void> {
  if (agentId !== undefined || tool !== 'Edit' || typeof file_path !== 'string' || edited.has(file_path)) return;
  edited.add(file_path);
  const calls = (await $.session.messages()).flatMap(({ toolUses }) => toolUses);
  const wasRead = calls.some(({ input, text, isError }) => input.file_path === file_path && text && !isError);
  if (wasRead && calls.some(({ text }) => text?.startsWith(DROPPED))) await $.tool.call({ tool: 'Read', file_path });
}
