// What a git command does to the files of the working tree.
import { type Arguments, readArguments, setOf } from './arguments';
import type { ShellWord } from './parse';
import { useOf } from './programs';
import type { Use } from './use';

export interface GitCommand {
  subcommand: string;
  args: ShellWord[];
  /** The folders of `-C`, in order. */
  folders: ShellWord[];
  /** No option names another working tree, or sets a program for git to run. */
  isPlain: boolean;
}

const GLOBAL_OPTIONS = 'C:c:P no-pager no-optional-locks git-dir: work-tree: namespace:';
const HARMLESS_SETTING = /^(?:color\.|user\.|advice\.|core\.quotepath=|core\.pager=cat$)/i;
const PRINTS_FILES = setOf('diff show log blame annotate grep cat-file whatchanged diff-tree diff-index diff-files');
const PRINTS_NAMES = setOf(
  'status ls-files ls-tree ls-remote rev-parse rev-list describe shortlog show-ref show-branch for-each-ref merge-base',
  'name-rev check-ignore check-attr count-objects cherry range-diff help version',
);
const WRITES_IN_GIT_ONLY = setOf('add branch tag remote fetch reflog');
const MOVES_HEAD = setOf('pull merge rebase cherry-pick revert switch checkout');
const LISTS = '-l --list --contains --no-contains --merged --no-merged --points-at'.split(' ');

export function gitCommandOf(args: ShellWord[]): GitCommand {
  const given = readArguments(args, GLOBAL_OPTIONS, true);
  const [subcommand, ...rest] = given.operands;
  const isPlain =
    given.isUnderstood &&
    !given.has('--git-dir', '--work-tree') &&
    given.valuesOf('-c').every(({ text }) => HARMLESS_SETTING.test(text));
  return { subcommand: subcommand?.text ?? '', args: rest, folders: given.valuesOf('-C'), isPlain };
}

/** Whether a subcommand that can change something is only asked to list or to rehearse, as in `git stash list`. */
export function isLookingForm({ subcommand, args }: GitCommand): boolean {
  const given = readArguments(args, 'm:o: message: sort: format:');
  const action = given.operands[0]?.text;
  if (given.has('--dry-run', '--help', '-h')) return true;
  switch (subcommand) {
    case 'push':
    case 'clean':
    case 'add':
    case 'rm':
    case 'mv':
      return given.has('-n');
    case 'branch':
    case 'tag':
      return given.has(...LISTS) || (action === undefined && !given.has('-u', '--set-upstream-to', '--unset-upstream'));
    case 'stash':
    case 'worktree':
    case 'notes':
      return action === 'list' || action === 'show';
    case 'remote':
    case 'reflog':
    case 'submodule':
      return action === undefined || /^(?:show|get-url|status|summary)$/.test(action);
    case 'config':
      if (given.has('-l', '--list', '--get', '--get-all', '--get-regexp') || action === 'get') return true;
      return given.operands.length === 1 && action !== 'edit' && given.options.every(({ name }) => isScope(name));
    case 'apply':
      return given.has('--check', '--stat', '--numstat') && !given.has('--apply');
    default:
      return false;
  }
}

const isScope = (option: string): boolean => /^--(?:global|local|system)$/.test(option);

/** Whether it leaves the repository as it is, and not only its files. */
export function onlyLooks(command: GitCommand): boolean {
  const { subcommand } = command;
  return subcommand === '' || PRINTS_FILES.has(subcommand) || PRINTS_NAMES.has(subcommand) || isLookingForm(command);
}

/** `isFile` tells a path from a branch. */
export function gitUse(command: GitCommand, isFile: (word: ShellWord) => boolean): Use {
  const use = useOfSubcommand(command, isFile);
  return command.isPlain ? use : { ...use, reach: 'anything' };
}

function useOfSubcommand(command: GitCommand, isFile: (word: ShellWord) => boolean): Use {
  const { subcommand, args } = command;
  const given = readArguments(args, 'b:B:s:e:S:G: source: grep:');
  const action = given.operands[0]?.text ?? '';
  // These run the repository's hooks, which may be formatters, even when they only rehearse.
  if (subcommand === 'commit' || subcommand === 'push') return { reach: 'anything' };
  // An alias, or `bisect run`, may pass these on to any program.
  if (given.has('--dry-run', '--help', '-h') && !/^(?:add|rm|mv|clean|fetch)$/.test(subcommand))
    return { reach: 'anything' };
  if (onlyLooks(command) || WRITES_IN_GIT_ONLY.has(subcommand)) {
    const mayWrite = args.some(({ text, isLiteral }) => !isLiteral || /^(?:--(?:ou|ext|op|upl|exe)|-O)/.test(text));
    return {
      reach: mayWrite ? 'anything' : 'nothing',
      reads: printedBy(subcommand, given),
      ...(subcommand === 'ls-files' && { lists: listedBy(given) }),
    };
  }
  switch (subcommand) {
    case 'rm':
    case 'mv': {
      if (given.has('--cached')) return { reach: 'nothing' };
      const use = useOf(subcommand, args.filter(isNotQuiet)) as Use;
      return given.operands.every(isPlainPath) ? use : { ...use, reach: 'anything' };
    }
    case 'reset':
      return { reach: readArguments(args, 'q soft mixed quiet').isUnderstood ? 'nothing' : 'anything' };
    case 'restore': {
      const { isUnderstood, has, operands } = readArguments(args, 'SWqs: staged worktree quiet source:');
      if (isUnderstood && has('-S', '--staged') && !has('-W', '--worktree')) return { reach: 'nothing' };
      return restoring(operands, isUnderstood);
    }
    case 'stash':
      if (action === 'pop' || action === 'apply') return { reach: 'git' };
      return { reach: action === 'drop' || action === 'clear' ? 'nothing' : 'anything' };
    case 'submodule':
      return { reach: action === 'update' || action === 'init' ? 'git' : 'anything' };
    default:
      return MOVES_HEAD.has(subcommand) ? moveUse(command, given, isFile) : { reach: 'anything' };
  }
}

function moveUse({ subcommand, args }: GitCommand, given: Arguments, isFile: (word: ShellWord) => boolean): Use {
  const dashes = args.findIndex(({ text }) => text === '--');
  if (subcommand === 'checkout' && dashes >= 0)
    return restoring(args.slice(dashes + 1), readArguments(args, 'qf ours theirs').isUnderstood);
  const namesFiles = subcommand === 'checkout' && (given.operands.length > 1 || given.operands.some(isFile));
  // These discard edits, or change files while HEAD stays.
  const isMoreThanMove = given.has(
    ...'-f --force --merge --discard-changes -p --patch --ours --theirs -n --no-commit --squash --abort -x --exec'.split(
      ' ',
    ),
  );
  return { reach: namesFiles || isMoreThanMove ? 'anything' : 'git' };
}

function restoring(restores: ShellWord[], isUnderstood: boolean): Use {
  return { reach: isUnderstood && restores.every(isPlainPath) ? 'named' : 'anything', restores };
}

function listedBy({ operands, has }: Arguments): Use['lists'] {
  return {
    folders: [],
    picks: operands.map(({ text }) => text.replace(/^\.$/, '*')),
    skips: [],
    skipsIgnored: !has('-o', '--others', '-i'),
  };
}

export function printsLines(subcommand: string, { has }: Arguments): boolean {
  if (has('-p', '--patch')) return PRINTS_FILES.has(subcommand);
  const brief = subcommand === 'grep' ? '-l -L -c -q' : '-s --no-patch --stat --shortstat --name-status --numstat';
  return subcommand !== 'log' && PRINTS_FILES.has(subcommand) && !has('--name-only', '--quiet', ...brief.split(' '));
}

function printedBy(subcommand: string, given: Arguments): ShellWord[] {
  const files = given.operands.slice(subcommand === 'grep' && !given.has('-e') ? 1 : 0);
  // `HEAD:.env` is that file as it was committed.
  return printsLines(subcommand, given)
    ? files.map((word) => ({ ...word, text: word.text.replace(/^[^:]*:(?![!^(/\\])/, '') }))
    : [];
}

const isNotQuiet = ({ text }: ShellWord): boolean => text !== '-q' && text !== '--quiet';

/** Git expands wildcards itself, at any depth. */
const isPlainPath = ({ text }: ShellWord): boolean => !/^:|[*?[]/.test(text);
