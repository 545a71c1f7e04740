// What well-known programs read and write. A program is known to write nothing else only if every option is one
// that is listed here, so a gap in these lists makes a command less sure and never wrong.
import { type Arguments, readArguments, setOf } from './arguments';
import { literal, type ShellWord } from './parse';
import { powerShellUse } from './powershell';
import { GREP, RIPGREP, searchedIn } from './sweeps';
import type { Use } from './use';

/** No option makes one of these write a file, run a program, or print what a file holds. */
const NAMES_ONLY = setOf(
  'echo true false : test [ [[ pwd sleep ls dir stat du df wc which whereis basename dirname realpath readlink',
  'whoami id uname hostname date printenv seq expr tr ps pgrep lsof uptime nproc free wait exit return for printf',
  'cksum md5sum sha1sum sha256sum shasum dirs write-output write-host get-childitem gci get-location test-path',
);
/** No option makes one of these write a file or run a program. */
const PRINTERS = setOf(
  'cat head tail nl tac rev cut paste column fold expand comm cmp diff od hexdump strings zcat type',
);
const COPY = 'afinprRuvPLHdDsTct:m:o:g: force recursive archive verbose no-clobber preserve target-directory: mode:';
const SED = 'nErsuzi::I::e:f: quiet silent regexp-extended in-place expression: file:';
const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/(?:[^/\\\n]|\\.)*/I?)`;
const SED_PART = String.raw`(?:(?!\1)[^\\\n]|\\[\s\S])*\1`;
/** Any command but those that read, write or run: `r`, `w`, `e`, and `s` with such a flag. */
const SED_COMMAND = String.raw`[\s;]*(?:${SED_ADDRESS}(?:,\s*${SED_ADDRESS})?)?[ !]*(?:[{}]|(?:[pdqnNDPlhHgGx=]|[sy]([^\w\s\\])${SED_PART}${SED_PART}[gpiImM\d]*)(?=\s*(?:[;}\n]|$))|[aic](?:\\\n|[ \\])(?:[^\\\n]|\\[\s\S])*)[\s;]*`;

/** Null for a program that is not known. */
export function useOf(program: string, args: ShellWord[]): Use | null {
  if (NAMES_ONLY.has(program)) return { reach: 'nothing' };
  if (PRINTERS.has(program)) return { reach: 'nothing', reads: readArguments(args).operands };
  return readerUse(program, args) ?? writerUse(program, args) ?? powerShellUse(program, args);
}

function readerUse(program: string, args: ShellWord[]): Use | null {
  switch (program) {
    case 'grep':
    case 'egrep':
    case 'fgrep':
      return { reach: 'nothing', ...searched(readArguments(args, GREP)) };
    case 'rg': {
      const given = readArguments(args, RIPGREP);
      const runsNothing = args.every(({ isLiteral }) => isLiteral) && !given.has('--pre', '--hostname-bin');
      return { reach: runsNothing ? 'nothing' : 'anything', ...(!given.has('--files') && searched(given)) };
    }
    case 'jq':
      return { reach: 'nothing', reads: readArguments(args).operands.slice(1) };
    case 'awk':
    case 'gawk': {
      const given = readArguments(args, 'F:v:', true);
      const [script, ...reads] = given.operands;
      const text = script?.isLiteral ? script.text.replaceAll('||', '') : '|';
      const mayWrite =
        /system|[|@]/.test(text) || (text.includes('print') && text.includes('>', text.indexOf('print')));
      return sureIf(given.isUnderstood && !mayWrite, { reads });
    }
    case 'sort': {
      const given = readArguments(args, 'bdfghinrsuzMRVck:t:o: reverse unique numeric-sort key: output:');
      return sureIf(given.isUnderstood, { reads: given.operands, writes: given.valuesOf('-o', '--output') });
    }
    case 'uniq':
    case 'xxd': {
      const given = readArguments(args, program === 'uniq' ? 'cdiuf:s:w: count' : 'pil:s:c:g:');
      return sureIf(given.isUnderstood, { reads: given.operands.slice(0, 1), writes: given.operands.slice(1) });
    }
    case 'tree':
      return sureIf(readArguments(args, 'adfFiChL:I:P: dirsfirst gitignore noreport').isUnderstood, {});
    case 'file':
      return sureIf(readArguments(args, 'biL mime mime-type').isUnderstood, {});
    default:
      return null;
  }
}

function searched(given: Arguments): Pick<Use, 'reads' | 'filters'> {
  return {
    reads: [...searchedIn(given), ...given.valuesOf('-f', '--file')],
    filters: given.valuesOf('--include', '-g', '--glob', '--iglob'),
  };
}

function writerUse(program: string, args: ShellWord[]): Use | null {
  const onOperands = (syntax: string, use: (operands: ShellWord[]) => Omit<Use, 'reach'>): Use => {
    const { isUnderstood, operands } = readArguments(args, syntax);
    return sureIf(isUnderstood, use(operands));
  };
  switch (program) {
    // An empty folder is no file.
    case 'mkdir':
      return { reach: 'named' };
    case 'tee':
      return onOperands('ai append', (writes) => ({ writes }));
    case 'touch':
    case 'truncate':
      return onOperands('acms:r:d:t: size: reference: date:', (writes) => ({ writes }));
    case 'chmod':
      return onOperands('Rfv recursive', (operands) => ({ writes: operands.slice(1) }));
    case 'rm':
    case 'rmdir':
    case 'unlink':
    case 'shred':
    case 'del':
      return onOperands('dfirRv force recursive verbose', (removes) => ({ removes }));
    case 'cp':
    case 'mv':
    case 'ln':
    case 'install':
      return copyUse(program, readArguments(args, COPY));
    case 'sed':
    case 'gsed':
      return sedUse(readArguments(args, SED));
    case 'perl': {
      const given = readArguments(args, 'i::e:E:M:I:');
      const files = given.operands.slice(given.has('-e', '-E') ? 0 : 1);
      return given.has('-i') ? { reach: 'anything', writes: files } : null;
    }
    case 'dd': {
      const valuesOf = (key: string): ShellWord[] =>
        args.filter(({ text }) => text.startsWith(key)).map((arg) => ({ ...arg, text: arg.text.slice(key.length) }));
      return onOperands('', () => ({ reads: valuesOf('if='), writes: valuesOf('of=') }));
    }
    case 'curl':
    case 'wget': {
      // What it asks of a server may change files too.
      const given = readArguments(args, program === 'curl' ? 'o:H:X:d:F:T:u: output:' : 'O: output-document:');
      const writes = given.valuesOf(program === 'curl' ? '-o' : '-O', '--output', '--output-document');
      const reads = namedIn(args.filter((arg) => !writes.includes(arg)));
      return { reach: 'anything', reads, writes: writes.filter(({ text }) => text !== '-') };
    }
    default:
      return null;
  }
}

function copyUse(program: string, given: Arguments): Use {
  const [folder] = given.valuesOf('-t', '--target-directory');
  const sources = folder ? given.operands : given.operands.slice(0, -1);
  const destination = folder ?? given.operands.at(-1);
  if (!destination || sources.length === 0) return { reach: 'anything' };
  const written = given.has('-T') ? { writes: [destination] } : { copy: { sources, destination } };
  // Later commands of the line could write through a new link, and `install -d` takes its operands otherwise.
  const isPlain = given.isUnderstood && (program === 'cp' || program === 'mv') && !given.has('-s');
  return sureIf(isPlain, { ...written, reads: sources, removes: program === 'mv' ? sources : [] });
}

function sedUse(given: Arguments): Use {
  const suffix = given.valuesOf('-i', '-I', '--in-place')[0]?.text ?? '';
  // BSD's sed takes `-i ''`.
  const operands = given.operands.filter(({ text }) => text !== '');
  const hasScript = given.has('-e', '--expression', '-f', '--file');
  const scripts = hasScript ? given.valuesOf('-e', '--expression') : operands.slice(0, 1);
  const files = operands.slice(hasScript ? 0 : 1);
  const isPlain = given.isUnderstood && !given.has('-f', '--file') && scripts.every(isPlainSed) && !/[*/]/.test(suffix);
  if (!given.has('-i', '-I', '--in-place')) return sureIf(isPlain, { reads: files });
  const backups = suffix === '' ? [] : files.map((file) => ({ ...file, text: file.text + suffix }));
  return sureIf(isPlain, { writes: [...files, ...backups] });
}

function isPlainSed({ text, isLiteral }: ShellWord): boolean {
  const command = new RegExp(SED_COMMAND, 'y');
  if (!isLiteral || text.length > 10_000) return false;
  while (command.lastIndex < text.length) if (!command.test(text)) return false;
  return true;
}

function sureIf(isSure: boolean, use: Omit<Use, 'reach'>): Use {
  const writes = use.copy !== undefined || (use.writes?.length ?? 0) + (use.removes?.length ?? 0) > 0;
  if (!isSure) return { ...use, reach: 'anything' };
  return { ...use, reach: writes ? 'named' : 'nothing' };
}

/** The words that an unknown program may take for files: `a`, `--from=a`, `@a`, and `open('a')` in inline code. */
export function namedIn(args: ShellWord[]): ShellWord[] {
  return args.flatMap((word, index) => {
    if (/^--?(?:exclude|ignore)/.test(word.text) || /^--(?:exclude|ignore)[\w-]*$/.test(args[index - 1]?.text ?? ''))
      return [];
    const quoted = [...word.text.matchAll(/\(\s*(['"])([^'"\s]{1,200})\1/g)].map(([, , name = '']) => literal(name));
    return [{ ...word, text: word.text.replace(/^(?:[\w-]+=)?@?/, '') }, ...quoted];
  });
}
