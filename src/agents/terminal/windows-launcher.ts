// On Windows the agent is the terminal's own process, because cmd.exe cuts and expands a shim's arguments.
import { win32 } from 'node:path';
import type { Driver } from '../driver';
import type { TerminalCommand } from './terminals';

/** A command line ends at 32,767 characters, and quoting can double a message. */
const MAX_ARGUMENT_LENGTH = 8000;
/** The shims of npm, pnpm and Yarn name their target relative to their own folder, just before `%*`. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)\\?([^"\r\n]+)" +%\*/;

interface WindowsProgram {
  command: [string, ...string[]];
  /** Whether arguments would still pass through cmd.exe. */
  isShim: boolean;
}

/** `shim` is the text of a .cmd or .bat file, else null. `node` is node.exe, if there is one. */
export function resolveProgram(executable: string, shim: string | null, node: string | null): WindowsProgram {
  const relative = shim && SHIM_TARGET.exec(shim)?.[1];
  const target = relative ? win32.resolve(win32.dirname(executable), relative) : '';
  if (/\.exe$/i.test(target)) return { command: [target], isShim: false };
  if (/\.[cm]?js$/i.test(target) && node) return { command: [node, target], isShim: false };
  return { command: [executable], isShim: shim !== null };
}

export function windowsDelivery(message: string, program: WindowsProgram, driver: Driver): 'argument' | 'mention' {
  const isPlain = message.length <= MAX_ARGUMENT_LENGTH && !/\$\{|\0/.test(message);
  return isPlain && !program.isShim && !driver.takesAsSubcommand(message) ? 'argument' : 'mention';
}

/** Transient, because nothing would stop a revived terminal from sending the message again. */
export function windowsCommand(program: WindowsProgram, args: string[], message: string, cwd: string): TerminalCommand {
  const [shellPath, ...leading] = program.command;
  const shellArgs = [...leading, ...args, '--', message];
  const withVariable = [shellPath, cwd, ...shellArgs].find((text) => text.includes('${'));
  if (withVariable) throw new Error(`the editor would replace the "\${" in ${withVariable}. Rename it.`);
  return { shellPath, shellArgs, cwd, isTransient: true };
}
