import { stripVTControlCharacters } from 'node:util';
import type { Billing } from '../../../models/usage';
import { HOUR_MS, MINUTE_MS } from '../../../text/time';
import type { WatchStart } from '../../driver';
import { createTally, newObservedTurn, type ObservedTurn, UNPROMPTED } from '../../observed-turn';
import { createRecorder } from '../../step-recorder';
import { MESSAGE_COMMAND } from '../channel/letters';
import { trackChoices } from './choices';
import { textIn } from './content';
import { trackReportedCost } from './cost';
import {
  type AssistantRow,
  isFromModel,
  isFromUser,
  ModelCallRow,
  type Row,
  replyId,
  requestOf,
  type SystemRow,
  tagged,
  type UserRow,
} from './rows';
import { readSteps } from './steps';

export const BILLING: Record<string, Billing> = { key: 'api', login: 'subscription' };

export type Conversation = ReturnType<typeof createConversation>;

/** Turns transcript rows into turns. */
export function createConversation(
  start: Pick<WatchStart, 'launchedAt' | 'thread' | 'slashCommand' | 'messageDigest'>,
) {
  const launched = newObservedTurn(start.launchedAt);
  const turns: [ObservedTurn, ...ObservedTurn[]] = [launched];
  const choices = trackChoices();
  const recorder = createRecorder();
  const steps = readSteps(recorder);
  let turn = launched;
  let threadId = start.thread?.id ?? null;
  let billing: Billing = 'unknown';
  /** The row of a command that was typed after "!", whose output is in the next row. */
  let shellInput: UserRow | null = null;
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
      turn = newObservedTurn(at);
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
    // Reading can begin in mid-turn.
    if (row.message.content.some(({ type }) => type === 'tool_result')) turn.promptId ??= row.promptId;
    if (carrier && row.isMeta && row.promptId === carrier.promptId) {
      begin(text, carrier.timestamp, row.promptId, true);
      carrier = null;
    } else if (row.turnOrigin && asTyped(text) === `/${MESSAGE_COMMAND}`) carrier = row;
    else if (text.startsWith('<task-notification>')) {
      // After a restart, news of the tasks that it ended comes just ahead of the launch's message.
      if (turn.end || (turn.prompt === null && !start.messageDigest)) begin(UNPROMPTED, row.timestamp, row.promptId);
    } else if (shellInput && text.startsWith('<bash-stdout>')) {
      readTypedCommand(shellInput, row);
      shellInput = null;
    } else if (row.turnOrigin || row.permissionMode) {
      begin(asTyped(text), row.timestamp, row.promptId, isFromUser(row.origin, text));
    } else if (text.startsWith('[Request interrupted by user')) {
      if (turn.prompt !== null) turn.end ??= 'interrupted';
    } else if (text.startsWith('<bash-input>')) shellInput = row;
    // `/context` draws a chart for its terminal, and gives the model this table.
    else if (row.isMeta && text.startsWith('## ') && isLocalCommand()) turn.lastMessage = text;
    else noteLocalReply(tagged(text, 'local-command-stdout'));
  }

  function readTypedCommand(input: UserRow, output: UserRow): void {
    const command = tagged(textIn(input.message.content), 'bash-input') ?? '';
    begin(`!${command}`, input.timestamp, output.promptId, true);
    steps.typedCommand(turn, command, input, output);
    // A setting keeps the model from answering it.
    if (!output.turnOrigin && !output.permissionMode) turn.end = 'finished';
  }

  function readAssistant(row: AssistantRow): void {
    const { content, stop_reason: stopReason } = row.message;
    if (row.isApiErrorMessage) {
      turn.error = textIn(content);
      turn.statusSoFar = 'failed';
      const resetsAt = row.quotaLimits ? row.quotaLimits.resetsAt * 1000 : null;
      turn.limit = row.error === 'rate_limit' ? { message: turn.error, resetsAt } : null;
    }
    if (!isFromModel(row)) return;
    if (turn.end === 'finished' && !turn.replies.has(replyId(row))) begin(UNPROMPTED, row.timestamp);
    const { usage } = requestOf(replyId(row), row.timestamp, row.message.model, row.message.usage);
    turn.contextTokens = usage?.[0]?.inputTokens ?? null;
    if (usage?.[0]?.cacheWriteTokens) cacheLifetime = usage[0].cacheWrite1hTokens ? HOUR_MS : 5 * MINUTE_MS;
    else if (row.promptCacheRequested === '1h') cacheLifetime = HOUR_MS;
    turn.cacheExpiresAt = row.timestamp + cacheLifetime;
    turn.lastMessage = textIn(content) || turn.lastMessage;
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
    } else if (row.content.startsWith('Unknown command: ') && isLocalCommand()) {
      turn.error = row.content;
      turn.statusSoFar = 'failed';
    } else if (row.subtype === 'informational' || row.subtype === 'local_command') {
      if (!row.content.startsWith('<command-'))
        noteLocalReply(tagged(row.content, 'local-command-stdout') ?? row.content);
    }
  }

  /** A slash command that makes no request is answered by Claude Code itself. */
  const isLocalCommand = (): boolean => start.slashCommand && turn.prompt === null;

  function noteLocalReply(text: string | null): void {
    if (text && isLocalCommand()) turn.lastMessage ??= stripVTControlCharacters(text);
  }

  /** `fromStart` says that the rows may begin with those of earlier launches, some of which bear no time. */
  function threadReader(thread: string, fromStart: boolean): (row: Row) => void {
    const record = steps.readerFor(() => undefined);
    const trackCost = trackReportedCost(fromStart || start.thread?.offset === 0);
    let isEarlier = fromStart;
    return (row) => {
      if ('timestamp' in row) isEarlier = row.timestamp < start.launchedAt;
      if (row.type === 'api-request-route') billing = BILLING[row.credential] ?? 'unknown';
      if (isEarlier) return trackCost(row, null);
      const ended = turn.end && turn;
      if (row.type === 'user') {
        threadId = thread;
        readUser(row);
      } else if (row.type === 'assistant') readAssistant(row);
      else if (row.type === 'system') readSystem(row);
      else if (row.type === 'attachment') {
        const text = textIn(row.attachment.prompt);
        if (isFromUser(row.attachment.origin, text)) turn.steering.push(text);
      }
      // What is typed between turns, such as `/compact`, is no part of the last one.
      const isBetweenTurns = ended === turn && turn.prompt !== null;
      if (!isBetweenTurns || row.type !== 'system') record(turn, row);
      if (row.type === 'assistant' || (row.type === 'user' && !isBetweenTurns)) turn.lastRowAt = row.timestamp;
      if (!turn.end) turn.billing = billing;
      trackCost(row, isBetweenTurns ? null : turn);
      choices.take(row, turn === launched && !launched.end);
    };
  }

  const turnAt = (time: number): ObservedTurn | undefined => turns.findLast(({ startedAt }) => startedAt <= time);

  /** A subagent has a transcript of its own, whose rows count for the turn during which they came. */
  function subagentReader(parent: () => string | undefined): (row: Row) => void {
    const record = steps.readerFor(parent);
    return (row) => {
      const owner = 'timestamp' in row && row.type !== 'attachment' && turnAt(row.timestamp);
      if (owner) record(owner, row);
    };
  }

  function modelCallReader(): (line: unknown) => void {
    const tally = createTally();
    const models = new Map<string, string>();
    return (line) => {
      const row = ModelCallRow.safeParse(line).data;
      if (row?.attachment.sent) models.set(row.attachment.source, row.attachment.sent.model);
      const owner = row && turnAt(row.timestamp);
      if (!owner || !row.attachment.came || (owner.end && owner.prompt !== null && row.timestamp > owner.lastRowAt))
        return;
      const model = models.get(row.attachment.source) ?? 'unknown';
      tally.reply(owner, requestOf(row.uuid, row.timestamp, model, row.attachment.came.usage));
    };
  }

  return { turns, steps: recorder, choices: choices.current, threadReader, subagentReader, modelCallReader, settle };
}

export function asTyped(text: string): string {
  const command = text.startsWith('<command-') && tagged(text, 'command-name');
  return command ? `${command} ${tagged(text, 'command-args') ?? ''}`.trim() : text;
}
