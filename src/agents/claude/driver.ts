import { MAX_MENTIONED_BYTES } from '../../text/image-limits';
import { withoutOptions } from '../arguments';
import type { Choices, Driver, Launch } from '../driver';
import { openMod } from './channel/channel';
import { completeOnLine } from './channel/small-model';
import { claudeHookSetup } from './hooks/setup';
import { untrustedSettings } from './hooks/trust';
import { claudeLogin } from './login';
import { missedMentions } from './mentions';
import { PERMISSION_MODES } from './modes';
import { claudeLists } from './offers';
import { pluginBan, writePlugin } from './plugin';
import { readPrintEvent } from './print-events';
import { inputArgs, printInput } from './print-input';
import { claudeReviewer } from './reviewer';
import { claudeRolloverArgs } from './rollover/plugin';
import { claudeTransport } from './small-model';
import { findTranscript } from './transcript/storage';
import { watchClaude } from './transcript/watch';

const SKIP_PERMISSIONS = '--dangerously-skip-permissions';

export const claudeDriver: Driver = {
  login: claudeLogin,
  askOffers: claudeLists,
  // An alias, so that it also resolves on Bedrock and Vertex.
  smallModel: {
    provider: 'anthropic',
    model: 'haiku',
    isLikelyOn: () => true,
    transport: claudeTransport,
    askRunning: completeOnLine,
  },
  reviewer: claudeReviewer,
  hooks: claudeHookSetup,
  untrustedSettings,
  steerable: 'text',
  plansOnlyByChannel: false,
  storageVariable: 'CLAUDE_CONFIG_DIR',
  takesAsCommand: (message) => /^(\/|(exit|quit|:w?q!?)$)/.test(message.trim()),
  // Some subcommands are hidden and new ones appear, so no lone word is safe.
  takesAsSubcommand: (message) => /^[a-z][a-z-]*$/.test(message),
  readsInputInTerminal: true,
  maxMessageLength: Number.POSITIVE_INFINITY,
  newerOptions: [],
  channelSince: null,
  choicesFor: (model, mode) => ({
    ...(model && { model: ['--model', model] }),
    ...(mode && { mode: ['--permission-mode', PERMISSION_MODES[mode]] }),
  }),
  argsWithChoices,
  imageMentions: (images) => images.map((path) => `@"${path}"`),
  missedMentions,
  maxImageBytes: MAX_MENTIONED_BYTES,
  assertRunsCommands() {},
  headlessArgs: (launch) => [
    ...commonArgs(launch),
    ...['--print', '--output-format', 'stream-json', '--verbose'],
    ...inputArgs(launch.images),
    ...(launch.resume ? [`--resume=${launch.resume}`] : []),
  ],
  headlessInput: printInput,
  readEvent: readPrintEvent,
  terminalArgs: (launch) => [
    ...commonArgs(launch),
    ...(launch.promptFolder ? ['--add-dir', launch.promptFolder] : []),
    launch.resume ? `--resume=${launch.resume}` : `--session-id=${launch.id}`,
  ],
  writePlugin,
  // It would load the mod again whenever its file changes, and the agent may be able to write that.
  pluginEnv: { CLAUDE_CODE_PLUGIN_DIR_WATCH: '0' },
  pluginBan,
  planChannel: () => ({ server: null, waitsForChannel: false }),
  openChannel: openMod,
  rolloverArgs: claudeRolloverArgs,
  findTranscript,
  isArchived: async () => false,
  watch: watchClaude,
};

function commonArgs({ args, choices, plugin }: Launch): string[] {
  return [...argsWithChoices(args, choices), ...(plugin ? [`--plugin-dir=${plugin}`] : [])];
}

function argsWithChoices(args: string[], choices: Choices): string[] {
  const chosen = Object.values(choices).flat();
  const overridden = chosen.filter((arg) => arg.startsWith('--'));
  // This flag would beat the chosen mode. Its milder twin keeps the bypass among the modes on offer.
  const yielding = (arg: string) =>
    choices.mode && arg === SKIP_PERMISSIONS ? '--allow-dangerously-skip-permissions' : arg;
  return [...withoutOptions(args, overridden).map(yielding), ...chosen];
}
