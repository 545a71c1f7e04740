/** The log stores the short names that the hook and the compressor give. */
const REASONS = new Map(
  Object.entries({
    'already-shortened': 'it had already been shortened',
    'barely-shrinks': 'it would barely shrink',
    binary: 'it is not text',
    'both-ends': 'cut to its start and end, to fit the agent’s limit',
    'exact-data': 'the command asks for exact data',
    excluded: 'the setting compression.exclude names the command',
    fault: 'the hook failed; the doctor has the cause',
    'file-read': 'the agent was reading a file',
    filtered: 'the agent had filtered it already',
    housekeeping: 'the command only changed files or folders, or echoed',
    interrupted: 'the command was interrupted',
    'saved-output': 'the agent was reading an original',
    'script-does-more': 'Codex’s script does more than show this output',
    'script-succeeded': 'it succeeded in Codex’s code mode',
    short: 'it is short',
    shortened: 'shortened by rules',
    'small-diff': 'it is a small diff',
    'still-running': 'the command was still running',
    'still-too-long': 'it would still be too long for the agent',
    'structured-data': 'it is JSON or markup',
    'switched-off': 'the command switched compression off',
    'too-large': 'it is past the size limit',
    'too-many-lines': 'it has too many lines',
    'unknown-call': 'the call was not found in the transcript',
    unrecognised: 'no rule applies to it',
    unsure: 'the rules could have hidden a failure or a match',
  }),
);

/** Why an output was shortened or left alone, in words. */
export function outputReasonText(reason: string): string {
  return REASONS.get(reason) ?? reason;
}
