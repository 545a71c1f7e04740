import { PROVIDERS } from '../../models/providers';
import { withoutFlags, withoutOptions } from '../arguments';
import type { Choices, Driver, Launch } from '../driver';
import { openServer } from './channel/channel';
import { planServer } from './channel/launch';
import { codexLists } from './channel/offers';
import { completeOnRunning } from './channel/small-model';
import { readExecEvent } from './exec-events';
import { codexHookSetup } from './hooks/setup';
import { codexLogin } from './login';
import { codexReviewer } from './reviewer';
import { codexRolloverArgs } from './rollover';
import { codexTransport } from './small-model';
import { findRollout, isArchived } from './transcript/storage';
import { watchCodex } from './transcript/watch';

const EXEC_FLAGS = ['--json', '--skip-git-repo-check'];
/** In the shared daemon a turn would get another terminal's environment and outlive its own terminal. */
const NO_DAEMON = '--no-daemon';
const MODE_OPTIONS = ['--sandbox', '-s', '--ask-for-approval', '-a'];
const MODE_FLAGS = ['--approve-for-me', '--dangerously-bypass-approvals-and-sandbox', '--yolo'];

// Codex refuses a repeated flag. Ours follow the user's, so that they also end an option that takes a list.
export const codexDriver: Driver = {
  login: codexLogin,
  askOffers: codexLists,
  smallModel: {
    provider: 'openai',
    model: PROVIDERS.openai.smallModel,
    // The billing is unknown on another provider.
    isLikelyOn: (billing) => billing !== 'unknown',
    transport: codexTransport,
    askRunning: completeOnRunning,
  },
  reviewer: codexReviewer,
  hooks: codexHookSetup,
  untrustedSettings: () => [],
  steerable: 'anything',
  plansOnlyByChannel: true,
  storageVariable: 'CODEX_HOME',
  takesAsCommand: (message) => message.startsWith('!'),
  takesAsSubcommand: () => false,
  readsInputInTerminal: false,
  maxMessageLength: 2 ** 20,
  newerOptions: [NO_DAEMON],
  channelSince: '0.177.0',
  choicesFor: (model, mode) => ({
    ...(model && { model: ['--model', model] }),
    ...(mode && { mode: ['--sandbox', mode === 'accept-edits' ? 'workspace-write' : 'read-only'] }),
  }),
  argsWithChoices,
  imageMentions: () => [],
  maxImageBytes: Number.POSITIVE_INFINITY,
  assertRunsCommands() {
    throw new Error('here it would take a slash command for text. Type it in Codex itself, or write a skill as $name.');
  },
  headlessArgs: (launch) => [
    'exec',
    ...withoutFlags(argsWithChoices(launch.args, launch.choices), EXEC_FLAGS),
    ...EXEC_FLAGS,
    ...stayHere(launch),
    ...(launch.resume ? ['resume', launch.resume] : []),
    ...imageArgs(launch),
    ...['--', '-'],
  ],
  headlessInput: async (message) => message,
  readEvent: readExecEvent,
  terminalArgs: (launch) => [
    ...(launch.resume ? ['resume', launch.resume] : []),
    ...stayHere(launch),
    ...interactiveArgs(launch),
    ...(launch.takes.includes(NO_DAEMON) ? [NO_DAEMON] : []),
  ],
  writePlugin: async () => false,
  pluginEnv: {},
  pluginBan: null,
  planChannel: (launch, first, folder) => planServer(interactiveArgs(launch), launch, first, folder),
  openChannel: openServer,
  rolloverArgs: codexRolloverArgs,
  findTranscript: findRollout,
  isArchived,
  watch: watchCodex,
};

/** A resumed thread would go back to the folder that it began in, which may be another checkout, or be gone. */
function stayHere({ resume, args }: Launch): string[] {
  return resume && !args.some((arg) => /^(?:-C|--cd(?:=|$)|--worktree$)/.test(arg)) ? ['--cd', '.'] : [];
}

function interactiveArgs(launch: Launch): string[] {
  return [...withoutFlags(argsWithChoices(launch.args, launch.choices), [NO_DAEMON]), ...imageArgs(launch)];
}

function imageArgs({ images }: Launch): string[] {
  // It would take the path for a list, and leave the image out without a word.
  const split = images.find((path) => path.includes(','));
  if (split) throw new Error(`at launch it takes no image with a comma in its path, as ${split} has.`);
  return images.map((path) => `--image=${path}`);
}

function argsWithChoices(args: string[], choices: Choices): string[] {
  const overridden = [...(choices.model ? ['--model', '-m'] : []), ...(choices.mode ? MODE_OPTIONS : [])];
  const kept = withoutFlags(withoutOptions(args, overridden), choices.mode ? MODE_FLAGS : []);
  return [...kept, ...Object.values(choices).flat()];
}
