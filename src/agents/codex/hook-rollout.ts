// Codex tells a hook neither the exit code nor how the model called the command. Both are at the end of the rollout.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { type JsonObject, objectAt, textAt } from '../hook-output';

/** Room for a dozen parallel commands with the longest output that a row keeps. */
const TAIL_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

export interface RolloutCall {
  exitCode: number | null;
  /** Cut at 64 KB, where the hook's own copy is cut at about 40 KB. */
  output: string | null;
  /** The model called the shell tool itself. */
  direct: boolean;
  /** Code mode: the scripts of this turn that have not returned. */
  pendingScripts: string[];
}

export function findCall(rolloutPath: string, toolUseId: string): RolloutCall {
  const call: RolloutCall = { exitCode: null, output: null, direct: false, pendingScripts: [] };
  const returned = new Set<unknown>();
  for (const line of linesFromEnd(rolloutPath)) {
    if (line.includes('"type":"task_started"')) break;
    if (!line.includes(toolUseId) && !line.includes('"type":"custom_tool_call')) continue;
    const payload = objectAt(JSON.parse(line.toString()), 'payload');
    if (payload.type === 'item_completed') Object.assign(call, resultIn(objectAt(payload, 'item'), toolUseId));
    if (payload.type === 'function_call' && payload.call_id === toolUseId) return { ...call, direct: true };
    if (payload.type === 'custom_tool_call_output') returned.add(payload.call_id);
    if (payload.type === 'custom_tool_call') {
      if (!returned.has(payload.call_id)) call.pendingScripts.push(textAt(payload, 'input'));
      // The model is asked again only when all its calls have returned, so nothing older is pending.
      else if (call.pendingScripts.length > 0) break;
    }
  }
  return call;
}

function resultIn({ id, exit_code, aggregated_output }: JsonObject, toolUseId: string): Partial<RolloutCall> {
  if (id !== toolUseId) return {};
  return {
    exitCode: typeof exit_code === 'number' ? exit_code : null,
    output: typeof aggregated_output === 'string' ? aggregated_output : null,
  };
}

/** Whole lines only: the first may be cut by the window, and Codex may be in the middle of writing the last. */
function* linesFromEnd(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  const { size } = fstatSync(file);
  const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
  const length = readSync(file, tail, 0, tail.length, size - tail.length);
  closeSync(file);
  for (let end = tail.subarray(0, length).lastIndexOf(NEWLINE); end > 0; ) {
    const previous = tail.lastIndexOf(NEWLINE, end - 1);
    if (previous >= 0 || size <= TAIL_BYTES) yield tail.subarray(previous + 1, end);
    end = previous;
  }
}
