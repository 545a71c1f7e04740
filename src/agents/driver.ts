import * as z from 'zod';
import type { Provider } from '../models/providers';
import type { ModelReply, ModelRequest, Transport } from '../models/transport';
import type { Billing } from '../models/usage';
import type { Environment } from '../workspace/state-folder';
import type { Lists } from './activity';
import type { Channel, ChannelPlace, ChannelPlan } from './channel';
import type { LaunchHooks } from './hooks/runtime';
import type { HookSetup } from './hooks/setup';
import type { Login } from './login';
import type { ObservedTurn } from './observed-turn';
import type { AgentMode, AgentOutcome, InstalledAgent } from './turn';
import type { Line } from './typed/line';

/** How an agent is run. Each agent's folder supplies one, beside its profile. */
export interface Mailbox {
  folder: string;
  /** Of the key that signs what is put there. */
  publicKey: string;
  /** The folder for offers to read a typed prompt. */
  lines: string;
}

export interface Driver {
  login(agent: InstalledAgent, env: Environment): Promise<Login>;
  /** What it offers before it has been launched. Asking starts the program, and makes no request to a model. */
  askOffers(agent: InstalledAgent, cwd: string, env: Environment): Promise<Lists>;
  smallModel: SmallModel;
  /** Its usual model, in a thread that cannot write and is not kept. It may read `folder`; with null it has no tools. */
  reviewer(agent: InstalledAgent, folder: string | null, billing: Billing, env: Environment): Promise<Transport>;
  hooks: HookSetup;
  /** The files of a folder that it would obey without a terminal, although the user has not trusted that folder. */
  untrustedSettings(cwd: string, env: Environment): string[];
  steerable: Steerable;
  /** Without its channel, Plan is only a read-only sandbox. */
  plansOnlyByChannel: boolean;
  /** The environment variable that moves the agent's own files. */
  storageVariable: string;
  /** Whether the agent would take this message for a command of its own. */
  takesAsCommand(message: string): boolean;
  /** Whether it could take this message for a subcommand, were it an argument. */
  takesAsSubcommand(message: string): boolean;
  /** Whether its terminal interface accepts the first message on standard input. */
  readsInputInTerminal: boolean;
  /** It refuses a longer message, even on standard input. */
  maxMessageLength: number;
  /** Options that an older version refuses. */
  newerOptions: string[];
  /** The first version whose channel we trust, where an older one would open it too. */
  channelSince: string | null;
  /** The arguments that select a model and a mode. */
  choicesFor(model: string | null, mode: AgentMode | null): Choices;
  argsWithChoices(args: string[], choices: Choices): string[];
  /** What the message needs for the agent's terminal to attach these images. */
  imageMentions(images: string[]): string[];
  /** Repeats the task's mentions of files that the agent would not see where they stand. */
  missedMentions?(task: string, cwd: string): string[];
  /** Its terminal leaves out a larger image. */
  maxImageBytes: number;
  /** Throws if the agent would give a slash command in its first message to the model as text. */
  assertRunsCommands(): void;
  /** Arguments for a run that reads the message on standard input and prints JSON lines. */
  headlessArgs(launch: Launch): string[];
  /** What that run reads. */
  headlessInput(message: string, images: string[]): Promise<string>;
  readEvent(event: unknown): HeadlessNews;
  /** Arguments for the terminal interface, up to the message. */
  terminalArgs(launch: TerminalLaunch): string[];
  /** Writes a plugin for one launch into `folder`. False if there is nothing to load. */
  writePlugin(folder: string, hooks: LaunchHooks | null, mailbox: Mailbox | null): Promise<boolean>;
  /** What a launch that has a channel, or rolls over, adds to its environment. */
  pluginEnv: Record<string, string>;
  /** For an agent whose managed settings can forbid that plugin. */
  pluginBan: PluginBan | null;
  /** `folder` is for the channel's files. */
  planChannel(launch: TerminalLaunch, first: FirstMessage, folder: string): ChannelPlan;
  openChannel(place: ChannelPlace): Channel;
  /** The arguments that keep a thread small in mid-turn. */
  rolloverArgs(place: RolloverPlace, env: Environment): Promise<string[]>;
  findTranscript(threadId: string, env: Environment): Promise<string | null>;
  isArchived(threadId: string, env: Environment): Promise<boolean>;
  watch(start: WatchStart, env: Environment): Watcher;
}

/** The agent's own login, used for the small model. */
export interface SmallModel {
  provider: Provider;
  model: string;
  /** Whether an account with this billing is likely to have `model`. */
  isLikelyOn(billing: Billing): boolean;
  transport(agent: InstalledAgent, model: string, billing: Billing, env: Environment): Transport;
  /** Asks the agent that a prompt was typed in. Null where that cannot be reached. */
  askRunning(running: RunningAgent, model: string, request: ModelRequest): Promise<ModelReply | null>;
}

export interface RunningAgent {
  line: Line | null;
  /** The folder of its channel, if we launched it. */
  channel: string | null;
  env: Environment;
}

export interface PluginBan {
  /** A sentence that says what is forbidden, or null. It starts the program. */
  ask(agent: InstalledAgent, env: Environment): Promise<string | null>;
  /** The user's arguments, with the launch's hooks given another way. */
  argsWithHooks(args: string[], hooks: LaunchHooks): string[];
}

/** What a running turn can be sent: `text` is without mentions of files and without images. */
export type Steerable = 'anything' | 'text';

/** What one printed event adds to what is known about a headless run. */
export type HeadlessNews = Partial<Pick<AgentOutcome, 'threadId' | 'lastMessage' | 'error' | 'denied' | 'quota'>> & {
  progress?: string[];
  completed?: true;
};

/** What the user picked inside the agent's terminal, as the arguments that pick it again. */
export const Choices = z.object({
  model: z.array(z.string()).optional(),
  effort: z.array(z.string()).optional(),
  mode: z.array(z.string()).optional(),
});
export type Choices = z.infer<typeof Choices>;

export interface Launch {
  resume: string | null;
  args: string[];
  choices: Choices;
  images: string[];
  /** The folder of the launch's plugin, if it has one. */
  plugin: string | null;
}

export interface TerminalLaunch extends Launch {
  /** A new UUID, for an agent that lets us name a fresh thread. */
  id: string;
  /** The folder of a prompt file that the agent must be able to read. */
  promptFolder: string | null;
  /** Those of the driver's `newerOptions` that the installed agent takes. */
  takes: string[];
}

export interface RolloverPlace {
  /** The user's own. */
  args: string[];
  cwd: string;
  /** Where it may write files for this launch. */
  folder: string;
}

export interface FirstMessage {
  cwd: string;
  isCommand: boolean;
  mode: AgentMode | null;
}

export const WatchStart = z.object({
  id: z.string(),
  cwd: z.string(),
  launchedAt: z.number(),
  /** The thread, where it is known beforehand, and the size that its transcript had. */
  thread: z.object({ id: z.string(), offset: z.number() }).nullable(),
  /** Identifies the launched message without storing it. */
  messageDigest: z.string().nullable(),
  slashCommand: z.boolean(),
});
export type WatchStart = z.infer<typeof WatchStart>;

/** Follows one launch of an agent through the files that the agent keeps. */
export interface Watcher {
  /** Reads what is new. `pid` is the agent's process, or null when it is not running. */
  poll(pid: number | null): Promise<void>;
  /** The launched turn, then those typed in the terminal. A later one without a prompt is no turn. */
  readonly turns: readonly [ObservedTurn, ...ObservedTurn[]];
  /** The thread that the process has open. */
  threadId(): string | null;
  /** Whether the agent has got past its start-up dialogs. */
  isReady(): boolean;
  /** Whether it is at work on something that is not, or not yet, a turn, such as compacting. */
  isOccupied(): boolean;
  awaitsApproval(): boolean;
  backgroundTasks(): string[];
  choices(): Choices;
  /** A thread that the next turn must continue, because it is in a mode that no argument can select. */
  threadToKeep(): string | null;
}
