import { stripVTControlCharacters } from 'node:util';
import type { Billing } from '../../../models/usage';
import { HOUR_MS, MINUTE_MS } from '../../../text/time';
import type { WatchStart } from '../../driver';
import { createTally, newObservedTurn, type ObservedTurn, UNPROMPTED } from '../../observed-turn';
import { MESSAGE_COMMAND } from '../channel/mod';
import { trackCalls } from './calls';
import { trackChoices } from './choices';
import { textIn } from './content';
import {
  type AssistantRow,
  isFromModel,
  isFromUser,
  Row,
  replyId,
  type SystemRow,
  tagged,
  type UserRow,
  usageOf,
} from './rows';

const BILLING: Record<string, Billing> = { key: 'api', login: 'subscription' };

/** Turns transcript rows into turns. */
export function createConversation(
  start: Pick<WatchStart, 'launchedAt' | 'thread' | 'slashCommand' | 'messageDigest'>,
) {
  const launched = newObservedTurn(start.launchedAt);
  const turns: [ObservedTurn, ...ObservedTurn[]] = [launched];
  const choices = trackChoices();
  const tally = createTally();
  const calls = trackCalls();
  let turn = launched;
  let threadId = start.thread?.id ?? null;
  let billing: Billing = 'unknown';
  let shellInput: string | null = null;
  /** The row of our message command, whose text is in the next row. */
  let carrier: UserRow | null = null;
  let cacheLifetime = 5 * MINUTE_MS;
  // A slash command can be over without any row.
  if (start.slashCommand) launched.statusSoFar = 'finished';

  function begin(prompt: string, at: number, promptId: string | null = null, isUsers = false): void {
    // An older Claude Code can write a prompt after the replies to it, and even after the turn's end.
    const awaitsPrompt = turn.replies.size > 0 && (turn.prompt ?? UNPROMPTED) === UNPROMPTED;
    if (awaitsPrompt && at < (turn.lastRowAt ?? 0)) {
      Object.assign(turn, { prompt, promptId, isUsers, takenAt: at, threadId });
      return;
    }
    const isUnused = turn.prompt === null && !turn.end && turn.replies.size === 0;
    const isLaunched = isUnused && (!start.slashCommand || prompt.startsWith('/'));
    if (!isLaunched) {
      settle();
      turn = newObservedTurn(at, turn);
      turns.push(turn);
    }
    Object.assign(turn, { prompt, promptId, isUsers, takenAt: at, threadId, billing, lastMessage: null });
    turn.statusSoFar = 'interrupted';
  }

  function settle(): void {
    turn.end ??= turn.statusSoFar;
    turn.threadId ??= threadId;
  }

  function readUser(row: UserRow): void {
    const text = textIn(row.message.content);
    for (const { type, content } of row.message.content) {
      if (type !== 'tool_result') continue;
      tally.toolOutput(turn, content);
      // Reading can begin in mid-turn.
      turn.promptId ??= row.promptId;
    }
    calls.answered(row);
    if (carrier && row.isMeta && row.promptId === carrier.promptId) {
      begin(text, carrier.timestamp, row.promptId, true);
      carrier = null;
    } else if (row.turnOrigin && asTyped(text) === `/${MESSAGE_COMMAND}`) carrier = row;
    else if (text.startsWith('<task-notification>')) {
      // After a restart, news of the tasks that it ended comes just ahead of the launch's message.
      if (turn.end || (turn.prompt === null && !start.messageDigest)) begin(UNPROMPTED, row.timestamp, row.promptId);
    } else if (row.turnOrigin || row.permissionMode) {
      const prompt = text.startsWith('<bash-stdout>') ? `!${shellInput}` : asTyped(text);
      begin(prompt, row.timestamp, row.promptId, isFromUser(row.origin, text));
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
      turn.statusSoFar = 'failed';
      const resetsAt = row.quotaLimits && row.quotaLimits.resetsAt * 1000;
      turn.limit = row.error === 'rate_limit' ? { message: turn.error, resetsAt } : null;
    }
    if (!isFromModel(row)) return;
    if (turn.end === 'finished' && !turn.replies.has(replyId(row))) begin(UNPROMPTED, row.timestamp);
    const usage = usageOf(row);
    tally.reply(turn, replyId(row), usage);
    turn.contextTokens = usage?.[0]?.inputTokens ?? null;
    if (usage?.[0]?.cacheWriteTokens) cacheLifetime = usage[0].cacheWrite1hTokens ? HOUR_MS : 5 * MINUTE_MS;
    else if (row.promptCacheRequested === '1h') cacheLifetime = HOUR_MS;
    turn.cacheExpiresAt = row.timestamp + cacheLifetime;
    turn.lastMessage = textIn(content) || turn.lastMessage;
    calls.called(turn, row);
    turn.statusSoFar = stopReason === 'tool_use' || stopReason === null ? 'interrupted' : 'finished';
  }

  function readSystem(row: SystemRow): void {
    if (row.subtype === 'turn_duration' && (turn.prompt !== null || turn.replies.size > 0)) {
      if (turn.statusSoFar !== 'failed') turn.statusSoFar = 'finished';
      // Subagents run in the background by default. Their results continue this turn.
      if (row.pendingBackgroundAgentCount === 0) settle();
    } else if (row.preventContinuation && turn.prompt === null) {
      turn.error = row.content;
      turn.statusSoFar = 'failed';
    } else if (row.subtype === 'compact_boundary') {
      turn.compactions++;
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
      else if (row.type === 'queue-operation') calls.close(tagged(row.content, 'tool-use-id') ?? '', row.timestamp);
      else if (row.type === 'attachment') {
        const text = textIn(row.attachment.prompt);
        if (isFromUser(row.attachment.origin, text)) turn.steering.push(text);
      }
      if (row.type === 'user' || row.type === 'assistant') turn.lastRowAt = row.timestamp;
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
      if (row.type === 'assistant') calls.called(owner, row);
      else calls.answered(row);
      for (const block of row.message.content) if (block.tool_use_id) subagentTally.toolOutput(owner, block.content);
    };
  }

  return { turns, calls, choices: choices.current, threadReader, subagentReader, settle };
}

function asTyped(text: string): string {
  const command = text.startsWith('<command-') && tagged(text, 'command-name');
  return command ? `${command} ${tagged(text, 'command-args') ?? ''}`.trim() : text;
}
