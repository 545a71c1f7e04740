// Decides whether a shorter text serves the agent better than what it would get anyway, and if so hands it over.
import { basename } from 'node:path';
import type { Replacement, ShellOutput } from '../agents/hook-output';
import { compress, MAX_OUTPUT_BYTES } from '../compress/compress';
import { noticedOutputs, noticeFor } from '../compress/notice';
import { appendEvent, newEventId } from '../telemetry/append';
import { savedOutputPaths, saveOutput } from '../telemetry/saved-output';
import type { SharedSettings } from '../workspace/shared-settings';
import { bothEnds } from './both-ends';

/** Less than this, after our own lines, does not pay for the chance that the agent reads the original. */
const MIN_SAVING_BYTES = 500;
const MIN_SAVING_SHARE = 0.1;
/** The compressor's reasons for not shortening something that is neither a file's contents nor data. */
const FOUND_LITTLE = ['unrecognised', 'barely-shrinks'];
const SAVED_OUTPUT = /outputs[\\/]+[0-9a-z]{8,9}-[0-9a-z*]|[\\/]tool-results[\\/]/;
const OPTS_OUT = /\bPROMPTPILOT_COMPRESS_DISABLE=["']?(1|true|yes|on)\b/i;
const NOTICE_REACH = 2_000;

interface Shortened {
  text: string;
  family: string | null;
  reason: string;
}

/** Logs one event for the output, whatever becomes of it. True if it was replaced. */
export function shorten(output: ShellOutput, stateFolder: string, settings: SharedSettings): boolean {
  const id = newEventId();
  let outcome: Shortened | string = 'fault';
  try {
    outcome = replace(output, id, stateFolder, settings);
    return typeof outcome !== 'string';
  } finally {
    const { agent, threadId, command, exitCode, rawBytes, baselineBytes } = output;
    const result =
      typeof outcome === 'string'
        ? { replaced: false, family: null, reason: outcome, sentBytes: baselineBytes }
        : { replaced: true, family: outcome.family, reason: outcome.reason, sentBytes: bytesIn(outcome.text) };
    const seen = { agent, threadId, command, exitCode, rawBytes, baselineBytes };
    appendEvent(stateFolder, settings, { type: 'compression', id, ...seen, ...result });
  }
}

/** The text that the agent was given, or the reason why its output stands. */
function replace(output: ShellOutput, id: string, stateFolder: string, settings: SharedSettings): Shortened | string {
  const { replacement, command, cwd } = output;
  if (typeof replacement === 'string') return replacement;
  if (output.rawBytes > MAX_OUTPUT_BYTES) return 'too-large';
  if (OPTS_OUT.test(command)) return 'switched-off';
  if (SAVED_OUTPUT.test(command) || `${cwd} ${command}`.includes(basename(stateFolder))) return 'saved-output';

  const raw = replacement.read();
  const notice = noticeFor(savedOutputPaths(stateFolder, id).raw);
  const shortened = shortenedText(output, replacement, raw.toString(), notice);
  if (typeof shortened === 'string') return shortened;

  saveOutput(stateFolder, id, { raw, sent: settings.telemetry ? shortened.text : null });
  replacement.deliver(shortened.text);
  return shortened;
}

function shortenedText(output: ShellOutput, replacement: Replacement, raw: string, notice: string): Shortened | string {
  const { limit, agentCuts, opening, closing } = replacement;
  if (noticedOutputs(raw.slice(-NOTICE_REACH)).length > 0) return 'already-shortened';
  const compressed = compress({ command: output.command, output: raw, exitCode: output.exitCode, maxBytes: limit });
  if (compressed.reason.startsWith('internal-error')) throw new Error(`The compressor failed: ${compressed.reason}`);
  const savesEnding = agentCuts === 'ending' && FOUND_LITTLE.includes(compressed.reason);
  if (!compressed.changed && !savesEnding) return compressed.reason;

  const framed = (body: string) => [...opening, body.trimEnd(), notice, ...closing].join('\n');
  // The agent would drop the rest for good, so even a plain cut of ours, which names the original, is a gain.
  const mayCut = agentCuts === 'middle' || agentCuts === 'ending';
  const body = mayCut ? bothEnds(compressed.text, limit - framed('').length) : compressed.text;
  const text = framed(body);
  if (!mayCut && bytesIn(text) > limit) return 'still-too-long';

  // Where the agent cuts blindly, the point is to show what matters, even if that takes more room than its cut.
  const toBeat = agentCuts ? output.rawBytes : output.baselineBytes;
  if (toBeat - bytesIn(text) < Math.max(MIN_SAVING_BYTES, toBeat * MIN_SAVING_SHARE)) return 'barely-shrinks';
  return { text, family: compressed.family, reason: body === compressed.text ? compressed.reason : 'both-ends' };
}

function bytesIn(text: string): number {
  return Buffer.byteLength(text);
}
