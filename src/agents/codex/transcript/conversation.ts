import type { Billing } from '../../../models/usage';
import type { WatchStart } from '../../driver';
import { newObservedTurn, type ObservedTurn, UNPROMPTED } from '../../observed-turn';
import { createRecorder } from '../../step-recorder';
import { type Calls, denialIn, trackCalls } from './calls';
import { changedChoices, isPlanning } from './choices';
import { commandLineOf, type Item, isLimit, parseRow, quotaOf, type Row, type ThreadSettings, textIn } from './rows';
import { readSteps } from './steps';

export const LOCAL_PROVIDERS = ['ollama', 'lmstudio', 'oss'];

/** Turns the lines of a launch's rollouts into turns. `onThread` names each subagent's thread. */
export function createConversation(start: Pick<WatchStart, 'launchedAt'>, onThread: (id: string) => void) {
  let turn = newObservedTurn(start.launchedAt);
  const turns: [ObservedTurn, ...ObservedTurn[]] = [turn];
  const recorder = createRecorder();
  const stepsOfThread = readSteps(recorder);
  const callsOfThreads = new Map<string, Calls>();
  const runningSubagents = new Set<string>();
  let hasBegun = false;
  let completed = false;
  let isReview = false;
  let billing: Billing = 'api';
  let sandbox = '';
  let launchSettings: ThreadSettings | null = null;
  let settings: ThreadSettings | null = null;
  let activeThread: string | null = null;

  /** A task becomes a turn once it has a prompt. A compaction never gets one. */
  function beginTask(at: number, threadId: string, promptId: string | null): void {
    if (hasBegun) {
      turn.end ??= completed ? 'finished' : 'interrupted';
      turn = newObservedTurn(at);
      turns.push(turn);
    }
    Object.assign(turn, { threadId, billing, promptId, takenAt: at, isUsers: false });
    activeThread = threadId;
    hasBegun = true;
    completed = false;
    isReview = false;
  }

  function readItem(item: Item): void {
    if (item.type === 'UserMessage') {
      if (turn.prompt === null) Object.assign(turn, { prompt: textIn(item.content), isUsers: true });
      else turn.steering.push(textIn(item.content));
      // Not sooner: a resumed thread first records the settings that it had before.
      launchSettings ??= settings;
    } else if (item.type === 'AgentMessage') {
      turn.lastMessage = textIn(item.content);
      turn.statusSoFar = 'finished';
    } else if (item.type === 'CommandExecution' && item.source === 'user_shell' && turn.prompt === null) {
      Object.assign(turn, { prompt: `!${commandLineOf(item)}`, isUsers: true, statusSoFar: 'finished' });
    }
  }

  function readMainRow(row: Row, threadId: string): void {
    // A review has no task of its own. The rows of the reviewer's thread are copied into it.
    if (row.type === 'item_completed' && row.item.type === 'EnteredReviewMode') {
      beginTask(row.at, threadId, row.turnId);
      Object.assign(turn, { prompt: `/review ${row.item.user_facing_hint}`.trim(), isUsers: true });
      isReview = true;
    } else if (isReview && !completed && row.turnId !== turn.promptId) {
      if (row.type === 'item_completed' && row.thread_id) onThread(row.thread_id);
      return;
    }
    // Reading can begin in mid-turn: a prompt's hook runs after the task has started.
    if (row.type === 'task_started' || (!hasBegun && row.turnId && row.type !== 'thread_settings_applied')) {
      beginTask(row.at, threadId, row.turnId);
    }
    if (!completed) turn.lastRowAt = row.at;
    switch (row.type) {
      case 'turn_context':
        sandbox = row.sandbox_policy.type;
        break;
      case 'thread_settings_applied':
        settings = row.thread_settings;
        activeThread = threadId;
        break;
      case 'item_completed':
        readItem(row.item);
        break;
      case 'token_usage_record':
        turn.contextTokens = row.usage?.input_tokens ?? null;
        break;
      case 'custom_tool_call':
      case 'function_call':
        turn.prompt ??= UNPROMPTED;
        turn.statusSoFar = 'interrupted';
        break;
      case 'token_count':
        if (row.rate_limits.plan_type) billing = 'subscription';
        turn.billing = billing;
        turn.quota = quotaOf(row.rate_limits) ?? turn.quota;
        break;
      case 'task_complete':
      case 'turn_aborted':
        endTask(row);
        break;
    }
  }

  function endTask(row: Extract<Row, { type: 'task_complete' | 'turn_aborted' }>): void {
    if (!hasBegun) return;
    if (turn.replies.size > 0) turn.prompt ??= UNPROMPTED;
    if (row.type === 'turn_aborted') turn.end ??= 'interrupted';
    else if (row.error) {
      const { message, codex_error_info: info } = row.error;
      const spent = Object.values(turn.quota ?? {}).flatMap((window) =>
        window && window.usedPercent >= 100 ? window : [],
      );
      const limit = isLimit(info) ? { message, resetsAt: spent.at(-1)?.resetsAt ?? null } : null;
      Object.assign(turn, { end: 'failed', error: message, limit });
    }
    completed = true;
  }

  /** `earlier` are lines from before the place where reading begins, which say how the thread is set up. */
  function readerFor(threadId: string, earlier: unknown[] = []): (line: unknown) => void {
    const calls = callsOfThreads.get(threadId) ?? trackCalls(recorder);
    callsOfThreads.set(threadId, calls);
    const steps = stepsOfThread(threadId, calls);
    let meta: Extract<Row, { type: 'session_meta' }> | undefined;
    for (const row of earlier.map(parseRow)) if (row) steps.noteSettings(row);

    return (line) => {
      const row = parseRow(line);
      if (!row) return;
      steps.noteSettings(row);
      if (row.type === 'session_meta' && !meta) {
        meta = row;
        if (LOCAL_PROVIDERS.includes(row.model_provider ?? '')) billing = 'local';
      }
      if (row.at < start.launchedAt || row.ordinal < (meta?.subagent_history_start_ordinal ?? 0)) return;
      const isMain = typeof meta?.source !== 'object';
      const wasPrompted = turn.prompt !== null;
      if (isMain) readMainRow(row, threadId);
      else if (row.type === 'task_started' && meta?.agent_path) runningSubagents.add(threadId);
      else if (row.type === 'task_complete' || row.type === 'turn_aborted') runningSubagents.delete(threadId);

      const owner = turns.findLast(({ startedAt }) => startedAt <= row.at);
      if (!owner) return;
      if (row.type === 'item_completed' && row.item.type === 'SubAgentActivity') onThread(row.item.agent_thread_id);
      if ('output' in row) owner.denied ??= denialIn(row.output, sandbox);
      const isCopy = isMain && isReview && row.type === 'item_completed' && row.turnId !== owner.promptId;
      const isPrompt = row.type === 'item_completed' && row.item.type === 'UserMessage' && !(isMain && wasPrompted);
      if (!isCopy && !isPrompt)
        steps.take({ turn: owner, at: row.at, parent: meta?.agent_path ? threadId : undefined }, row);
    };
  }

  return {
    turns,
    readerFor,
    /** Call when every rollout has been read: a turn lasts as long as its subagents do. */
    settle(): void {
      if (completed && runningSubagents.size === 0) turn.end ??= 'finished';
    },
    threadId: () => activeThread,
    isReady: () => hasBegun,
    isOccupied: () => hasBegun && !turn.end,
    awaitsApproval: () => [...callsOfThreads.values()].some((calls) => calls.awaitsApproval(settings, sandbox)),
    backgroundTasks: () => [
      ...[...callsOfThreads.values()].flatMap((calls) => calls.inBackground()),
      ...[...runningSubagents].map(() => 'A subagent'),
    ],
    choices: () => (launchSettings && settings ? changedChoices(launchSettings, settings) : {}),
    threadToKeep: () => (isPlanning(settings) ? activeThread : null),
  };
}
