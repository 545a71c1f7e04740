import { withoutFlags, withoutOptions } from '../arguments';
import type { Driver, Launch } from '../driver';
import { readExecEvent } from './exec-events';
import { findRollout } from './transcript/storage';
import { watchCodex } from './transcript/watch';

const EXEC_FLAGS = ['--json', '--skip-git-repo-check'];
/** In the shared daemon a turn would get another terminal's environment and outlive its own terminal. */
const NO_DAEMON = '--no-daemon';
const MODE_OPTIONS = ['--sandbox', '-s', '--ask-for-approval', '-a'];
const MODE_FLAGS = ['--approve-for-me', '--dangerously-bypass-approvals-and-sandbox', '--yolo'];

// Codex refuses a repeated flag. Ours follow the user's, so that they also end an option that takes a list.
export const codexDriver: Driver = {
  storageVariable: 'CODEX_HOME',
  takesAsCommand: (message) => message.startsWith('!'),
  takesAsSubcommand: () => false,
  readsInputInTerminal: false,
  maxMessageLength: 2 ** 20,
  newerOptions: [NO_DAEMON],
  choicesFor: (model, mode) => ({
    ...(model && { model: ['--model', model] }),
    ...(mode && { mode: ['--sandbox', mode === 'accept-edits' ? 'workspace-write' : 'read-only'] }),
  }),
  headlessArgs: (launch) => [
    'exec',
    ...withoutFlags(argsWithChoices(launch), EXEC_FLAGS),
    ...EXEC_FLAGS,
    ...(launch.resume ? ['resume', launch.resume] : []),
    '-',
  ],
  readEvent: readExecEvent,
  terminalArgs: (launch) => [
    ...(launch.resume ? ['resume', launch.resume] : []),
    ...withoutFlags(argsWithChoices(launch), [NO_DAEMON]),
    ...(launch.takes.includes(NO_DAEMON) ? [NO_DAEMON] : []),
  ],
  writePlugin: async () => false,
  findTranscript: findRollout,
  watch: watchCodex,
};

function argsWithChoices({ args, choices }: Launch): string[] {
  const overridden = [...(choices.model ? ['--model', '-m'] : []), ...(choices.mode ? MODE_OPTIONS : [])];
  const kept = withoutFlags(withoutOptions(args, overridden), choices.mode ? MODE_FLAGS : []);
  return [...kept, ...Object.values(choices).flat()];
}
