// The steps and requests in the rows of a thread and of its subagents.
import { roughOutput, STEP_LIMITS } from '../../excerpt';
import { textBefore } from '../../files';
import { createTally, type ObservedTurn } from '../../observed-turn';
import { approvalOf, denialOf, partId, type Recorder, type StepOrigin } from '../../step-recorder';
import type { Step } from '../../steps';
import { type Block, resultIn, textIn } from './content';
import { type AssistantRow, isFromModel, isFromUser, type Row, replyId, requestOf, tagged, type UserRow } from './rows';
import { NO_OUTPUT, stepsOfCall, withResult } from './tools';

const HOOK_FEEDBACK = /^\w{0,20}Stop hook feedback:\n/;
const HOOK_DENIAL = /^PreToolUse:\S+ hook error: /;
const USERS_REASON = /^The user doesn't want to proceed.{0,300}the user said:\n(.*)/s;
const IN_BACKGROUND = /^Command running in background with ID: (\w+)/;
const SUBAGENT_LAUNCHED = /^Async agent launched/;
const BACKGROUND_EXIT = /exit code (\d+)\)?$/;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

export function readSteps(recorder: Recorder) {
  /** Calls by the id of the background task that they started. */
  const callOfTask = new Map<string, string>();

  function readReply(place: StepOrigin, row: AssistantRow): void {
    for (const [index, block] of row.message.content.entries()) {
      const id = partId(idOf(row), index);
      const { text, thinking } = block;
      if (text?.trim()) recorder.add(place, id, { kind: 'message', from: 'agent', text });
      if (thinking?.trim()) recorder.add(place, id, { kind: 'reasoning', text: thinking });
      if (block.type !== 'tool_use' || !block.id) continue;
      for (const [part, body] of stepsOfCall(block).entries()) {
        recorder.add({ ...place, cwd: row.cwd }, partId(block.id, part), body, null);
      }
      if (block.name === 'TaskStop') recorder.end(callOfTask.get(`${block.input?.task_id}`) ?? '', place.at);
    }
  }

  /** `cwd` is where the call ran: an earlier call of the same reply may have changed the folder. */
  function readResult(place: StepOrigin, row: UserRow, block: Block, text: string, cwd: string | undefined): void {
    const { toolUseResult: details, permissionDecision } = row;
    const callId = block.tool_use_id ?? '';
    const call = recorder.running(callId);
    if (!call) return;
    const isError = block.is_error === true;
    const reason = isError ? USERS_REASON.exec(text)?.[1] : undefined;
    const isConversation = call.kind === 'question' || call.kind === 'plan';

    if (isError && !isConversation && neverRan(row, text)) {
      const why = reason ?? (row.toolDenialKind === 'user-rejected' ? '' : text.replace(HOOK_DENIAL, ''));
      recorder.revise(callId, denialOf(call, why), place.at);
      return;
    }
    if (!isConversation && permissionDecision?.decision === 'accept' && permissionDecision.source.startsWith('user')) {
      recorder.add({ ...place, at: call.at }, `${callId}#approval`, approvalOf(call), place.at);
    }
    if (!isError && goesOn(call, row, text)) {
      const taskId = details.backgroundTaskId ?? IN_BACKGROUND.exec(text)?.[1];
      if (taskId) callOfTask.set(taskId, callId);
      recorder.revise(callId, { ...call, cwd: cwd ?? call.cwd, isBackground: true }, null);
      return;
    }
    for (let part = 0, step: Step | undefined = call; step; step = recorder.running(partId(callId, ++part))) {
      recorder.revise(step.id, { ...withResult(step, { text, isError, details }), cwd: cwd ?? step.cwd }, place.at);
    }
    if (isConversation && reason) recorder.add(place, idOf(row), { kind: 'message', from: 'user', text: reason });
  }

  /** News of a background command or subagent that has ended. */
  function readNotification(text: string, at: number): void {
    const call = text.startsWith('<task-notification>') && recorder.running(tagged(text, 'tool-use-id') ?? '');
    if (!call) return;
    if (call.kind === 'subagent') recorder.revise(call.id, { ...call, report: plain(tagged(text, 'result')) }, at);
    if (call.kind !== 'command' || !call.isBackground) return;
    const code = BACKGROUND_EXIT.exec(tagged(text, 'summary') ?? '')?.[1];
    // The transcript has none of its output.
    const output = textBefore(plain(tagged(text, 'output-file')), 2 * STEP_LIMITS.output);
    recorder.revise(call.id, { ...call, exitCode: code ? Number(code) : null, output }, at);
  }

  return {
    /** For one transcript. `parent` gives the subagent's step, if it is a subagent's. */
    readerFor(parent: () => string | undefined): (turn: ObservedTurn, row: Row) => void {
      const tally = createTally();
      let cwd: string | undefined;
      return (turn, row) => {
        if (!('timestamp' in row)) return;
        const place = { turn, at: row.timestamp, parent: parent() };
        if (row.type === 'assistant' && isFromModel(row)) {
          const request = requestOf(replyId(row), place.at, row.message.model, row.message.usage);
          // A compaction can write the rows that it keeps again, with no usage.
          if (turn.replies.has(request.id) && row.message.usage?.output_tokens === 0) return;
          tally.reply(turn, place.parent ? { ...request, parent: place.parent } : request);
          readReply(place, row);
        } else if (row.type === 'user') {
          for (const block of row.message.content.filter(({ type }) => type === 'tool_result')) {
            const text = resultIn(block);
            tally.toolOutput(turn, text);
            readResult(place, row, block, text, cwd);
          }
          const text = textIn(row.message.content);
          if (row.isMeta && HOOK_FEEDBACK.test(text)) {
            recorder.add(place, idOf(row), { kind: 'message', from: 'hook', text: text.replace(HOOK_FEEDBACK, '') });
          }
          readNotification(text, place.at);
        } else if (row.type === 'attachment') {
          const text = textIn(row.attachment.prompt);
          const isSteering = !place.parent && isFromUser(row.attachment.origin, text);
          if (isSteering) recorder.add(place, idOf(row), { kind: 'message', from: 'user', text });
        } else if (row.type === 'queue-operation') readNotification(row.content, place.at);
        else if (row.type === 'system' && row.subtype === 'compact_boundary') {
          const tokensBefore = row.compactMetadata?.preTokens ?? null;
          const { dropped } = row;
          recorder.add(
            place,
            idOf(row),
            dropped > 0 ? { kind: 'rollover', tokensBefore, dropped } : { kind: 'compaction', tokensBefore },
          );
        }
        if ('cwd' in row) cwd = row.cwd;
      };
    },

    /** Claude Code does not record how a command ended that was typed after "!". */
    typedCommand(turn: ObservedTurn, command: string, input: UserRow, result: UserRow): void {
      const text = textIn(result.message.content);
      const printed = plain(tagged(text, 'bash-stdout')).replace(NO_OUTPUT, '') + plain(tagged(text, 'bash-stderr'));
      const output = roughOutput(printed);
      const body = { kind: 'command', command, exitCode: null, output, isBackground: false, isUsers: true } as const;
      recorder.add({ turn, at: input.timestamp, cwd: input.cwd }, idOf(input), body, result.timestamp);
    },
  };
}

const idOf = (row: { type: string; uuid?: string; timestamp: number }): string =>
  row.uuid ?? `${row.type}-${row.timestamp}`;

/** Esc during a command also says that the user rejected it, but that command has run. */
function neverRan({ toolDenialBeforeRun, toolDenialKind, permissionDecision }: UserRow, text: string): boolean {
  if (toolDenialBeforeRun || permissionDecision?.decision === 'reject') return true;
  return toolDenialKind === 'permission-rule' || HOOK_DENIAL.test(text);
}

/** A subagent's transcript has only the text of a result. */
function goesOn(
  call: Step,
  { toolUseResult }: UserRow,
  text: string,
): call is Extract<Step, { isBackground: boolean }> {
  if (call.kind === 'command')
    return Boolean(toolUseResult.backgroundTaskId) || (Boolean(call.parent) && IN_BACKGROUND.test(text));
  return call.kind === 'subagent' && (toolUseResult.isAsync ?? SUBAGENT_LAUNCHED.test(text));
}

function plain(escaped: string | null): string {
  return escaped?.replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity) ?? '';
}
