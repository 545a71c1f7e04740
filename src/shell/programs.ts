// The files that well-known programs write or remove, read from their arguments.
import type { ShellWord } from './parse';

export interface CommandEffects {
  writes?: ShellWord[];
  removes?: ShellWord[];
  /** Each source is written to the destination, or into it if that is a folder. */
  copies?: { sources: ShellWord[]; destination: ShellWord | undefined };
}

const POWERSHELL_SWITCH = /^-(?:force|recurse|append|nonewline|passthru|noclobber|verbose|confirm.*)$/i;

export function effectsOf(program: string, args: ShellWord[]): CommandEffects {
  const hasFlag = (flag: RegExp): boolean => args.some(({ text }) => flag.test(text));
  if (hasFlag(/^(?:--help|--dry-run|-whatif)$/i)) return {};
  switch (program) {
    case 'tee':
      return { writes: operands(args) };
    case 'touch':
    case 'truncate':
      return { writes: operands(args, /^(?:-[srdt]|--size|--reference)$/) };
    case 'rm':
    case 'rmdir':
    case 'unlink':
    case 'shred':
    case 'del':
      return { removes: operands(args) };
    case 'cp':
    case 'ln':
    case 'install':
      return { copies: transfer(args) };
    case 'mv':
      return { copies: transfer(args), removes: transfer(args).sources };
    case 'sed':
    case 'gsed':
    case 'perl': {
      if (!hasFlag(/^(?:-[nErsuzpl0]*i|--in-place)/)) return {};
      const script = /^(?:-[nErsuzpl0]*i?[ef]|--expression|--file)$/;
      const files = operands(args, script).filter(({ text }) => text !== '');
      return { writes: hasFlag(script) || hasFlag(/^--expression=/) ? files : files.slice(1) };
    }
    case 'dd':
      return {
        writes: args.filter(({ text }) => text.startsWith('of=')).map((arg) => ({ ...arg, text: arg.text.slice(3) })),
      };
    case 'curl':
    case 'sort':
      return { writes: valuesOf(args, /^(?:-[sSLf]*o|--output)$/) };
    case 'wget':
      return { writes: valuesOf(args, /^-q?O$/).filter(({ text }) => text !== '-') };
    default:
      return powerShellEffects(program, args);
  }
}

function powerShellEffects(program: string, args: ShellWord[]): CommandEffects {
  const unnamed = operands(args, { test: (flag) => !POWERSHELL_SWITCH.test(flag) });
  const [path, second] = [...valuesOf(args, /^-(?:literal|file)?path$/i), ...unnamed];
  if (!path) return {};
  const copies = { sources: [path], destination: valuesOf(args, /^-destination$/i)[0] ?? second };
  if (/^(?:(?:set|add|clear)-content|out-file|tee-object)$/.test(program)) return { writes: [path] };
  if (program === 'new-item')
    return args.some(({ text }) => /^(?:directory|-name)$/i.test(text)) ? {} : { writes: [path] };
  if (program === 'remove-item' || program === 'rename-item') return { removes: [path] };
  if (program === 'move-item') return { copies, removes: [path] };
  return program === 'copy-item' ? { copies } : {};
}

function transfer(args: ShellWord[]): NonNullable<CommandEffects['copies']> {
  const files = operands(args, /^(?:-[tmogS]|--target-directory)$/);
  const [folder] = valuesOf(args, /^(?:-t|--target-directory)$/);
  if (args.some(({ text }) => text.startsWith('--target-directory=')))
    return { sources: files, destination: undefined };
  return folder ? { sources: files, destination: folder } : { sources: files.slice(0, -1), destination: files.at(-1) };
}

/** The arguments that are neither options nor the values of those that `takesValue` matches. */
function operands(args: ShellWord[], takesValue?: Pick<RegExp, 'test'>): ShellWord[] {
  const end = args.findIndex(({ text }) => text === '--');
  const isOption = (word: ShellWord | undefined): word is ShellWord => word?.text.startsWith('-') ?? false;
  return args.filter((arg, index) => {
    if (end >= 0 && index > end) return true;
    const before = args[index - 1];
    return !isOption(arg) && !(isOption(before) && takesValue?.test(before.text));
  });
}

function valuesOf(args: ShellWord[], option: RegExp): ShellWord[] {
  return args.filter((_, index) => option.test(args[index - 1]?.text ?? ''));
}
