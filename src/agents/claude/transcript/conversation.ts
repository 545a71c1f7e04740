import { stripVTControlCharacters } from 'node:util';
import type { Billing } from '../../../models/usage';
import type { WatchStart } from '../../driver';
import type { TurnStatus } from '../../turn';
import { createTally, newTurn, type TurnRecord, UNPROMPTED } from '../../turn-record';
import { trackChoices } from './choices';
import { describeCall, textIn } from './content';
import { type AssistantRow, isFromModel, Row, replyId, type SystemRow, tagged, type UserRow, usageOf } from './rows';

const BILLING: Record<string, Billing> = { key: 'api', login: 'subscription' };

/** Turns transcript rows into turns. */
export function createConversation(start: WatchStart) {
  const launched = newTurn(start.launchedAt);
  const turns: [TurnRecord, ...TurnRecord[]] = [launched];
  const choices = trackChoices();
  const tally = createTally();
  const calls = new Map<string, string>();
  /** Descriptions by the id of the call that started the task. */
  const backgroundTasks = new Map<string, string>();
  let turn = launched;
  let threadId = start.thread?.id ?? null;
  let billing: Billing = 'unknown';
  let shellInput: string | null = null;
  /** How the turn stands, were nothing more to come. */
  let standing: TurnStatus = 'finished';

  function begin(prompt: string, at: number): void {
    const isLaunched = turn.prompt === null && !turn.end && (!start.slashCommand || prompt.startsWith('/'));
    if (!isLaunched) {
      settle();
      turn = newTurn(at);
      turns.push(turn);
    }
    Object.assign(turn, { prompt, threadId, billing, lastMessage: null });
    standing = 'interrupted';
  }

  function settle(): void {
    turn.end ??= standing;
    turn.threadId ??= threadId;
  }

  function readUser(row: UserRow): void {
    const text = textIn(row.message.content);
    for (const { type, content, tool_use_id: call = '' } of row.message.content) {
      if (type !== 'tool_result') continue;
      tally.toolOutput(turn, content);
      const { backgroundTaskId, isAsync } = row.toolUseResult;
      if (backgroundTaskId || isAsync) backgroundTasks.set(call, calls.get(call) ?? 'A background task');
      calls.delete(call);
    }
    if (text.startsWith('<task-notification>')) {
      if (turn.end) begin(UNPROMPTED, row.timestamp);
    } else if (row.turnOrigin || row.permissionMode) {
      begin(text.startsWith('<bash-stdout>') ? `!${shellInput}` : asTyped(text), row.timestamp);
    } else if (text.startsWith('[Request interrupted by user')) {
      if (turn.prompt !== null) turn.end ??= 'interrupted';
    } else {
      shellInput = tagged(text, 'bash-input') ?? shellInput;
      noteLocalReply(tagged(text, 'local-command-stdout'));
    }
  }

  function readAssistant(row: AssistantRow): void {
    const { content, stop_reason: stopReason } = row.message;
    if (row.isApiErrorMessage) {
      turn.error = textIn(content);
      standing = 'failed';
    }
    if (!isFromModel(row)) return;
    if (turn.end === 'finished' && !turn.replies.has(replyId(row))) begin(UNPROMPTED, row.timestamp);
    const usage = usageOf(row);
    tally.reply(turn, replyId(row), usage);
    turn.contextTokens = usage?.inputTokens ?? null;
    turn.lastMessage = textIn(content) || turn.lastMessage;
    for (const block of content) if (block.type === 'tool_use' && block.id) calls.set(block.id, describeCall(block));
    standing = stopReason === 'tool_use' || stopReason === null ? 'interrupted' : 'finished';
  }

  function readSystem(row: SystemRow): void {
    if (row.subtype === 'turn_duration' && turn.prompt !== null) {
      if (standing !== 'failed') standing = 'finished';
      // Subagents run in the background by default. Their results continue this turn.
      if (row.pendingBackgroundAgentCount === 0) settle();
    } else if (row.preventContinuation && turn.prompt === null) {
      turn.error = row.content;
      standing = 'failed';
    } else if (row.subtype === 'informational' || row.subtype === 'local_command') {
      noteLocalReply(tagged(row.content, 'local-command-stdout') ?? row.content);
    }
  }

  /** A slash command that makes no request is answered by Claude Code itself. */
  function noteLocalReply(text: string | null): void {
    if (text && start.slashCommand && turn.prompt === null) turn.lastMessage ??= stripVTControlCharacters(text);
  }

  /** `fromStart` says that the rows may begin with those of earlier launches, some of which bear no time. */
  function threadReader(thread: string, fromStart: boolean): (line: unknown) => void {
    let isEarlier = fromStart;
    return (line) => {
      const row = Row.safeParse(line).data;
      if (row && 'timestamp' in row) isEarlier = row.timestamp < start.launchedAt;
      if (row?.type === 'api-request-route') billing = BILLING[row.credential] ?? 'unknown';
      if (!row || isEarlier) return;
      if (row.type === 'user') {
        threadId = thread;
        readUser(row);
      } else if (row.type === 'assistant') readAssistant(row);
      else if (row.type === 'system') readSystem(row);
      else if (row.type === 'queue-operation') backgroundTasks.delete(tagged(row.content, 'tool-use-id') ?? '');
      if (!turn.end) turn.billing = billing;
      choices.take(row, turn === launched && !launched.end);
    };
  }

  /** A subagent has a transcript of its own, whose replies count for the turn during which they came. */
  function subagentReader(): (line: unknown) => void {
    const subagentTally = createTally();
    return (line) => {
      const row = Row.safeParse(line).data;
      if (row?.type !== 'user' && row?.type !== 'assistant') return;
      const owner = turns.findLast(({ startedAt }) => startedAt <= row.timestamp);
      if (!owner) return;
      if (row.type === 'assistant' && isFromModel(row)) subagentTally.reply(owner, replyId(row), usageOf(row));
      for (const block of row.message.content) if (block.tool_use_id) subagentTally.toolOutput(owner, block.content);
    };
  }

  return { turns, backgroundTasks, choices: choices.current, threadReader, subagentReader, settle };
}

function asTyped(text: string): string {
  const command = text.startsWith('<command-') && tagged(text, 'command-name');
  return command ? `${command} ${tagged(text, 'command-args') ?? ''}`.trim() : text;
}
