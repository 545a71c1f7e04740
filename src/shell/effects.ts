// What a command line runs, reads and writes, through wrappers, nested shells and `cd`, and how sure that is.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { programOf, setOf } from './arguments';
import { type Folder, folderAfter, folderAt } from './folder';
import { gitCommandOf, gitUse } from './git';
import { type Command, literal, MAX_NESTING, type Pipeline, parseShell, type Script, type ShellWord } from './parse';
import { patchWrites } from './patch';
import { expand, filesPicked, isDevice, isFolder, locate } from './paths';
import { namedIn, useOf } from './programs';
import { sweepOf } from './sweeps';
import { type Copy, type Reach, type Sweep, type Use, type Write, widest } from './use';
import { guessesOf, type Wrapping, wrappingOf } from './wrappers';

export type { Reach, Write };

/**
 * `own`: the line's exit code is this program's. `shared`: 0 means that it ran and passed, but a failure may be
 * another's, as with `&&`. `hidden`: the code says nothing of it, as before a pipe, `|| true`, `;` or `&`.
 */
export type Exit = 'own' | 'shared' | 'hidden';

export interface Run {
  /** The program and its arguments. A wrapper and what it wraps are each a run. */
  words: string[];
  cwd: string | null;
  /** Those that the line has set for it and that can change what it does, as `NAME=value`. */
  variables: string[];
  /** Of this program alone, without its redirections and what it wraps. */
  reach: Reach;
  exit: Exit;
  /** It stands among the arguments of an unknown program, which may be a runner: the `vitest` of `pnpm vitest`. */
  isGuess: boolean;
  /** A guess that may as well be an operand: the `black` of `pip install black isort`. */
  mayBeOperand?: boolean;
}

export interface Effects {
  reach: Reach;
  runs: Run[];
  /** The absolute paths that it names and may read. They need not exist. */
  reads: string[];
  /** The folders that it reads whole. */
  sweeps: Sweep[];
  /** All that it writes if `reach` is `named`, and otherwise those that it names. */
  writes: Write[];
}

/** One shell's state. A subshell gets a copy. */
interface Shell {
  effects: Effects;
  /** What the line's programs have listed, and no program has read yet. */
  listed: Sweep[];
  folder: Folder;
  variables: string[];
  depth: number;
  isGuess: boolean;
  hasPipefail: boolean;
  /** Its input comes from a pipe. */
  isPiped?: boolean;
  /** It may have ended already, as after `test -f a || exit 0`. */
  mayHaveEnded: boolean;
  /** It has an `if`, a loop or braces, whose order is not followed. */
  hasBlocks: boolean;
}

const KEYWORDS = setOf('if then else elif fi while until do done ! { }');
/** Variables that cannot make a known program run another. Those in lower case are the script's own. */
const HARMLESS_VARIABLE =
  /^(?:(?:LC_\w+|LANG|TZ|CI|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|(?!path=)[a-z_\d]+)=|(?:GIT_)?PAGER=(?:cat)?$)/;
const SYSTEM_PROGRAM = /^(?:(?:\/usr)?\/bin\/)?[^/\\@]+$/;
const MAX_VARIABLES = 50;
const MAX_WRAPPERS = 3 * MAX_NESTING;

/** It expands wildcards and looks at the disk, so ask before the line runs. `cwd` is absolute. */
export function effectsOf(commandLine: string, cwd: string): Effects {
  const effects: Effects = { reach: 'nothing', runs: [], reads: [], sweeps: [], writes: [] };
  const state = {
    listed: [],
    variables: [],
    depth: 0,
    isGuess: false,
    hasPipefail: false,
    mayHaveEnded: false,
    hasBlocks: false,
  };
  runLine(commandLine, { effects, folder: { path: cwd, isSure: true }, ...state }, 'own');
  return effects;
}

function runLine(line: string, shell: Shell, exit: Exit): void {
  const { script, isWhole } = parseShell(line);
  if (!isWhole) widen(shell, 'anything');
  runScript(script, shell, exit);
}

function runScript(script: Script, shell: Shell, exit: Exit): void {
  const programs = script.flatMap(({ commands }) => commands.map(({ words }) => words.map(({ text }) => text)));
  shell.hasBlocks ||= programs.some(([first = '']) => KEYWORDS.has(first));
  // The second round of a loop starts where the first one ended.
  if (programs.some(([first]) => first === 'do') && programs.flat().some((word) => /^(?:cd|pushd|popd)$/.test(word)))
    doubtFolder(shell);
  const exits = exitsOf(script);
  let mayNotHaveMoved = false;
  for (const [index, pipeline] of script.entries()) {
    const before = shell.folder;
    const previous = script[index - 1]?.operator;
    runPipeline(pipeline, shell, weakest(exit, exits[index] ?? 'hidden'));
    if (shell.folder !== before) {
      if (shell.hasBlocks || previous === '||') doubtFolder(shell);
      const mayBeGone = shell.effects.writes.some(({ removes }) => removes);
      mayNotHaveMoved ||= previous === '&&' || mayBeGone || !isFolder(shell.folder.path ?? '');
    }
    // Only `&&` keeps the rest from running where a `cd` failed or was skipped.
    if (mayNotHaveMoved && pipeline.operator !== '&&') doubtFolder(shell);
  }
}

function exitsOf(script: Script): Exit[] {
  const exits: Exit[] = script.map(() => 'hidden');
  if (script.at(-1)?.operator === '&') return exits;
  for (let index = script.length - 1; index >= 0; index--) {
    const previous = script[index - 1]?.operator;
    if (previous === '||') break;
    exits[index] = previous !== '&&' && index === script.length - 1 ? 'own' : 'shared';
    if (previous !== '&&') break;
  }
  return exits;
}

function weakest(one: Exit, other: Exit): Exit {
  return one === 'hidden' || other === 'own' ? one : other;
}

function runPipeline({ commands, operator }: Pipeline, shell: Shell, exit: Exit): void {
  const isAlone = commands.length === 1;
  const isNegated = commands[0]?.words[0]?.text === '!';
  for (const [index, command] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const unshared = isLast ? 'own' : 'hidden';
    const inPipe = shell.hasPipefail && !isAlone ? 'shared' : unshared;
    const own = isAlone && operator !== '&' ? shell : { ...shell, isPiped: shell.isPiped || index > 0 };
    runCommand(command, own, isNegated || shell.mayHaveEnded ? 'hidden' : weakest(exit, inPipe));
    // In zsh the end of a pipe is no subshell.
    if (isLast && own.folder !== shell.folder) doubtFolder(shell);
  }
}

function runCommand(command: Command, shell: Shell, exit: Exit): void {
  for (const script of command.substitutions) runScript(script, { ...shell }, 'hidden');
  for (const { operator, target } of command.redirections) {
    if (operator.endsWith('&') && /^(?:\d+|-)$/.test(target.text)) continue;
    // Not every shell expands a wildcard here.
    const files = expanded([target], shell).map((file) => ({ ...file, expands: target.expands }));
    record(operator.includes('>') ? { reach: 'named', writes: files } : { reach: 'nothing', reads: files }, shell);
  }
  if (command.subshell) runScript(command.subshell, { ...shell }, exit);
  const start = command.words.findIndex(({ text }) => !KEYWORDS.has(text));
  if (start >= 0) run(expanded(command.words.slice(start), shell), command.input, shell, exit);
}

function expanded(words: ShellWord[], { folder, effects }: Shell): ShellWord[] {
  // What the line has written by now may match too.
  const isStale = effects.reach !== 'nothing' || !folder.isSure;
  return words.flatMap((word) =>
    expand(word, folder.path).map((each) => (isStale && word.expands ? { ...each, expands: true } : each)),
  );
}

function run(words: ShellWord[], input: string | null, shell: Shell, exit: Exit): void {
  const start = words.findIndex(({ text }) => !/^\w+=/.test(text));
  const assignments = start < 0 ? words : words.slice(0, start);
  const outer = shell.variables;
  const [first, ...args] = words.slice(assignments.length);
  assign(assignments, shell);
  if (!first) return;
  const entry = addRun([first, ...args], shell, exit);
  const reach = shell.depth > MAX_WRAPPERS ? 'anything' : runProgram(programOf(first.text), args, input, shell, exit);
  entry.reach = first.isLiteral && SYSTEM_PROGRAM.test(first.text) ? reach : 'anything';
  widen(shell, entry.reach);
  if (assignments.length > 0) shell.variables = outer;
}

function assign(assignments: ShellWord[], shell: Shell): Reach {
  const telling = assignments.map(({ text }) => text).filter((text) => !HARMLESS_VARIABLE.test(text));
  if (telling.length === 0) return 'nothing';
  shell.variables = [...shell.variables, ...telling].slice(-MAX_VARIABLES);
  widen(shell, 'anything');
  return 'anything';
}

function addRun(words: ShellWord[], { effects, folder, variables, isGuess }: Shell, exit: Exit): Run {
  const entry: Run = {
    words: words.map(({ text }) => text),
    cwd: folder.path,
    variables,
    reach: 'anything',
    exit,
    isGuess,
  };
  effects.runs.push(entry);
  return entry;
}

function runProgram(program: string, args: ShellWord[], input: string | null, shell: Shell, exit: Exit): Reach {
  const folder = folderAfter(program, args, shell.folder);
  if (folder) {
    shell.folder = folder;
    return 'nothing';
  }
  shell.mayHaveEnded ||= /^(?:exit|return|exec|trap)$/.test(program);
  const texts = args.map(({ text }) => text);
  if (program === 'set') {
    if (texts.includes('pipefail')) shell.hasPipefail = !texts.some((text) => text.startsWith('+'));
    return texts.every((text) => /^(?:[-+][euxo]+|pipefail)$/.test(text)) ? 'nothing' : 'anything';
  }
  if (program === 'export') return assign(args, shell);
  if (/^apply_?patch$/.test(program)) {
    const patch = input ?? texts[0] ?? '';
    const writes = patchWrites(patch, shell.folder.path);
    for (const write of writes) shell.effects.writes.push(write);
    return shell.folder.isSure && writes.length > 0 && !/^\*\*\* .*[$`]/m.test(patch) ? 'named' : 'anything';
  }
  if (program === 'git') {
    const command = gitCommandOf(args);
    const inFolder = command.folders.reduce((from, to) => folderAt(to, from), shell.folder);
    const mayBeFile = (word: ShellWord): boolean =>
      /[*?]/.test(word.text) || existsSync(locate(word, inFolder.path) ?? '.');
    return record(gitUse(command, mayBeFile), { ...shell, folder: inFolder });
  }
  record({ reach: 'nothing', ...sweepOf(program, args, shell.isPiped || input !== null) }, shell);
  const wrapping = wrappingOf(program, args, input);
  if (wrapping) return runWrapped(program, wrapping, input, shell, exit);
  const use = useOf(program, args);
  if (use) return record(use, shell);
  if (!shell.isGuess || shell.depth < MAX_NESTING) runGuesses(program, args, shell, exit);
  return record({ reach: 'anything', reads: namedIn(input === null ? args : [...args, literal(input)]) }, shell);
}

function runWrapped(program: string, wrapping: Wrapping, input: string | null, shell: Shell, exit: Exit): Reach {
  for (const { command, folder, isRepeated } of wrapping.inner) {
    const start = folder ? folderAt(folder, shell.folder) : shell.folder;
    const inner = { ...shell, depth: shell.depth + 1, folder: start, mayHaveEnded: false };
    // `find` runs it on files, and in folders, that only it knows.
    if (isRepeated) doubtFolder(inner);
    const before = inner.folder;
    const writes = shell.effects.writes.length;
    if (typeof command === 'string') runLine(command, { ...inner, hasPipefail: false }, exit);
    else run(command, input, inner, isRepeated ? 'hidden' : exit);
    if (isRepeated && shell.effects.writes.length > writes) widen(shell, 'anything');
    // `eval` and `command cd` work in this shell.
    if (program === 'eval') doubtFolder(shell);
    else if (inner.folder !== before) shell.folder = { ...inner.folder, isSure: false };
  }
  return wrapping.isPlain ? 'nothing' : 'anything';
}

function runGuesses(program: string, args: ShellWord[], shell: Shell, exit: Exit): void {
  const inner = (): Shell => ({
    ...shell,
    depth: Math.max(shell.depth + 1, shell.isGuess ? MAX_NESTING : 0),
    isGuess: true,
  });
  for (const { command, place } of guessesOf(program, args)) {
    if (typeof command === 'string') {
      // It may run on another machine, so its files are not ours.
      const effects = { ...shell.effects, reads: [], sweeps: [], writes: [] };
      runLine(command, { ...inner(), effects }, 'hidden');
    } else if (place === 'handed' && !shell.isGuess) run(command, null, inner(), exit);
    else addRun(command, inner(), exit).mayBeOperand = place === 'later';
  }
}

/** Adds a program's files to the line's, and gives its reach, which is wider if one of them cannot be placed. */
function record(use: Use, shell: Shell): Reach {
  const { effects, folder } = shell;
  let isExact = true;
  const written = (words: ShellWord[] = []): string[] =>
    words.flatMap((word) => {
      if (isDevice(word)) return [];
      const path = locate(word, folder.path);
      // A backslash, and a comma in PowerShell, mean one thing in one shell and another in the next.
      isExact &&= path !== null && !word.expands && !/[\\,]/.test(word.text);
      isExact &&= folder.isSure || word.text.startsWith('/');
      return path ?? [];
    });
  const writes: Write[] = [
    ...[...written(use.writes), ...(use.copy ? copied(use.copy, written) : [])].map((path) => ({
      path,
      removes: false,
    })),
    ...written(use.removes).map((path) => ({ path, removes: true })),
    ...written(use.restores).map((path) => ({ path, removes: false, restores: true })),
  ];
  for (const write of writes) effects.writes.push(write);
  for (const word of use.reads ?? []) {
    const path = isDevice(word) || /^-|\n/.test(word.text) ? null : locate(word, folder.path);
    if (path !== null) effects.reads.push(path);
  }
  if (use.sweep) effects.sweeps.push(located(use.sweep, folder));
  if (use.lists) shell.listed.push(located(use.lists, folder));
  // As in `find . | xargs cat`, or `cat $(find .)`.
  if (use.reads?.some(({ isLiteral, expands }) => !isLiteral || expands))
    for (const sweep of shell.listed.splice(0)) effects.sweeps.push(sweep);
  for (const { text } of use.filters ?? []) {
    for (const path of folder.path === null ? [] : filesPicked(text, folder.path)) effects.reads.push(path);
  }
  const isToDevices = use.reach === 'named' && use.writes?.every(isDevice) && writes.length === 0;
  const sureReach = isToDevices ? 'nothing' : use.reach;
  const reach = isExact ? sureReach : 'anything';
  widen(shell, reach);
  return reach;
}

/** A folder that a variable hides is taken to be the working one. */
function located(sweep: Sweep<ShellWord>, { path }: Folder): Sweep {
  const folders = sweep.folders.length > 0 ? sweep.folders : [literal('.')];
  return { ...sweep, folders: folders.flatMap((word) => locate(word, path) ?? path ?? []) };
}

function copied({ sources, destination }: Copy, written: (words: ShellWord[]) => string[]): string[] {
  const [path] = written([destination]);
  if (path === undefined) return [];
  if (!/[/\\]$/.test(destination.text) && !isFolder(path)) return [path];
  // `cp -r a/. b` copies what is in a. So does `cp -r a/ b` on macOS, and `cp -r a b/` where b is new.
  const isWhole = (source: string, { text }: ShellWord): boolean =>
    /(?:^|\/)\.{0,2}$/.test(text) || (!isFolder(path) && isFolder(source));
  return sources.flatMap((word) =>
    written([word]).map((source) => (isWhole(source, word) ? path : join(path, basename(source)))),
  );
}

function widen({ effects }: Shell, reach: Reach): void {
  effects.reach = widest(effects.reach, reach);
}

function doubtFolder(shell: Shell): void {
  shell.folder = { ...shell.folder, isSure: false };
}
