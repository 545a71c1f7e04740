import { programOf } from '../shell/arguments';

/** Options that come before a subcommand and take a value, as in `git -C web push`. */
const TAKES_A_VALUE = /^(?:-[Ccnf]|--(?:git-dir|work-tree|prefix|cwd|dir|filter|namespace|context|profile))$/;
const DOES_NOTHING = /^--(?:help|version|dry-run(?:=client|=server)?)$/;

/** Where the subcommand is among a program's arguments. */
export function subcommandAt(args: string[]): number {
  let at = 0;
  while (args[at]?.startsWith('-')) at += TAKES_A_VALUE.test(args[at] ?? '') ? 2 : 1;
  return at;
}

/** Whether `words` run the same program and subcommand as `command`, with each of its other words among the arguments. */
export function isCommand(command: string, [program = '', ...args]: string[]): boolean {
  const [wantedProgram = '', ...wanted] = command.trim().split(/\s+/);
  if (programOf(wantedProgram) !== programOf(program)) return false;
  if (args.some((arg) => DOES_NOTHING.test(arg) && !wanted.includes(arg))) return false;
  const [subcommand] = wanted;
  if (subcommand && !subcommand.startsWith('-') && args[subcommandAt(args)] !== subcommand) return false;
  return wanted.every((word) => hasArgument(args, word));
}

function hasArgument(args: string[], wanted: string): boolean {
  if (wanted === '--force' && args.some((arg) => /^-f$|^--force-with-lease/.test(arg))) return true;
  const isShortFlags = (word: string): boolean => /^-[a-z]{1,4}$/i.test(word);
  if (isShortFlags(wanted)) {
    const given = args.filter(isShortFlags).join('');
    return [...wanted].every((letter) => given.includes(letter));
  }
  // `HEAD:main` pushes to main.
  return args.some((arg) => arg === wanted || arg.startsWith(`${wanted}=`) || arg === `HEAD:${wanted}`);
}
