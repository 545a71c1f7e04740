// The programs that read, or list, all that a folder holds.
import { type Arguments, readArguments } from './arguments';
import type { ShellWord } from './parse';
import type { Sweep, Use } from './use';

export const GREP = 'e:f:A:B:C:m:d:D: regexp: file: include: exclude: exclude-dir: context: max-count:';
export const RIPGREP =
  'e:f:A:B:C:m:g:t:T:M:j:d:r:E: regexp: file: glob: iglob: type: type-not: context: max-count: sort:';
const PRINTS_NAMES = '-l -c -q --files-with-matches --files-without-match --count --count-matches --quiet'.split(' ');

const textsOf = (words: ShellWord[]): string[] => words.map(({ text }) => text);

export function searchedIn(given: Arguments): ShellWord[] {
  return given.operands.slice(given.has('-e', '-f', '--regexp', '--file', '--files') ? 0 : 1);
}

/** Ripgrep's globs, of which those with `!` leave files out. */
export function byGlobs(globs: string[]): Pick<Sweep, 'picks' | 'skips'> {
  return {
    picks: globs.filter((glob) => !glob.startsWith('!')),
    skips: globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])),
  };
}

export function sweepOf(program: string, args: ShellWord[], hasInput: boolean): Pick<Use, 'sweep' | 'lists'> {
  switch (program) {
    case 'grep':
    case 'egrep':
    case 'fgrep': {
      const given = readArguments(args, GREP);
      const recurses = given.has('-r', '-R', '--recursive', '--dereference-recursive', '-d', '--directories');
      const sweep = { ...whole(searchedIn(given), given), picks: textsOf(given.valuesOf('--include')) };
      return recurses ? { [given.has('-L', ...PRINTS_NAMES) ? 'lists' : 'sweep']: sweep } : {};
    }
    case 'rg':
    case 'ag': {
      const given = readArguments(args, RIPGREP);
      const isSearch = given.operands.length > 0 || given.has('-e', '-f', '--regexp', '--file');
      if (!given.has('--files') && (!isSearch || (hasInput && searchedIn(given).length === 0))) return {};
      const widened = given.options.filter(({ name }) => /^(?:-u|--unrestricted)$/.test(name)).length;
      const sweep = {
        folders: searchedIn(given),
        ...byGlobs(textsOf(given.valuesOf('-g', '--glob', '--iglob'))),
        skipsIgnored: widened < 1 && !given.has('--no-ignore', '--no-ignore-vcs'),
        skipsHidden: widened < (program === 'rg' ? 2 : 1) && !given.has('--hidden', '-.'),
      };
      return { [given.has('--files', ...PRINTS_NAMES) ? 'lists' : 'sweep']: sweep };
    }
    case 'find':
      return { lists: found(args) };
    case 'diff': {
      const given = readArguments(args, 'x:U:C: exclude:');
      return given.has('-q', '--brief') ? {} : named(given.operands, given);
    }
    case 'cp':
    case 'scp':
    case 'rsync': {
      const given = readArguments(args, ' exclude:');
      return named(given.operands.slice(0, -1), given);
    }
    case 'tar': {
      const given = readArguments(args, 'f:C: exclude: file:');
      return given.has('-c', '--create') || /^[a-z]*c[a-z]*$/.test(args[0]?.text ?? '')
        ? named(given.operands, given)
        : {};
    }
    case 'zip': {
      const given = readArguments(args, 'x:');
      return given.has('-r') ? named(given.operands, given) : {};
    }
    default:
      return {};
  }
}

function whole(folders: ShellWord[], given: Arguments): Sweep<ShellWord> {
  return { folders, picks: [], skips: textsOf(given.valuesOf('--exclude', '--exclude-dir', '-x')) };
}

/** A variable here is far more often one file or a temporary folder than the project. */
function named(operands: ShellWord[], given: Arguments): Pick<Use, 'sweep'> {
  const folders = operands.filter(({ isLiteral }) => isLiteral);
  return folders.length > 0 ? { sweep: whole(folders, given) } : {};
}

/** Only its tests of names are followed, so it may find fewer files than this. */
function found(args: ShellWord[]): Sweep<ShellWord> {
  const texts = textsOf(args);
  const end = texts.findIndex((text) => /^[-!(]/.test(text));
  const sweep: Sweep<ShellWord> = { folders: end < 0 ? args : args.slice(0, end), picks: [], skips: [] };
  for (const [at, text] of texts.entries()) {
    if (!/^-i?(?:name|path)$/.test(text)) continue;
    const pattern = (texts[at + 1] ?? '').replace(/^\*\//, '**/');
    if (/^(?:!|-not)$/.test(texts[at - 1] ?? '') || texts[at + 2] === '-prune') sweep.skips.push(pattern);
    else sweep.picks.push(text.endsWith('name') ? pattern : '*');
  }
  return sweep;
}
