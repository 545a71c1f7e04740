// Claude Code's dialogs, in requests.json, and their answers from outside. The dialog stays up, and the first answer wins.
import type { Decision, Letters, ModRequest } from '../channel/letters';
import type { Engine, Events, Next } from './engine';
import { acknowledge, nudge, publish } from './state';

type Call = Events['tool.call'];

interface Open {
  /** The call that waits for it, if that could be told. */
  callId: string | undefined;
  close(decision: Decision | null): void;
}

/** By their JSON. An answer must repeat that, so it counts only for what the user was shown. */
const open = new Map<string, Open>();
/** The calls that have not begun to run. */
const unstarted = new Map<string, Call>();
let isChanged = true;

export function noteCall(call: Call): void {
  unstarted.set(call.tool_use_id, call);
}

/** No event says that the user has answered in the terminal, but the call then runs or ends. */
export function noteDecided(callId: string): void {
  unstarted.delete(callId);
  for (const request of open.values()) if (request.callId === callId) request.close(null);
}

/** For a turn's end. Those with a call go with it, and may be a background subagent's. */
export function closeUnplaced(): void {
  for (const request of open.values()) if (request.callId === undefined) request.close(null);
}

export async function askOutside(
  $: Engine,
  e: Events['classic.PermissionRequest'],
  next: Next<'classic.PermissionRequest'>,
): ReturnType<Next<'classic.PermissionRequest'>> {
  const { tool_name: tool, tool_input: input = {}, permission_suggestions: suggestions = [] } = e;
  const request = JSON.stringify({ id: crypto.randomUUID(), tool, input, suggestions } satisfies ModRequest);
  const callId = callOf(tool, input);
  const answered = new Promise<Decision | null>((resolve) => {
    function close(decision: Decision | null): void {
      open.delete(request);
      noteChange();
      resolve(decision);
    }
    open.set(request, { callId, close });
  });
  noteChange();
  try {
    // The user's own hooks outrank us.
    const verdict = await next(e);
    const decision = verdict?.decision ? null : await inAnyTime($, answered);
    return decision ? { ...verdict, decision } : verdict;
  } finally {
    open.get(request)?.close(null);
  }
}

export async function answer(letter: Letters['answer']): Promise<void> {
  const request = open.get(letter.request);
  request?.close(letter.decision);
  acknowledge(letter, request ? { done: '' } : { dropped: '' });
}

export async function publishRequests($: Engine): Promise<void> {
  if (!isChanged) return;
  isChanged = false;
  await publish($, 'requests.json', [...open.keys()]);
}

function noteChange(): void {
  isChanged = true;
  nudge();
}

/** A request names no call, and its input may have been tidied. So it is the one that is most like it. */
function callOf(tool: string, input: Record<string, unknown>): string | undefined {
  const taken = [...open.values()].map(({ callId }) => callId);
  const likeness = (call: Record<string, unknown>): number =>
    Object.keys(input).filter((key) => JSON.stringify(input[key]) === JSON.stringify(call[key])).length;
  const calls = [...unstarted.values()].filter((call) => call.tool === tool && !taken.includes(call.tool_use_id));
  return calls.sort((one, other) => likeness(other) - likeness(one))[0]?.tool_use_id;
}

/** A hook has ten seconds, but its clock stops while it reads from a process. */
async function inAnyTime<Result>($: Engine, work: Promise<Result>): Promise<Result> {
  const { token } = await $.process.open({ argv: ['/bin/sh', '-c', 'read -r _'] });
  $.process.read({ token }).catch(() => {});
  const result = await work;
  $.process.close({ token }).catch(() => {});
  return result;
}
