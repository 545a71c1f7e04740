// Decides whether a shorter text serves the agent better than what it would get anyway, and if so hands it over.

import { basename } from 'node:path';
import type { Replacement, ShellOutput } from '../agents/hooks/output';
import type { AgentId } from '../agents/profiles';
import { bothEnds } from '../compress/both-ends';
import { isExcluded } from '../compress/command/exclude';
import { compress, MAX_OUTPUT_BYTES } from '../compress/compress';
import { noticedOutputs, noticeFor } from '../compress/notice';
import { appendEvent, newEventId } from '../telemetry/log/append';
import type { CompressionEvent } from '../telemetry/log/events';
import { savedOutputPaths, saveOutput } from '../telemetry/log/saved-output';
import type { SharedSettings } from '../workspace/shared-settings';

/** Less than this, after our own lines, does not pay for the chance that the agent reads the original. */
const MIN_SAVING_BYTES = 500;
const MIN_SAVING_SHARE = 0.1;
/** The compressor's reasons for not shortening something that is neither a file's contents nor data. */
const FOUND_LITTLE = ['unrecognised', 'barely-shrinks'];
const SAVED_OUTPUT = /outputs[\\/]+[0-9a-z]{8,9}-[0-9a-z*]|[\\/]tool-results[\\/]/;
const OPTS_OUT = /\bPROMPTPILOT_COMPRESS_DISABLE=["']?(1|true|yes|on)\b/i;
const NOTICE_REACH = 2_000;

type Shortened = Pick<CompressionEvent, 'family' | 'reason' | 'recipe'> & { text: string };
type Result = Pick<CompressionEvent, 'replaced' | 'family' | 'reason' | 'recipe' | 'sentBytes'>;

/** Logs one event for the output, whatever becomes of it. */
export function shorten(agent: AgentId, output: ShellOutput, stateFolder: string, settings: SharedSettings): void {
  const id = newEventId();
  let outcome: Shortened | string = 'fault';
  try {
    outcome = replace(output, id, stateFolder, settings);
  } finally {
    const { threadId, command, exitCode, rawBytes, baselineBytes } = output;
    const seen = { agent, threadId, command, exitCode, rawBytes, baselineBytes };
    appendEvent(stateFolder, settings, { type: 'compression', id, ...seen, ...resultOf(outcome, baselineBytes) });
  }
}

function resultOf(outcome: Shortened | string, baselineBytes: number): Result {
  if (typeof outcome === 'string') return { replaced: false, family: null, reason: outcome, sentBytes: baselineBytes };
  const { text, ...how } = outcome;
  return { replaced: true, ...how, sentBytes: bytesIn(text) };
}

/** The text that the agent was given, or the reason why its output stands. */
function replace(output: ShellOutput, id: string, stateFolder: string, settings: SharedSettings): Shortened | string {
  const { replacement, command, cwd } = output;
  if (typeof replacement === 'string') return replacement;
  if (output.rawBytes > MAX_OUTPUT_BYTES) return 'too-large';
  if (OPTS_OUT.test(command)) return 'switched-off';
  if (isExcluded(command, settings.compressExclude)) return 'excluded';
  if (SAVED_OUTPUT.test(command) || `${cwd} ${command}`.includes(basename(stateFolder))) return 'saved-output';

  const raw = replacement.read();
  const notice = noticeFor(savedOutputPaths(stateFolder, id).raw);
  const shortened = shortenedText(output, replacement, raw.toString(), notice);
  if (typeof shortened === 'string') return shortened;

  saveOutput(stateFolder, id, { raw, sent: settings.telemetry ? shortened.text : null, copy: replacement.copy });
  replacement.deliver(shortened.text, raw);
  return shortened;
}

function shortenedText(output: ShellOutput, replacement: Replacement, raw: string, notice: string): Shortened | string {
  const { limit, agentCuts, opening, closing } = replacement;
  if (noticedOutputs(raw.slice(-NOTICE_REACH)).length > 0) return 'already-shortened';
  const framed = (body: string) => [...opening, body.trimEnd(), notice, ...closing].join('\n');
  // An output that the agent would show whole has room, whatever our own lines would take.
  const maxBytes = output.rawBytes <= limit ? limit : limit - bytesIn(framed(''));
  const compressed = compress({ command: output.command, output: raw, exitCode: output.exitCode, maxBytes });
  if (compressed.reason.startsWith('internal-error')) throw new Error(`The compressor failed: ${compressed.reason}`);
  const savesEnding = agentCuts === 'ending' && FOUND_LITTLE.includes(compressed.reason);
  if (!compressed.changed && !savesEnding) return compressed.reason;

  // The agent would drop the rest for good, so even a plain cut of ours, which names the original, is a gain.
  const cutTo = agentCuts === 'middle' || agentCuts === 'ending' ? limit - framed('').length : null;
  const body = cutTo === null ? compressed.text : bothEnds(compressed.text, cutTo);
  const text = framed(body);
  if (cutTo === null && bytesIn(text) > limit) return 'still-too-long';

  // Where the agent cuts blindly, the point is to show what matters, even if that takes more room than its cut.
  const toBeat = output.baselineBytes;
  const savesLittle = toBeat - bytesIn(text) < Math.max(MIN_SAVING_BYTES, toBeat * MIN_SAVING_SHARE);
  if (savesLittle && !agentCuts) return 'barely-shrinks';
  const reason = body === compressed.text ? compressed.reason : 'both-ends';
  return { text, family: compressed.family, reason, recipe: { maxBytes, openingLines: opening.length, cutTo } };
}

function bytesIn(text: string): number {
  return Buffer.byteLength(text);
}
