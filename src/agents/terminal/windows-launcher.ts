// On Windows the agent is the terminal's own process, because cmd.exe cuts and expands a shim's arguments.
import type { Program } from '../../workspace/programs';
import type { Driver } from '../driver';
import type { TerminalCommand } from './terminals';

/** A command line ends at 32,767 characters, and quoting can double a message. */
const MAX_ARGUMENT_LENGTH = 8000;

export function windowsHandover(message: string, program: Program, driver: Driver): 'argument' | 'mention' {
  const isPlain = message.length <= MAX_ARGUMENT_LENGTH && !/\$\{|\0/.test(message);
  return isPlain && !program.isShim && !driver.takesAsSubcommand(message) ? 'argument' : 'mention';
}

/** Transient, because nothing would stop a revived terminal from sending the message again. */
export function windowsCommand(program: Program, args: string[], message: string, cwd: string): TerminalCommand {
  const [shellPath, ...leading] = program.command;
  const shellArgs = [...leading, ...args, '--', message];
  const withVariable = [shellPath, cwd, ...shellArgs].find((text) => text.includes('${'));
  if (withVariable) throw new Error(`the editor would replace the "\${" in ${withVariable}. Rename it.`);
  return { shellPath, shellArgs, cwd, isTransient: true };
}
