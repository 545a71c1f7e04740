// What a program goes on to run.
import { readArguments, setOf } from './arguments';
import { literal, type ShellWord } from './parse';

export interface Inner {
  /** A program with its arguments, or a command line. */
  command: ShellWord[] | string;
  folder?: ShellWord;
  /** It is run for each of some files, so the wrapper's exit code is not its own, and it may be given more. */
  isRepeated?: boolean;
}

export interface Wrapping {
  inner: Inner[];
  /** The wrapper writes nothing itself, and `inner` is all that it runs. */
  isPlain: boolean;
}

/** Options, as `readArguments` takes them. */
const WRAPPERS: Record<string, string> = {
  sudo: 'AEHknSu:g:D: user: group: chdir: preserve-env non-interactive',
  doas: 'nu:',
  env: 'iu:C: unset: chdir: ignore-environment',
  command: 'pvV',
  builtin: '',
  exec: 'cla:',
  nice: 'n:0123456789 adjustment:',
  timeout: 'vs:k: signal: kill-after: foreground preserve-status',
  time: 'pvf:',
  stdbuf: 'i:o:e:',
  xargs: '0rtxn:I:L:P:d:s: null no-run-if-empty max-args: max-procs:',
};
const POSIX_SHELLS = setOf('sh bash zsh dash ksh');
const OTHER_SHELLS = setOf('pwsh powershell cmd fish');
const FIND_RUNS = setOf('-exec -execdir -ok -okdir');
/** These take a whole command line as one argument. */
const TAKES_LINES = setOf('ssh watch concurrently parallel hyperfine tmux');
/** These take a program or a script only to show it or to check it. */
const RUNS_NOTHING = setOf('man info tldr help whatis less more bat code vim nano shellcheck shfmt eslint prettier');
const TAKES_TEXT = setOf('echo printf grep egrep rg');
const RUN_VERBS = setOf('-- run exec x dlx -m');
const UNKNOWN: ShellWord = { text: '$file', isLiteral: false, expands: false };
/** How far into an unknown program's arguments a command may start. */
const MAX_START = 64;
const MAX_GUESSED_WORDS = 128;

/** Null for a program that is not known to be a wrapper. `input` is its here-document. */
export function wrappingOf(program: string, args: ShellWord[], input: string | null): Wrapping | null {
  if (program === 'find') return findWrapping(args);
  if (program === 'eval') return lineOf(args, true);
  if (POSIX_SHELLS.has(program)) return shellWrapping(args, input);
  if (OTHER_SHELLS.has(program)) {
    const flag = args.findIndex(({ text }) => /^(?:-c|-command|\/c)$/i.test(text));
    return flag < 0 ? null : lineOf(args.slice(flag + 1), false);
  }
  if (!Object.hasOwn(WRAPPERS, program)) return null;
  const given = readArguments(args, WRAPPERS[program], true);
  if (!given.isUnderstood) return null;
  // `command -v npm` only looks the program up.
  if (program === 'command' && given.has('-v', '-V')) return { inner: [], isPlain: true };
  const command = given.operands.slice(program === 'timeout' ? 1 : 0);
  if (program !== 'xargs')
    return { inner: [{ command, folder: given.valuesOf('-C', '-D', '--chdir')[0] }], isPlain: true };
  const placeholder = given.valuesOf('-I')[0]?.text;
  const filled = command.map((word) => (placeholder && word.text.includes(placeholder) ? unknown(word) : word));
  return { inner: command.length > 0 ? [{ command: [...filled, UNKNOWN], isRepeated: true }] : [], isPlain: true };
}

const unknown = (word: ShellWord): ShellWord => ({ ...word, isLiteral: false });

function lineOf(words: ShellWord[], isPlain: boolean): Wrapping {
  const command = words.map(({ text }) => text).join(' ');
  return { inner: [{ command }], isPlain: isPlain && words.every(({ isLiteral }) => isLiteral) };
}

function shellWrapping(args: ShellWord[], input: string | null): Wrapping | null {
  const { has, operands, isUnderstood } = readArguments(args, 'celnuxo: login noprofile norc', true);
  // `bash -n` only checks the syntax.
  if (has('-n')) return { inner: [], isPlain: isUnderstood };
  if (has('-c')) return lineOf(operands.slice(0, 1), isUnderstood);
  return operands.length === 0 && input !== null ? lineOf([literal(input)], false) : null;
}

function findWrapping(args: ShellWord[]): Wrapping {
  const texts = args.map(({ text }) => text);
  const name = args[texts.indexOf('-name') + 1];
  const isNamed = texts.includes('-name') && !texts.some((text) => /^(?:!|-not|-prune)$/.test(text));
  const found = name && isNamed ? { ...name, text: `${texts[0]}/${name.text}`, expands: true } : UNKNOWN;
  const inner: Inner[] = [];
  for (let at = 0; at < args.length; at++) {
    if (texts[at] === '-delete') inner.push({ command: [literal('rm'), found], isRepeated: true });
    if (!FIND_RUNS.has(texts[at] ?? '')) continue;
    const command: ShellWord[] = [];
    for (at++; at < args.length && texts[at] !== ';' && texts[at] !== '+'; at++) {
      const word = args[at] as ShellWord;
      if (word.text === '{}') command.push(found);
      else command.push(word.text.includes('{}') ? unknown(word) : word);
    }
    inner.push({ command, isRepeated: true });
  }
  return { inner, isPlain: args.every(({ text, isLiteral }) => isLiteral && !/^-f(?:print|ls)/.test(text)) };
}

export interface Guess {
  command: ShellWord[] | string;
  /**
   * `handed`: it follows `--`, `run` or `exec`. `first`: only options and their values stand
   * before it. `later`: it may as well be an operand.
   */
  place: 'handed' | 'first' | 'later';
}

/** Any unknown program may be a runner, so any tail of its arguments may be a command. */
export function guessesOf(program: string, args: ShellWord[]): Guess[] {
  if (RUNS_NOTHING.has(program)) return [];
  const guesses: Guess[] = [];
  let isFirst = true;
  let isAfterVerb = false;
  for (const [index, { text }] of args.slice(0, MAX_START).entries()) {
    const before = args[index - 1]?.text ?? '';
    if (/\s/.test(text)) {
      const isLine = TAKES_LINES.has(program) || /^(?:-[a-z]{0,3}c|--(?:command|call|run|exec))$/.test(before);
      if (isLine && !/^python/.test(program)) guesses.push({ command: text, place: 'first' });
    } else if (!text.startsWith('-')) {
      const place = isFirst || isAfterVerb ? 'first' : 'later';
      guesses.push({
        command: args.slice(index, index + MAX_GUESSED_WORDS),
        place: RUN_VERBS.has(before) ? 'handed' : place,
      });
      if (TAKES_TEXT.has(text)) break;
      isFirst &&= before.startsWith('-') || /^\d|=/.test(text);
    }
    isAfterVerb ||= RUN_VERBS.has(text);
  }
  return guesses;
}
