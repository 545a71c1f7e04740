// What a command line plainly runs and writes, through wrappers, nested shells and `cd`.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { programOf, subcommandAt } from '../constraints/command-match';
import { matchesName } from '../constraints/match';
import { unlessFailing, type Write } from '../constraints/targets';
import { parseShell, type Script, type ShellWord, type SimpleCommand } from './parse';
import { type CommandEffects, effectsOf } from './programs';

export interface Actions {
  writes: Write[];
  /** Each program with its arguments. A wrapper and what it wraps are both here. */
  commands: string[][];
}

interface Shell {
  /** Null after a `cd` that cannot be followed. Relative paths are then not judged. */
  cwd: string | null;
  depth: number;
  actions: Actions;
}

const MAX_NESTING = 4;
const KEYWORDS = 'if then else elif while until do ! { time'.split(' ');
const SHELLS = 'sh bash zsh dash ksh pwsh powershell cmd'.split(' ');
const WRAPPERS = 'sudo doas env command builtin exec nohup nice timeout stdbuf xargs npx bunx'.split(' ');
const WRAPPER_PAIRS = /^(?:(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry) run|python[\d.]* -m)$/;
const INTERPRETERS = /^(?:python[\d.]*|node|tsx|ruby)$/;
const PATCHED_FILE = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;

export function actionsOf(commandLine: string, cwd: string): Actions {
  const actions: Actions = { writes: [], commands: [] };
  runScript(parseShell(commandLine), { cwd, depth: 0, actions });
  return actions;
}

/** The files of a patch in Codex's format. */
export function patchWrites(patch: string, cwd: string | null): Write[] {
  return [...patch.matchAll(PATCHED_FILE)].flatMap(([, action, name = '']) => {
    const path = locate(name.trim(), cwd);
    return path === null ? [] : { path, removes: action === 'Delete File' };
  });
}

function runScript(script: Script, shell: Shell): void {
  for (const step of script) {
    if (Array.isArray(step)) runScript(step, { ...shell });
    else {
      record({ writes: step.outputs }, shell);
      run(step.words, step, shell);
    }
  }
}

function run(typed: ShellWord[], command: SimpleCommand, shell: Shell): void {
  const start = typed.findIndex(({ text }) => !KEYWORDS.includes(text) && !/^\w+=/.test(text));
  const [first, ...args] = start < 0 ? [] : typed.slice(start);
  if (!first || shell.depth > MAX_NESTING) return;
  const program = programOf(first.text);
  const texts = args.map(({ text }) => text);
  const inner = { ...shell, depth: shell.depth + 1 };
  shell.actions.commands.push([first.text, ...texts]);

  if (/^(?:cd|pushd|popd|chdir|set-location)$/.test(program)) {
    shell.cwd = folderAt(
      args.find(({ text }) => !/^-./.test(text)),
      shell.cwd,
    );
  } else if (WRAPPERS.includes(program)) runWrapped(program, args, command, inner);
  else if (WRAPPER_PAIRS.test(`${program} ${texts[0]}`)) runWrapped(program, args.slice(1), command, inner);
  else if (INTERPRETERS.test(program)) shell.actions.commands.push(texts);
  else if (program === 'eval') runScript(parseShell(texts.join(' ')), inner);
  else if (SHELLS.includes(program)) runShell(program, texts, command, inner);
  else if (/^apply_?patch$/.test(program)) {
    shell.actions.writes.push(...patchWrites(command.hereDocument ?? texts[0] ?? '', shell.cwd));
  } else if (program === 'git') runGit(args, inner);
  else record(effectsOf(program, args), shell);
}

function runWrapped(wrapper: string, args: ShellWord[], command: SimpleCommand, shell: Shell): void {
  let at = 0;
  for (; /^-|^\d+[smh]?$/.test(args[at]?.text ?? ''); at++) {
    const option = args[at]?.text ?? '';
    // `command -v npm` only looks the program up.
    if (wrapper === 'command' && /^-v$/i.test(option)) return;
    if (/^(?:-[CD]|--chdir)$/.test(option)) shell.cwd = folderAt(args[++at], shell.cwd);
    else if (/^-[ugIsk]$/.test(option)) at++;
  }
  run(args.slice(at), command, shell);
}

function runShell(program: string, args: string[], { hereDocument }: SimpleCommand, shell: Shell): void {
  // `bash -n` only checks the syntax.
  if (args.includes('-n')) return;
  const flag = args.findIndex((arg) => /^(?:-[a-z]{0,3}c|-command|\/c)$/i.test(arg));
  const file = args.findIndex((arg) => !arg.startsWith('-'));
  const script = program.endsWith('sh') && program !== 'pwsh' ? args[flag + 1] : args.slice(flag + 1).join(' ');
  if (flag >= 0) runScript(parseShell(script ?? ''), shell);
  else if (file >= 0) shell.actions.commands.push(args.slice(file));
  else runScript(parseShell(hereDocument ?? ''), shell);
}

/** `git restore` and `git checkout` are left alone: they are how an agent puts a file back. */
function runGit(args: ShellWord[], shell: Shell): void {
  const at = subcommandAt(args.map(({ text }) => text));
  for (const [index, { text }] of args.slice(0, at).entries()) {
    if (text === '-C') shell.cwd = folderAt(args[index + 1], shell.cwd);
  }
  const subcommand = args[at]?.text ?? '';
  const keepsFiles = args.some(({ text }) => text === '--cached' || text === '-n');
  if (/^(?:rm|mv)$/.test(subcommand) && !keepsFiles) record(effectsOf(subcommand, args.slice(at + 1)), shell);
}

function record({ writes = [], removes = [], copies }: CommandEffects, { cwd, actions }: Shell): void {
  const pathsOf = (words: ShellWord[]): string[] => words.flatMap((word) => expand(word, cwd));
  const [destination] = pathsOf(copies?.destination ? [copies.destination] : []);
  const copied = destination && copies ? copiesInto(destination, copies, pathsOf(copies.sources)) : [];
  for (const path of [...pathsOf(writes), ...copied]) actions.writes.push({ path, removes: false });
  for (const path of pathsOf(removes)) actions.writes.push({ path, removes: true });
}

function copiesInto(destination: string, copies: NonNullable<CommandEffects['copies']>, sources: string[]): string[] {
  const isFolder =
    /[/\\]$/.test(copies.destination?.text ?? '') || unlessFailing(() => statSync(destination).isDirectory());
  if (isFolder) return sources.map((source) => join(destination, basename(source)));
  return copies.sources.length > 0 ? [destination] : [];
}

/** Only a `*` in the last name is expanded. */
function expand({ text, isLiteral, isGlob }: ShellWord, cwd: string | null): string[] {
  const path = isLiteral ? locate(text, cwd) : null;
  if (path === null || !isGlob) return path === null ? [] : [path];
  const pattern = basename(path);
  return (unlessFailing(() => readdirSync(dirname(path))) ?? [])
    .filter((name) => matchesName(pattern, name) && name.startsWith('.') === pattern.startsWith('.'))
    .map((name) => join(dirname(path), name));
}

function folderAt(word: ShellWord | undefined, cwd: string | null): string | null {
  return word?.isLiteral && !word.isGlob && word.text !== '-' ? locate(word.text, cwd) : null;
}

function locate(typed: string, cwd: string | null): string | null {
  const path = typed.replaceAll('\\', '/');
  if (/^(?:~|nul$|$)/i.test(path)) return null;
  return isAbsolute(path) ? resolve(path) : cwd && resolve(cwd, path);
}
