// Pairs one thread's calls with their items and outputs. A call's step stands in until an item says what really ran.

import { noticedOutputs } from '../../../compress/notice';
import { parseJson } from '../../files';
import { describeStep } from '../../observed-turn';
import { approvalOf, denialOf, partId, type Recorder, type StepBody, type StepOrigin } from '../../step-recorder';
import type { Step } from '../../steps';
import type { AgentOutcome } from '../../turn';
import type { RowOf, ThreadSettings } from './rows';
import { type ToolUse, toolUsesIn } from './script';
import { exitCodeIn, stepsOfItem, stepsOfUse, withOutput } from './tools';

const STILL_RUNNING = /"wall_time_seconds":[\d.e-]{1,30},"session_id":(\d+)|^Process running with session ID (\d+)/gm;
const SCRIPT_GOES_ON = /^Script running with cell ID (\S+)/;
const BLOCKED = /(?:^|\nScript error:\n)[\w ]{1,20} blocked by PreToolUse hook: (.*)/;
const REFUSED = /^(approval request failed|patch rejected|.{0,40}approval is not supported).*/m;
const FAILED = /"exit_code":[1-9]|^Process exited with code [1-9]/m;
const ABORTED = /^(?:Wall time: .{1,30}\n)?aborted by user/;
/** A script that can complete without its call having run. */
const MAY_SKIP = /\b(?:if ?\(|catch\b|allSettled\b)/;
const FORCED_REMOVAL = /(^|[;&|(\s])rm +-[a-zA-Z]*f/;
const BLOCKED_WRITE = /read-only file system|operation not permitted/i;

interface Call {
  id: string;
  place: StepOrigin;
  source: string;
  input: unknown;
  /** The steps that its text foretells and no item has matched yet. */
  expected: StepBody[];
  /** It is a script whose steps cannot be told from its text alone, so it is a step itself, ahead of theirs. */
  isOpaque: boolean;
  /** The end of its latest item, before which its next one has not begun. */
  restedAt: number;
  lastCommand?: string;
}

export type Calls = ReturnType<typeof trackCalls>;

export function trackCalls(recorder: Recorder) {
  const pending = new Map<string, Call>();
  /** Scripts that have outlived their wait, by their cell, and by the `wait` call that gets their next output. */
  const yielded = new Map<string, string>();
  /** The steps of commands that have outlived their call, each with its session if the output named it. */
  const background = new Map<string, string | null>();
  const exitedSessions = new Set<string | null>();

  function called(place: StepOrigin, row: RowOf<'custom_tool_call' | 'function_call'>): void {
    const { call_id: id, name } = row;
    const source = 'input' in row ? row.input : row.arguments;
    const isScript = name === 'exec';
    const uses: ToolUse[] = isScript
      ? toolUsesIn(source)
      : [{ name, input: 'input' in row ? source : parseJson(source) }];
    const expected = uses.flatMap((use) => stepsOfUse(use, place.cwd));
    const input = uses[0]?.input;
    if (name === 'wait') yielded.set(id, yielded.get(`${(input as { cell_id?: string } | null)?.cell_id}`) ?? id);
    const isOpaque = isScript && (uses.length === 0 || expected.length > 1 || expected.some(isComputed));
    const bodies = isOpaque ? stepsOfUse({ name, input: source }, place.cwd) : expected;
    for (const [part, body] of bodies.entries()) {
      recorder.add({ ...place, cwd: undefined }, partId(id, part), body, null);
    }
    pending.set(id, { id, place, source, input, expected, isOpaque, restedAt: place.at });
  }

  function completed(place: StepOrigin, row: RowOf<'item_completed'>): void {
    const { item, started_at_ms: startedAt = place.at } = row;
    const [body, ...others] = stepsOfItem(item, place.cwd);
    if (!body) return;
    const session = item.type === 'CommandExecution' ? item.process_id : null;
    exitedSessions.add(session);
    const isDeclined = 'status' in item && item.status === 'declined';
    const waiting = [...background].find(([id, known]) =>
      known ? known === session : isSame(recorder.running(id), body),
    );
    if (waiting && body.kind === 'command') {
      background.delete(waiting[0]);
      // Esc at an approval can end the call before Codex writes that its command was declined.
      const denial = isDeclined && denialOf({ ...body, id: item.id, at: startedAt, endedAt: place.at }, '');
      recorder.revise(waiting[0], denial || { ...body, isBackground: true }, place.at, item.id);
      return;
    }

    const call = pending.get(item.id) ?? callOf(body, startedAt);
    // A command that an earlier turn left running, whose start we have not read.
    if (!call && !place.parent && row.turnId && row.turnId !== place.turn.promptId) return;
    const standIn = call && !call.isOpaque ? recorder.running(call.id) : undefined;
    // An item's own start is that of its wait, which can come after the command has done its work.
    const start = { turn: place.turn, parent: place.parent, at: Math.min(startedAt, call?.restedAt ?? startedAt) };
    const step = { ...body, id: item.id, at: start.at, endedAt: place.at };
    const result = isDeclined ? denialOf(step, '') : body;
    if (standIn) recorder.revise(standIn.id, result, place.at, item.id);
    else recorder.add(start, item.id, result, place.at);
    const later = { ...start, at: standIn?.at ?? start.at };
    if (!isDeclined)
      for (const [index, other] of others.entries()) recorder.add(later, partId(item.id, index + 1), other, place.at);
    if (!call) return;

    const isEscalated = standIn?.kind === 'command' && JSON.stringify(call.input).includes('"require_escalated"');
    if (isEscalated && !isDeclined) recorder.add(later, `${item.id}#approval`, approvalOf(step), place.at);
    const matched = call.expected.findIndex((expected) => isSame(expected, body));
    if (matched !== -1) call.expected.splice(matched, 1);
    call.restedAt = place.at;
    if (body.kind === 'command') call.lastCommand = item.id;
  }

  /** The script that ran it: one that foretold it, or else the latest that had begun. */
  function callOf(body: StepBody, startedAt: number): Call | undefined {
    const begun = [...pending.values()].filter(({ place }) => place.at <= startedAt);
    const foretold = begun.find(({ expected }) => expected.some((each) => isSame(each, body)));
    return foretold ?? begun.findLast(({ source }) => source.includes('tools.'));
  }

  function answered(at: number, callId: string, output: string): void {
    const call = pending.get(yielded.get(callId) ?? callId);
    if (call?.id !== callId) pending.delete(callId);
    const cell = SCRIPT_GOES_ON.exec(output)?.[1];
    if (call && cell) yielded.set(cell, call.id);
    if (!call || cell) return;
    pending.delete(call.id);
    // A shortened output ends its script, so it is the last command's.
    const savedOutput = noticedOutputs(output).at(-1);
    if (savedOutput && call.lastCommand) recorder.noteSavedOutput(call.place.turn, call.lastCommand, savedOutput);

    const standIn = recorder.running(call.id);
    if (!standIn) return;
    const hasFailed = output.startsWith('Script failed');
    const sessions = [...output.matchAll(STILL_RUNNING)]
      .map(([, inScript, direct]) => inScript ?? direct ?? null)
      .filter((session) => !exitedSessions.has(session) && ![...background.values()].includes(session));
    if (call.isOpaque && !hasFailed) recordUnitemised(call, sessions, at);

    const reason = BLOCKED.exec(output)?.[1] ?? refusalIn(output);
    // Esc ends the call but not its command, and a script need not print that its command goes on.
    const goesOn =
      ABORTED.test(output) ||
      (output.startsWith('Script completed') && !MAY_SKIP.test(call.source) && exitCodeIn(output) === null);
    if (standIn.kind === 'command' && (sessions.length > 0 || (goesOn && reason === undefined))) {
      background.set(call.id, sessions[0] ?? null);
      recorder.revise(call.id, { ...standIn, isBackground: true }, null);
    } else if (reason !== undefined && exitCodeIn(output) === null)
      recorder.revise(call.id, denialOf(standIn, reason), at);
    else {
      for (let part = 0, step: Step | undefined = standIn; step; step = recorder.running(partId(call.id, ++part))) {
        recorder.revise(step.id, withOutput(step, call.input, part, output, hasFailed), at);
      }
    }
  }

  /** What a script did that has no item: its commands that go on, and its changes to the task list. */
  function recordUnitemised({ id, place, expected }: Call, sessions: (string | null)[], at: number): void {
    const start = { ...place, cwd: undefined };
    const commands = expected.filter((body) => body.kind === 'command');
    for (const [index, session] of sessions.entries()) {
      const command = commands[index] ?? { kind: 'command', command: '', exitCode: null, output: '' };
      background.set(`${id}#${session}`, session);
      recorder.add(start, `${id}#${session}`, { ...command, isBackground: true }, null);
    }
    const list = expected.findLast(({ kind }) => kind === 'tasks');
    if (list) recorder.add({ ...start, at }, `${id}#tasks`, list);
  }

  return {
    called,
    completed,
    answered,
    abandon(at: number): void {
      for (const id of pending.keys()) {
        const standIn = recorder.running(id);
        // Steering ends the wait for a script, whose command then outlives the turn.
        if (standIn?.kind === 'command' && [...yielded.values()].includes(id)) {
          background.set(id, null);
          recorder.revise(id, { ...standIn, isBackground: true }, null);
        } else for (let part = 0; recorder.running(partId(id, part)); part++) recorder.end(partId(id, part), at);
      }
      pending.clear();
    },
    inBackground: (): string[] =>
      [...background.keys()].flatMap((id) => {
        const step = recorder.running(id);
        return step?.kind === 'command' && step.command ? (describeStep(step) ?? []) : 'A shell command';
      }),
    /** The rollout does not record the dialog, so this looks for an unanswered call of a kind that opens one. */
    awaitsApproval(settings: ThreadSettings | null, sandbox: string): boolean {
      if (settings?.approval_policy === 'never' || settings?.approvals_reviewer !== 'user') return false;
      const asks = sandbox === 'read-only' ? /require_escalated|\*\*\* Begin Patch/ : /require_escalated/;
      const removes = (body: StepBody): boolean => body.kind === 'command' && FORCED_REMOVAL.test(body.command);
      return [...pending.values()].some(({ source, expected }) => asks.test(source) || expected.some(removes));
    },
  };
}

/** The script computes the command or the patch. */
function isComputed(body: StepBody): boolean {
  return body.kind === 'tool' && ['exec_command', 'apply_patch'].includes(body.name);
}

function isSame(expected: StepBody | undefined, body: StepBody): boolean {
  if (expected?.kind === 'command' && body.kind === 'command') return expected.command === body.command;
  // A patch can also come as a command.
  if (body.kind === 'edit' && expected?.kind === 'command') return expected.command.includes('*** Begin Patch');
  return expected?.kind === body.kind;
}

/** The pattern is slow on a long output, and most have neither word. */
function refusalIn(output: string): string | undefined {
  return output.includes('approval ') || output.includes('patch rejected') ? REFUSED.exec(output)?.[0] : undefined;
}

/** What a tool's output shows that the sandbox or a refused approval prevented. */
export function denialIn(output: string, sandbox: string): AgentOutcome['denied'] {
  const refused = refusalIn(output) !== undefined;
  if (sandbox === 'read-only' && (refused || (FAILED.test(output) && BLOCKED_WRITE.test(output)))) {
    return { what: 'writing files in its read-only sandbox', allowWith: ['--sandbox=workspace-write'] };
  }
  return refused ? { what: 'an action outside its sandbox', allowWith: ['--approve-for-me'] } : null;
}
