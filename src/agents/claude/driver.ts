import { withoutOptions } from '../arguments';
import type { Driver, TerminalLaunch } from '../driver';
import { readPrintEvent } from './print-events';
import { findTranscript } from './transcript/storage';
import { watchClaude } from './transcript/watch';

const SKIP_PERMISSIONS = '--dangerously-skip-permissions';

export const claudeDriver: Driver = {
  storageVariable: 'CLAUDE_CONFIG_DIR',
  takesAsCommand: (message) => /^(\/|(exit|quit|:w?q!?)$)/.test(message.trim()),
  // Some subcommands are hidden and new ones appear, so no lone word is safe.
  takesAsSubcommand: (message) => /^[a-z][a-z-]*$/.test(message),
  readsInputInTerminal: true,
  maxMessageLength: Number.POSITIVE_INFINITY,
  headlessArgs: (args, resume) => [
    ...args,
    ...['--print', '--output-format', 'stream-json', '--verbose'],
    ...(resume ? [`--resume=${resume}`] : []),
  ],
  readEvent: readPrintEvent,
  terminalArgs: (launch) => [
    ...argsWithChoices(launch),
    ...(launch.promptFolder ? ['--add-dir', launch.promptFolder] : []),
    launch.resume ? `--resume=${launch.resume}` : `--session-id=${launch.id}`,
  ],
  findTranscript,
  watch: watchClaude,
};

function argsWithChoices({ args, choices }: TerminalLaunch): string[] {
  const chosen = Object.values(choices).flat();
  const overridden = chosen.filter((arg) => arg.startsWith('--'));
  // This flag would beat the chosen mode. Its milder twin keeps the bypass among the modes on offer.
  const yielding = (arg: string) =>
    choices.mode && arg === SKIP_PERMISSIONS ? '--allow-dangerously-skip-permissions' : arg;
  return [...withoutOptions(args, overridden).map(yielding), ...chosen];
}
