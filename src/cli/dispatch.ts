// Tells a command from a task that happens to begin with a command's name.
import type { Command } from 'commander';
import { distance } from 'fastest-levenshtein';
import { subcommands, turnCommand } from './commands';
import { UsageError } from './output';

export function commandFor(argv: string[]): { command: Command; args: string[] } {
  const optionsEnd = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const words = wordsOf(argv.slice(0, optionsEnd), turnCommand());
  const [first] = words;
  if (!first) return commandWithPrompt(argv);
  const rest = argv.toSpliced(first.at, 1);

  if (first.word === 'preview') return commandWithPrompt(['--dry-run', ...rest]);
  if (/^(help|version)$/.test(first.word) && words.length === 1) return commandWithPrompt([`--${first.word}`]);
  const topic = first.word === 'help' && words.length === 2 && subcommand(words[1]?.word);
  if (topic) return { command: topic, args: ['--help'] };
  const command = subcommand(first.word);
  if (command) {
    // "install-hook claude", "stats 10" and "bootstrap notes.md" are no sentences, but mistakes for the command to report.
    const more = wordsOf(rest, command).map(({ word }) => word);
    const isSlip = first.word.includes('-') || /^(\d+|\S+\.md)$/.test(more.join(' '));
    const isTask = !isSlip && (optionsEnd < argv.length || more.length > command.registeredArguments.length);
    return isTask ? commandWithPrompt(argv) : { command, args: rest };
  }
  if (words.length === 1 && optionsEnd === argv.length) refuseMistypedCommand(first.word);
  return commandWithPrompt(argv);
}

function subcommand(name: string | undefined): Command | undefined {
  return subcommands().find((command) => command.name() === name);
}

/** In `prpt add a --json flag` the option would silently vanish from the prompt. */
function commandWithPrompt(args: string[]): { command: Command; args: string[] } {
  const command = turnCommand();
  const before = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const words = wordsOf(before, command);
  const gap = words.find(({ at }, index) => (words[index + 1]?.at ?? at + 1) !== at + 1);
  if (gap) {
    throw new UsageError(`${args[gap.at + 1]} stands inside the prompt. Put the prompt in quotes, or after "--".`);
  }
  // Behind "--", so that a quoted prompt may begin with a dash.
  const options = before.toSpliced(words[0]?.at ?? 0, words.length);
  return { command, args: [...options, '--', ...words.map(({ word }) => word), ...args.slice(before.length + 1)] };
}

/** The arguments that are neither options nor their values. An unknown option is taken to have a value. */
function wordsOf(args: string[], command: Command): { word: string; at: number }[] {
  const isOption = (arg: string): boolean => /^--?[a-z][\w-]*(=|$)/i.test(arg);
  const takesValue = (arg: string): boolean =>
    !arg.includes('=') && (command.options.find(({ long, short }) => arg === long || arg === short)?.required ?? true);
  const words = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (!isOption(word)) words.push({ word, at });
    else if (takesValue(word)) at++;
  }
  return words;
}

function refuseMistypedCommand(word: string): void {
  const letters = (text: string): string => [...text].sort().join('');
  const typed = word.toLowerCase();
  const isNear = (name: string): boolean =>
    Math.abs(name.length - typed.length) <= 2 &&
    distance(name, typed) <= (name.length > 7 || letters(name) === letters(typed) ? 2 : 1);
  const [meant] = [...subcommands().map((command) => command.name()), 'preview']
    .filter(isNear)
    .sort((one, other) => distance(one, typed) - distance(other, typed));
  if (meant) {
    throw new UsageError(`Unknown command "${word}". Did you mean "${meant}"? To send it as a task: prpt -- ${word}`);
  }
}
