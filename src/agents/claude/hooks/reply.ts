// Claude Code's PostToolUse, which only successful commands reach.
import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { type JsonObject, objectAt, type ShellOutput, textAt } from '../../hooks/output';
import { existingCopy, newCopy } from './copy';
import { INLINE_CHARACTERS, previewBytes } from './limits';

export function claudeOutput(payload: JsonObject, reply: (answer: object) => void): ShellOutput {
  const response = objectAt(payload, 'tool_response');
  const stdout = textAt(response, 'stdout');
  // Left in the reply, these two would cut it down to a preview again.
  const { persistedOutputPath, persistedOutputSize: _, ...kept } = response;
  const file = typeof persistedOutputPath === 'string' ? persistedOutputPath : null;
  const rawBytes = file ? statSync(file).size : Buffer.byteLength(stdout);
  const threadId = textAt(payload, 'session_id');
  const transcripts = typeof payload.transcript_path === 'string' ? dirname(payload.transcript_path) : null;
  const copy = file ? existingCopy(file) : newCopy(transcripts, threadId);
  return {
    threadId,
    command: textAt(objectAt(payload, 'tool_input'), 'command'),
    cwd: textAt(payload, 'cwd'),
    // Set for an exit code that Claude Code does not count as a failure, such as diff's "files differ".
    exitCode: response.returnCodeInterpretation || response.interrupted || response.backgroundTaskId ? null : 0,
    rawBytes,
    baselineBytes: file ? previewBytes(stdout, file) : Buffer.byteLength(stdout),
    replacement: reasonToLeave(response) ?? {
      read: () => (file ? readFileSync(file) : Buffer.from(stdout)),
      agentCuts: file ? 'preview' : null,
      // A text that is most of the file is not worth many times the preview: the agent can search the file.
      limit: file ? Math.min(INLINE_CHARACTERS, Math.floor(rawBytes / 2)) : INLINE_CHARACTERS,
      opening: [],
      closing: copy.lines,
      copy: copy.path,
      deliver(text, raw) {
        copy.write(raw);
        reply({ hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { ...kept, stdout: text } } });
      },
    },
  };
}

function reasonToLeave(response: JsonObject): string | null {
  if (response.interrupted) return 'interrupted';
  if (response.backgroundTaskId) return 'still-running';
  return response.isImage ? 'binary' : null;
}
