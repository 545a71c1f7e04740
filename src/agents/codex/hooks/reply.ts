// Codex's PostToolUse, which every finished command reaches.
import type { SharedSettings } from '../../../workspace/shared-settings';
import { type JsonObject, objectAt, type Replacement, type ShellOutput, textAt } from '../../hooks/output';
import { findCall, type RolloutCall } from './rollout';
import { onlyCommandOf } from './script';

/** Codex cuts the middle out of a reply of about 10,000 bytes. */
const MAX_REPLY_BYTES = 9_800;
const CUT_FOR_THE_MODEL = /^Warning: truncated output /;
const CUT_MARK = /…\d+ \w+ truncated…/;
const CUT_IN_THE_ROLLOUT = '... command output truncated for persistence ...';

type Reply = (answer: object) => void;

export function codexOutput(payload: JsonObject, settings: SharedSettings, reply: Reply): ShellOutput {
  const command = textAt(objectAt(payload, 'tool_input'), 'command');
  const response = textAt(payload, 'tool_response');
  const rollout = payload.transcript_path;
  const call = typeof rollout === 'string' ? findCall(rollout, textAt(payload, 'tool_use_id')) : null;
  const original = fullestOutput(response, call?.output ?? null);
  return {
    threadId: textAt(payload, 'session_id'),
    command,
    cwd: textAt(payload, 'cwd'),
    exitCode: call?.exitCode ?? null,
    rawBytes: Buffer.byteLength(original.text),
    baselineBytes: Buffer.byteLength(response),
    replacement: call
      ? (reasonToLeave(call, command, settings) ?? replacementOf(call, original, reply))
      : 'unknown-call',
  };
}

interface Original {
  text: string;
  complete: boolean;
}

function fullestOutput(response: string, inRollout: string | null): Original {
  if (!CUT_FOR_THE_MODEL.test(response)) return { text: response, complete: true };
  if (inRollout === null || !hasSameEnds(response, inRollout)) return { text: response, complete: false };
  return { text: inRollout, complete: !inRollout.includes(CUT_IN_THE_ROLLOUT) };
}

/** The rollout of an older Codex can lack what a command printed in its first moments. */
function hasSameEnds(cutResponse: string, inRollout: string): boolean {
  const parts = cutResponse.slice(cutResponse.indexOf('\n\n') + 2).split(CUT_MARK);
  return inRollout.startsWith(parts[0] ?? '') && inRollout.endsWith(parts.at(-1) ?? '');
}

function reasonToLeave(call: RolloutCall, command: string, settings: SharedSettings): string | null {
  if (call.exitCode === null) return 'unknown-call';
  if (call.direct) return null;
  const commands = call.pendingScripts.map(onlyCommandOf);
  if (commands.includes(null) || !commands.includes(command)) return 'script-does-more';
  if (call.exitCode === 0 && !settings.compressCodeModeSuccesses) return 'script-succeeded';
  return null;
}

function replacementOf({ direct, exitCode }: RolloutCall, { text, complete }: Original, reply: Reply): Replacement {
  // A replacement drops Codex's own line with the exit code, and in a script it arrives under "Script failed".
  const ran = `The command ran and exited with code ${exitCode}.`;
  return {
    read: () => Buffer.from(text),
    // Its own cut keeps four times what a reply may hold, or as little as the model asked for.
    agentCuts: null,
    limit: MAX_REPLY_BYTES,
    opening: [direct ? `${ran} Output:` : `${ran} The script itself had no error. Output:`],
    closing: complete ? [] : ['[That file is incomplete: Codex had already cut the middle out of this output.]'],
    deliver: (reason) => reply(direct ? { continue: false, reason } : { decision: 'block', reason }),
  };
}
