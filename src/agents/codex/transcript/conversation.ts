import type { Billing } from '../../../models/usage';
import type { WatchStart } from '../../driver';
import { createTally, newObservedTurn, type ObservedTurn, UNPROMPTED } from '../../observed-turn';
import { changedChoices, isPlanning } from './choices';
import { type Item, isLimit, parseRow, quotaOf, type Row, replyId, type ThreadSettings, textIn, usageOf } from './rows';
import { denialIn, trackToolCalls } from './tool-calls';

const LOCAL_PROVIDERS = ['ollama', 'lmstudio', 'oss'];

/** Turns the lines of a launch's rollouts into turns. `onThread` names each subagent's thread. */
export function createConversation(start: Pick<WatchStart, 'launchedAt'>, onThread: (id: string) => void) {
  let turn = newObservedTurn(start.launchedAt);
  const turns: [ObservedTurn, ...ObservedTurn[]] = [turn];
  const tools = trackToolCalls();
  const runningSubagents = new Set<string>();
  let hasBegun = false;
  let completed = false;
  let isReview = false;
  let billing: Billing = 'api';
  let sandbox = '';
  let launchSettings: ThreadSettings | null = null;
  let settings: ThreadSettings | null = null;
  let activeThread: string | null = null;

  /** A task becomes a turn once it has a prompt. A `!` command never gets one. */
  function beginTask(at: number, threadId: string, promptId: string | null): void {
    if (hasBegun) {
      turn.end ??= completed ? 'finished' : 'interrupted';
      turn = newObservedTurn(at, turn);
      turns.push(turn);
    }
    Object.assign(turn, { threadId, billing, promptId, takenAt: at, isUsers: false });
    activeThread = threadId;
    hasBegun = true;
    completed = false;
    isReview = false;
  }

  function readItem(item: Item, at: number): void {
    if (item.type === 'UserMessage') {
      if (turn.prompt === null) Object.assign(turn, { prompt: textIn(item.content), isUsers: true });
      else turn.steering.push(textIn(item.content));
      // Not sooner: a resumed thread first records the settings that it had before.
      launchSettings ??= settings;
    } else if (item.type === 'AgentMessage') {
      turn.lastMessage = textIn(item.content);
      turn.statusSoFar = 'finished';
    } else if (item.type === 'CommandExecution') tools.commandExited(item.process_id, item.command.at(-1), at);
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
      case 'compacted':
        turn.compactions++;
        break;
      case 'turn_context':
        sandbox = row.sandbox_policy.type;
        break;
      case 'thread_settings_applied':
        settings = row.thread_settings;
        activeThread = threadId;
        break;
      case 'item_completed':
        readItem(row.item, row.at);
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
    tools.abandonPending(row.at);
  }

  function readerFor(threadId: string): (line: unknown) => void {
    const tally = createTally();
    let meta: Extract<Row, { type: 'session_meta' }> | undefined;
    let model = 'unknown';
    return (line) => {
      const row = parseRow(line);
      if (row?.type === 'turn_context') model = row.model;
      if (row?.type === 'session_meta' && !meta) {
        meta = row;
        if (LOCAL_PROVIDERS.includes(row.model_provider ?? '')) billing = 'local';
      }
      if (!row || row.at < start.launchedAt || row.ordinal < (meta?.subagent_history_start_ordinal ?? 0)) return;
      if (typeof meta?.source !== 'object') readMainRow(row, threadId);
      else if (row.type === 'task_started' && meta.agent_path) runningSubagents.add(threadId);
      else if (row.type === 'task_complete' || row.type === 'turn_aborted') runningSubagents.delete(threadId);

      const owner = turns.findLast(({ startedAt }) => startedAt <= row.at);
      if (!owner) return;
      if (row.type === 'token_usage_record') tally.reply(owner, replyId(threadId, row), usageOf(row, model));
      else if (row.type === 'custom_tool_call') tools.called(owner, row.call_id, row.input, row.at);
      else if (row.type === 'function_call') tools.called(owner, row.call_id, row.arguments, row.at);
      else if (row.type === 'item_completed' && row.item.type === 'SubAgentActivity')
        onThread(row.item.agent_thread_id);
      else if (row.type === 'item_completed' && row.item.type === 'FileChange')
        owner.calls.at(-1)?.files.push(...Object.keys(row.item.changes));
      else if ('output' in row) {
        tally.toolOutput(owner, row.output);
        tools.answered(row.call_id, row.output, row.at);
        owner.denied ??= denialIn(row.output, sandbox);
      }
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
    awaitsApproval: () => tools.awaitsApproval(settings, sandbox),
    backgroundTasks: () => [...tools.backgroundCommands(), ...[...runningSubagents].map(() => 'A subagent')],
    choices: () => (launchSettings && settings ? changedChoices(launchSettings, settings) : {}),
    threadToKeep: () => (isPlanning(settings) ? activeThread : null),
  };
}
