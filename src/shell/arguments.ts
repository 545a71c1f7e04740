// A program's name, options and operands.
import type { ShellWord } from './parse';

export interface Arguments {
  /** Joined short options stand one by one, and `--name=value` is split. */
  options: { name: string; value?: ShellWord }[];
  operands: ShellWord[];
  /** Every option is in the syntax, and no variable can hold another. */
  isUnderstood: boolean;
  has(...names: string[]): boolean;
  valuesOf(...names: string[]): ShellWord[];
}

/** Without its folder, its extension on Windows, and the version in `prisma@latest`. */
export function programOf(word: string): string {
  return word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$|(?<=.)@[^@]*$/, '');
}

export const setOf = (...lists: string[]): Set<string> => new Set(lists.join(' ').split(' '));

/**
 * `syntax` is the short options as getopt takes them, and then the long ones: `'rft: force target-directory:'`.
 * One colon marks an option that takes a value, and two mark one whose value, if any, is joined to it.
 * With `stopsAtOperand`, all from the first operand on are operands, as for `sudo`.
 */
export function readArguments(args: ShellWord[], syntax = '', stopsAtOperand = false): Arguments {
  const [short = '', ...long] = syntax.split(' ');
  const options: Arguments['options'] = [];
  let operands: ShellWord[] = [];
  let isUnderstood = true;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as ShellWord;
    const { text } = word;
    const isOption = text.startsWith('-') && text !== '-';
    if (text === '--' || (stopsAtOperand && !isOption)) {
      operands = operands.concat(args.slice(isOption ? at + 1 : at));
      break;
    }
    isUnderstood &&= word.isLiteral;
    if (!isOption) operands.push(word);
    else if (text.startsWith('--')) {
      const [name = ''] = text.split('=', 1);
      const takesValue = long.includes(`${name.slice(2)}:`);
      isUnderstood &&= takesValue || long.includes(name.slice(2));
      const joined = name === text ? undefined : { ...word, text: text.slice(name.length + 1) };
      options.push({ name, value: joined ?? (takesValue ? args[++at] : undefined) });
    } else {
      for (let index = 1; index < text.length; index++) {
        const letter = text.charAt(index);
        isUnderstood &&= short.includes(letter);
        if (!short.includes(`${letter}:`)) options.push({ name: `-${letter}` });
        else {
          const rest = text.slice(index + 1);
          const isJoined = rest !== '' || short.includes(`${letter}::`);
          options.push({ name: `-${letter}`, value: isJoined ? { ...word, text: rest } : args[++at] });
          break;
        }
      }
    }
  }
  return {
    options,
    operands,
    isUnderstood,
    has: (...names) => options.some(({ name }) => names.includes(name)),
    valuesOf: (...names) => options.flatMap(({ name, value }) => (value && names.includes(name) ? value : [])),
  };
}
