import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { programBehind } from '../../workspace/programs';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import type { Choices } from '../driver';
import { DRIVERS } from '../drivers';
import { markStart } from '../launch';
import { digestOf, mentionOf, messageFor } from '../message';
import type { AgentRequest } from '../turn';
import { takesOption } from '../versions';
import { deliveryFor } from './delivery';
import type { TerminalHandle } from './handle';
import { jobScript, launcherCommand } from './posix-launcher';
import { removeFolder, runFiles, runsFolder } from './run-folder';
import type { TerminalCommand } from './terminals';
import { windowsCommand, windowsDelivery } from './windows-launcher';

interface Launch {
  handle: TerminalHandle;
  command: TerminalCommand;
}

/** Writes a launch's files, and returns the command that a terminal must run. */
export async function prepareLaunch(
  request: AgentRequest,
  choices: Choices,
  { folder, env }: { folder: string; env: Environment },
): Promise<Launch> {
  // A full or read-only state folder must not keep the prompt from the agent.
  return prepareIn(runsFolder(folder), request, choices, env).catch(() =>
    prepareIn(env.TMPDIR || tmpdir(), request, choices, env),
  );
}

async function prepareIn(parent: string, request: AgentRequest, choices: Choices, env: Environment): Promise<Launch> {
  const { agent, cwd, resume } = request;
  const driver = DRIVERS[agent.id];
  const message = messageFor(request, driver);
  const program = process.platform === 'win32' ? await programBehind(agent.executable, env) : null;
  const delivery = program ? windowsDelivery(message, program, driver) : deliveryFor(message, driver);

  const answers = await Promise.all(driver.newerOptions.map((option) => takesOption(agent, option, env)));
  const start = await markStart(request, env);
  const files = runFiles(parent, start.id);
  const sent = delivery === 'mention' ? mentionOf(files.prompt) : message;
  const promptFolder = delivery === 'mention' ? files.promptFolder : null;

  makePrivateFolder(files.promptFolder);
  try {
    const plugin = (await driver.writePlugin(files.plugin, request.hooks ?? null)) ? files.plugin : null;
    const { images = [] } = request;
    const args = driver.terminalArgs({
      id: start.id,
      resume,
      args: request.args,
      choices,
      promptFolder,
      plugin,
      images,
      takes: driver.newerOptions.filter((_, index) => answers[index]),
    });
    const command = program ? windowsCommand(program, args, sent, cwd) : launcherCommand(files, cwd);
    const job = { ...agent, args, cwd, delivery, storageVariable: driver.storageVariable };
    await writeFile(files.prompt, message, { mode: OWNER_ONLY_FILE });
    if (!program) await writeFile(files.job, jobScript(job, files), { mode: OWNER_ONLY_FILE });
    start.messageDigest = digestOf(sent);
    const handle: TerminalHandle = { v: 1, agent: agent.id, start, parent, args: request.args, choices };
    return { command: { ...command, env: request.env }, handle };
  } catch (error) {
    await removeFolder(files.folder);
    throw error;
  }
}
