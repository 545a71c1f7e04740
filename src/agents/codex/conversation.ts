import type { Billing } from '../../models/usage';
import type { WatchStart } from '../driver';
import { createTally, newTurn, type TurnRecord } from '../turn-record';
import { changedChoices, isPlanning } from './choices';
import { type Item, parseRow, type Row, replyId, type ThreadSettings, textIn, usageOf } from './rows';
import { denialIn, trackToolCalls } from './tool-calls';

const LOCAL_PROVIDERS = ['ollama', 'lmstudio', 'oss'];
const UNPROMPTED = '(The agent went on by itself.)';

/** Turns the lines of a launch's rollouts into turns. `onThread` names each subagent's thread. */
export function createConversation(start: WatchStart, onThread: (id: string) => void) {
  let turn = newTurn(start.launchedAt);
  const turns: [TurnRecord, ...TurnRecord[]] = [turn];
  const tools = trackToolCalls();
  const runningSubagents = new Set<string>();
  /** When Codex began a task that no turn stands for yet. A `!` command is a task, but no turn. */
  let taskStartedAt: number | null = null;
  let completed = false;
  let billing: Billing = 'api';
  let sandbox = '';
  let launchSettings: ThreadSettings | null = null;
  let settings: ThreadSettings | null = null;
  let activeThread: string | null = null;

  function begin(prompt: string): void {
    if (taskStartedAt === null) return;
    if (turn.prompt !== null) {
      turn.end ??= completed ? 'finished' : 'interrupted';
      turn = newTurn(taskStartedAt);
      turns.push(turn);
    }
    Object.assign(turn, { prompt, threadId: activeThread, billing });
    taskStartedAt = null;
    completed = false;
    // A resumed thread first records the settings that it had before.
    launchSettings ??= settings;
  }

  function readItem(item: Item): void {
    if (item.type === 'UserMessage') begin(textIn(item.content));
    else if (item.type === 'CommandExecution') tools.commandExited(item.process_id);
    else if (item.type === 'AgentMessage') {
      begin(UNPROMPTED);
      turn.lastMessage = textIn(item.content);
    }
  }

  function readMainRow(row: Row, threadId: string): void {
    switch (row.type) {
      case 'task_started':
        taskStartedAt = row.at;
        activeThread = threadId;
        break;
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
        begin(UNPROMPTED);
        turn.contextTokens = row.usage?.input_tokens ?? null;
        break;
      case 'token_count':
        billing = 'subscription';
        turn.billing = billing;
        break;
      case 'task_complete':
      case 'turn_aborted':
        endTask(row);
        break;
    }
  }

  function endTask(row: Extract<Row, { type: 'task_complete' | 'turn_aborted' }>): void {
    // A hook can reject the launched prompt before it is recorded.
    if (turn.prompt === null) begin('');
    if (taskStartedAt === null && !turn.end) {
      if (row.type === 'turn_aborted') turn.end = 'interrupted';
      else if (row.error) Object.assign(turn, { end: 'failed', error: row.error.message });
      completed = true;
    }
    taskStartedAt = null;
    tools.abandonPending();
  }

  function readerFor(threadId: string): (line: unknown) => void {
    const tally = createTally();
    let meta: Extract<Row, { type: 'session_meta' }> | undefined;
    return (line) => {
      const row = parseRow(line);
      if (row?.type === 'session_meta' && !meta) {
        meta = row;
        if (LOCAL_PROVIDERS.includes(row.model_provider ?? '')) billing = 'local';
      }
      if (!row || row.at < start.launchedAt || row.ordinal < (meta?.subagent_history_start_ordinal ?? 0)) return;
      if (!meta?.parent_thread_id) readMainRow(row, threadId);
      else if (row.type === 'task_started') runningSubagents.add(threadId);
      else if (row.type === 'task_complete' || row.type === 'turn_aborted') runningSubagents.delete(threadId);

      const owner = turns.findLast(({ startedAt }) => startedAt <= row.at) ?? turn;
      if (row.type === 'token_usage_record') tally.reply(owner, replyId(threadId, row), usageOf(row));
      else if (row.type === 'custom_tool_call') tools.called(row.call_id, row.input);
      else if (row.type === 'function_call') tools.called(row.call_id, row.arguments);
      else if (row.type === 'item_completed' && row.item.type === 'SubAgentActivity')
        onThread(row.item.agent_thread_id);
      else if ('output' in row) {
        tally.toolOutput(owner, row.output);
        tools.answered(row.call_id, row.output);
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
    awaitsApproval: () => tools.awaitsApproval(settings, sandbox),
    backgroundTasks: () => [...tools.backgroundCommands(), ...[...runningSubagents].map(() => 'A subagent')],
    choices: () => (launchSettings && settings ? changedChoices(launchSettings, settings) : {}),
    threadToKeep: () => (isPlanning(settings) ? activeThread : null),
  };
}
