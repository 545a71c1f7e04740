import { readFile, writeFile } from 'node:fs/promises';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import type { Choices } from '../driver';
import { DRIVERS } from '../drivers';
import { findProgram } from '../installed';
import { markStart } from '../launch';
import { digestOf, messageFor } from '../message';
import type { AgentRequest } from '../turn';
import { type Delivery, deliveryFor, mentionOf } from './delivery';
import type { TerminalHandle } from './handle';
import { jobScript, launcherCommand } from './posix-launcher';
import { runFiles } from './run-folder';
import type { TerminalCommand } from './terminals';
import { resolveProgram, windowsCommand, windowsDelivery } from './windows-launcher';

/** Writes a launch's files, and returns the command that a terminal must run. */
export async function prepareLaunch(
  request: AgentRequest,
  choices: Choices,
  { folder, env }: { folder: string; env: Environment },
): Promise<{ handle: TerminalHandle; command: TerminalCommand }> {
  const { agent, cwd, resume } = request;
  const driver = DRIVERS[agent.id];
  const message = messageFor(request, driver);
  const program = process.platform === 'win32' ? await windowsProgram(agent.executable, env) : null;
  const delivery: Delivery = program ? windowsDelivery(message, program, driver) : deliveryFor(message, driver);

  const start = await markStart(request, env);
  const files = runFiles(folder, start.id);
  const sent = delivery === 'mention' ? mentionOf(files.prompt) : message;
  const promptFolder = delivery === 'mention' ? files.promptFolder : null;
  const args = driver.terminalArgs({ id: start.id, resume, args: request.args, choices, promptFolder });
  const command = program ? windowsCommand(program, args, sent, cwd) : launcherCommand(files, cwd);

  makePrivateFolder(files.promptFolder);
  await writeFile(files.prompt, message, { mode: OWNER_ONLY_FILE });
  if (!program)
    await writeFile(files.job, jobScript({ ...agent, args, cwd, delivery }, files), { mode: OWNER_ONLY_FILE });

  const watchStart = { ...start, messageDigest: digestOf(sent) };
  return { command, handle: { v: 1, agent: agent.id, start: watchStart, args: request.args, choices } };
}

async function windowsProgram(executable: string, env: Environment) {
  const shim = /\.(cmd|bat)$/i.test(executable) ? await readFile(executable, 'utf8') : null;
  return resolveProgram(executable, shim, await findProgram('node.exe', env));
}
