// Codex tells a hook neither the exit code nor how the model called the command. Both are at the end of the rollout.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { type JsonObject, objectAt, textAt } from '../../hooks/output';

/** Room for two dozen parallel commands with the longest output that a row keeps. */
const TAIL_BYTES = 2 * 2 ** 20;
const SLICE_BYTES = 2 ** 16;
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
    const payload = objectAt(JSON.parse(line), 'payload');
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

/** Whole lines only: Codex may be in the middle of writing the last one. */
function* linesFromEnd(path: string): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    let unread = Buffer.alloc(0);
    let isWhole = false;
    for (let position = size; position > Math.max(size - TAIL_BYTES, 0); ) {
      const slice = Buffer.alloc(Math.min(SLICE_BYTES, position));
      position -= slice.length;
      readSync(file, slice, 0, slice.length, position);
      unread = Buffer.concat([slice, unread]);
      for (let end = unread.lastIndexOf(NEWLINE); end >= 0; end = unread.lastIndexOf(NEWLINE)) {
        if (isWhole) yield unread.toString('utf8', end + 1);
        isWhole = true;
        unread = unread.subarray(0, end);
      }
      if (position === 0 && isWhole) yield unread.toString();
    }
  } finally {
    closeSync(file);
  }
}
