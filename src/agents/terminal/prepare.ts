import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { pathInside, realPath } from '../../workspace/paths';
import { programBehind } from '../../workspace/programs';
import {
  type Environment,
  isSwitchedOn,
  makePrivateFolder,
  OWNER_ONLY_FILE,
  userHome,
} from '../../workspace/state-folder';
import type { ChannelPlan } from '../channel';
import type { Choices, TerminalLaunch } from '../driver';
import { DRIVERS } from '../drivers';
import { argsOf, markStart } from '../launch';
import { digestOf, mentionOf, messageFor } from '../message';
import type { AgentRequest } from '../turn';
import { linesFolder } from '../typed/offer';
import { takesOption, versionBelow } from '../versions';
import type { TerminalHandle } from './handle';
import { handoverFor } from './handover';
import { jobScript, launcherCommand } from './posix-launcher';
import { type RunFiles, removeFolder, runFiles, runsFolder } from './run-folder';
import type { TerminalCommand } from './terminals';
import { windowsCommand, windowsHandover } from './windows-launcher';

interface Launch {
  handle: TerminalHandle;
  command: TerminalCommand;
}

interface LaunchOptions {
  folder: string;
  env: Environment;
  publicKey: string;
  /** Why this launch must do without a channel. */
  channelProblem?: string;
}

/** Writes a launch's files, and returns the command that a terminal must run. */
export async function prepareLaunch(request: AgentRequest, choices: Choices, options: LaunchOptions): Promise<Launch> {
  // A full or read-only state folder must not keep the prompt from the agent.
  return prepareIn(runsFolder(options.folder), request, choices, options).catch(() =>
    prepareIn(options.env.TMPDIR || tmpdir(), request, choices, options),
  );
}

/** Tells whether a running agent was launched as this request would launch it. */
export function stampOf({ args, hooks, cwd, rollsOver = false }: AgentRequest): string {
  return digestOf(JSON.stringify([args, hooks ?? null, cwd, rollsOver]));
}

async function prepareIn(
  parent: string,
  request: AgentRequest,
  choices: Choices,
  options: LaunchOptions,
): Promise<Launch> {
  const { agent, cwd, resume, images = [], mode = null } = request;
  const { env } = options;
  const driver = DRIVERS[agent.id];
  const message = messageFor(request, driver);
  const program = process.platform === 'win32' ? await programBehind(agent.executable, env) : null;
  const handover = program ? windowsHandover(message, program, driver) : handoverFor(message, driver);

  const [oldVersion, ...isTaken] = await Promise.all([
    driver.channelSince ? versionBelow(agent, driver.channelSince, env) : null,
    ...driver.newerOptions.map((option) => takesOption(agent, option, env)),
  ]);
  const takes = driver.newerOptions.filter((_, index) => isTaken[index]);
  const start = await markStart(request, env);
  const files = runFiles(parent, start.id);
  const sent = handover === 'mention' ? mentionOf(files.prompt) : message;
  const promptFolder = handover === 'mention' ? files.promptFolder : null;

  makePrivateFolder(files.promptFolder);
  try {
    makePrivateFolder(files.channel);
    const launch: TerminalLaunch = {
      id: start.id,
      resume,
      args: await argsOf(request, files.folder, env),
      choices,
      promptFolder,
      plugin: null,
      images,
      takes,
    };
    const problem = options.channelProblem ?? request.channelProblem ?? channelProblem(request, files, env, oldVersion);
    const first = { cwd, mode, isCommand: request.slashCommand };
    const plan: ChannelPlan = problem ? { problem } : driver.planChannel(launch, first, files.channel);
    const { server = null, waitsForChannel = false } = 'problem' in plan ? {} : plan;
    if (request.slashCommand && !waitsForChannel) driver.assertRunsCommands();
    const mailbox =
      'problem' in plan ? null : { folder: files.channel, publicKey: options.publicKey, lines: linesFolder(env) };
    if (await driver.writePlugin(files.plugin, request.hooks ?? null, mailbox)) launch.plugin = files.plugin;

    const args = driver.terminalArgs(launch);
    const command = program ? windowsCommand(program, args, sent, cwd) : launcherCommand(files, cwd);
    const job = {
      ...agent,
      args,
      cwd,
      server,
      handover: waitsForChannel ? null : handover,
      storageVariable: driver.storageVariable,
    };
    if (!waitsForChannel) await writeFile(files.prompt, message, { mode: OWNER_ONLY_FILE });
    if (!program) await writeFile(files.job, jobScript(job, files), { mode: OWNER_ONLY_FILE });
    start.messageDigest = digestOf(sent);
    const channel = 'problem' in plan ? plan : { stamp: stampOf(request), waitsForChannel };
    const handle: TerminalHandle = { v: 1, agent: agent.id, start, parent, args: request.args, choices, channel };
    return {
      command: { ...command, env: { ...((mailbox || request.rollsOver) && driver.pluginEnv), ...request.env } },
      handle,
    };
  } catch (error) {
    await removeFolder(files.folder);
    throw error;
  }
}

function channelProblem(
  { agent, cwd, args }: AgentRequest,
  files: RunFiles,
  env: Environment,
  oldVersion: string | null,
): string | null {
  const disabled = env.PROMPTPILOT_CHANNEL_DISABLE;
  if (isSwitchedOn(disabled) || disabled === agent.id) return 'PROMPTPILOT_CHANNEL_DISABLE is set.';
  if (process.platform === 'win32') return 'On Windows each follow-up needs a restart.';
  if (oldVersion) return `${agent.name} ${oldVersion} is too old to take a follow-up while it runs.`;
  // Whoever can write there can speak as the user. Any folder in the arguments may be one that they open for writing.
  const named = args.map((arg) =>
    resolve(
      cwd,
      arg.replace(/^--add-dir=/, '').replace(/^~(?=\/|$)/, () => userHome(env)),
    ),
  );
  const writable = [cwd, '/tmp', env.TMPDIR || tmpdir(), ...named].filter((folder) => existsSync(folder)).map(realPath);
  const isInReach = writable.some((folder) => pathInside(folder, realPath(files.channel)) !== null);
  return isInReach ? "PromptPilot's files lie where a sandboxed agent may write, so it opens no channel." : null;
}
