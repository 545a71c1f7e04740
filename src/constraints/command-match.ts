// Whether a program that runs is the command that a rule names, by what it does and not by its spelling.
import { programOf, setOf } from '../shell/arguments';
import type { Run } from '../shell/effects';
import { gitCommandOf, isLookingForm } from '../shell/git';
import { literal } from '../shell/parse';
import { matchesName } from '../shell/paths';
import { MASK } from '../workspace/secrets';

/** A command in one spelling. */
export interface Spelling {
  program: string;
  args: string[];
}

const PACKAGE_MANAGERS = setOf('npm pnpm yarn bun');
const SUBCOMMANDS: Record<string, string> = {
  i: 'install',
  in: 'install',
  add: 'install',
  un: 'uninstall',
  rm: 'uninstall',
  remove: 'uninstall',
  up: 'update',
  upgrade: 'update',
  t: 'test',
  'run-script': 'run',
};
/** For any program, and then for those that have their own. */
const SAME_OPTIONS: Record<string, Record<string, string[]>> = {
  '': {
    '-f': ['--force'],
    '--force-with-lease': ['--force'],
    '-r': ['--recursive'],
    '-R': ['--recursive'],
    '-g': ['--global'],
    '-y': ['--yes'],
  },
  'git commit': { '-n': ['--no-verify'], '-a': ['--all'] },
  'git add': { '-A': ['--all'] },
  'git branch': { '-d': ['--delete'], '-D': ['--delete', '--force'] },
  'git push': { '-d': ['--delete'], '-u': ['--set-upstream'] },
  'docker compose': { '-v': ['--volumes'] },
};
const REHEARSES = /^(?:--help|-help|-whatif|--dry-run(?:=(?:client|server|true))?)$/i;

export function spellingOf([first = '', ...args]: string[]): Spelling {
  const program = programOf(first);
  if (program === 'docker-compose') return { program: 'docker', args: ['compose', ...args] };
  if (program === 'git') {
    const command = gitCommandOf(args.map(literal));
    return { program, args: args.slice(command.subcommand === '' ? 0 : -1 - command.args.length) };
  }
  if (!PACKAGE_MANAGERS.has(program)) return { program, args };
  if (program === 'yarn' && args.length === 0) return { program, args: ['install'] };
  const places = subcommandPlaces(args);
  const spelled = args.map((arg, at) =>
    places.includes(at) && Object.hasOwn(SUBCOMMANDS, arg) ? `${SUBCOMMANDS[arg]}` : arg,
  );
  // `pnpm run build` is `pnpm build`, and `npm run test` is `npm test`.
  const isImplied = (script = ''): boolean => (program === 'npm' ? /^(?:test|start)$/.test(script) : script !== '');
  return {
    program,
    args: spelled.filter((arg, at) => !(arg === 'run' && places.includes(at) && isImplied(args[at + 1]))),
  };
}

/** A rule about `npx prisma migrate` or `python manage.py flush` is about what they start. */
export function spellingOfRule(command: string): Spelling {
  const words = command.trim().split(/\s+/);
  const [first = '', second = '-'] = words;
  const starts =
    /^(?:npx|bunx)$/.test(first) || (/^(?:python[\d.]*|node|ruby|(?:ba|z)?sh)$/.test(first) && /\.\w+$/.test(second));
  return spellingOf(starts && !second.startsWith('-') ? words.slice(1) : words);
}

/** Whether the run has the rule's program and subcommand, with each of its other words among the arguments. */
export function isCommand(wanted: Spelling, run: Run): boolean {
  if (!isProgram(wanted.program, programOf(run.words[0] ?? ''))) return false;
  // `pip install black isort` does not run black.
  if (run.mayBeOperand && wanted.args.length === 0) return false;
  const given = spellingOf(run.words);
  if (onlyLooks(given) && !(wanted.args.length > 1 && onlyLooks(wanted))) return false;
  const [subcommand = '-'] = wanted.args;
  if (
    !subcommand.startsWith('-') &&
    !subcommandPlaces(given.args).some((at) => isWord(subcommand, given.args[at] ?? ''))
  )
    return false;
  const words = wordsOf(given);
  const has = (word: string): boolean => words.some((each) => isWord(word, each) || each.startsWith(`${word}=`));
  return wanted.args.every((word) => has(word) || optionsIn(word, wanted).every(has));
}

function isWord(wanted: string, given: string): boolean {
  return wanted.includes(MASK) ? matchesName(wanted.replaceAll(MASK, '*'), given) : wanted === given;
}

/** `pip3` and `python3.12` are `pip` and `python`, but `python3` is not `python2`. */
function isProgram(wanted: string, given: string): boolean {
  if (given === 'docker-compose') return wanted === 'docker';
  return given.startsWith(wanted) && /^(?:[-.]?\d[\d.]*)?$/.test(given.slice(wanted.length));
}

/** An unknown option may or may not take a value, so `a` and `b` may each be the subcommand of `x --option a b`. */
export function subcommandPlaces(args: string[]): number[] {
  const places: number[] = [];
  for (const [at, arg] of args.entries()) {
    if (/^[-+]/.test(arg)) continue;
    places.push(at);
    if (arg === 'run' || !/^-[^=]*$/.test(args[at - 1] ?? '')) break;
  }
  return places;
}

export function onlyLooks({ program, args }: Spelling): boolean {
  if (program === 'git') return isLookingForm(gitCommandOf(args.map(literal)));
  if (/^(?:make|rsync)$/.test(program) && args.some((arg) => /^-[a-z]{0,5}n[a-z]{0,5}$/.test(arg))) return true;
  return args.at(-1) === '--version' || args.some((arg) => REHEARSES.test(arg));
}

/** The arguments as typed, and each option by its usual name. A commit's message is neither. */
function wordsOf(command: Spelling): string[] {
  const { program, args } = command;
  const isMessage = (at: number): boolean => program === 'git' && /^(?:-[a-z]*m|--message)$/.test(args[at - 1] ?? '');
  return args.flatMap((arg, at) => (isMessage(at) ? [] : [arg, ...optionsIn(arg, command)]));
}

function optionsIn(word: string, { program, args }: Spelling): string[] {
  const same = { ...SAME_OPTIONS[''], ...SAME_OPTIONS[`${program} ${args[0]}`] };
  const [name = ''] = word.split('=', 1);
  const options = /^-[a-z]{1,5}$/i.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word];
  return options.flatMap((option) => (option.startsWith('-') && (same[option] ?? same[name])) || option);
}
