// Which programs of a command line are checks. One that is missed leaves a turn "not checked", which claims nothing.
import { programOf } from '../compress/command/programs';
import { selectsTests } from '../compress/command/selection';
import { type Effects, effectsOf, type Run } from '../shell/effects';
import { type CheckKind, kindByName, scriptsIn } from './scripts';

export interface Check {
  kind: CheckKind;
  /** The same for `npm test` and `npm run test`, and another in another folder or with other variables. */
  key: string;
  isPartial: boolean;
  /** Its own suite, and then those that it holds. A whole run stands for selected tests only of these. */
  suites: string[];
  /** It runs several things, so that the summary of one does not speak for it. */
  hasParts: boolean;
  run: Run;
}

/** A program, or a program and its subcommand. */
const RUNNERS: Record<CheckKind, string> = {
  tests:
    'pytest,py.test,unittest,tox,nox,jest,vitest,mocha,ava,tap,rspec,phpunit,ctest,prove,bats,node --test,tsx --test,go test,gotestsum,cargo test,cargo nextest,dotnet test,swift test,mix test,deno test,bun test,playwright test,mvn test,mvn verify,gradle test,gradle check,rails test,flutter test',
  types: 'tsc,vue-tsc,svelte-check,mypy,pyright,cargo check,deno check',
  lint: 'eslint,oxlint,stylelint,biome check,biome lint,biome ci,ruff check,flake8,pylint,cargo clippy,go vet,golangci-lint run,rubocop,shellcheck,deno lint',
  build:
    'go build,cargo build,dotnet build,swift build,mvn compile,mvn package,gradle build,cmake --build,vite build,next build,javac,gcc,g++,clang,clang++',
};
const KIND_OF = new Map(
  Object.entries(RUNNERS).flatMap(([kind, names]) => names.split(',').map((name) => [name, kind as CheckKind])),
);
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const TASK_RUNNERS = ['make', 'just', 'task', 'rake'];
/** With one of these it checks nothing, or never ends. */
const ONLY_LOOKS =
  /^(?:-[hV]|-list|--(?:help|version|init|list\w*|collect-only|co|no-run|dry-run|show-?[cC]onfig|print-config|clearCache|fixtures|markers|exit-zero|watch(?:All)?))$/;
const IGNORES_RESULT = /^(?:-[a-z]?[nitq][a-z]?|--(?:just-print|ignore-errors|dry))$/;
const LAUNCHERS = [...PACKAGE_MANAGERS, ...'npx pnpx bunx uvx node cross-env dotenv xvfb-run nohup nyc c8'.split(' ')];
/** The next word names a package or its folder. */
const SCOPE = /^(?:-[wFC]|--(?:workspace|filter|prefix|dir|cwd)|workspace)$/;
const EVERY_PACKAGE = /^(?:-r|-ws|--recursive|--workspaces)$/;
const QUIET = /^(?:-s|--silent|--quiet)$/;
const INSTALLS = /^(?:install|i|add|remove|uninstall|update|upgrade|show|info|view|why|ls|list)$/;
const TEST_FILE = /^[^-].*(?:\.[a-z]{1,4}$|\/)/;
const MAX_SCRIPT_DEPTH = 3;

/** `own` are the commands that the user has named as the project's checks. */
export function checksIn(command: string, cwd: string, own: string[] = []): Check[] {
  return checksAmong(effectsOf(command, cwd), cwd, own);
}

export function checksAmong({ runs, reach }: Effects, cwd: string, own: string[]): Check[] {
  // Most commands only look, and are known to.
  if (reach === 'nothing' && own.length === 0) return [];
  // A script's own line is a check too, as when the agent runs `node test.js` for `npm test`.
  const lines = [...own, ...[...scriptsIn(cwd)].flatMap(([name, body]) => (kindByName(name) ? body : []))];
  const found = runs.flatMap((run, index): Check | [] => {
    if (run.isGuess && !isLaunched(run, runs.slice(0, index))) return [];
    const known = checkOf(run, 0);
    const isOwn = lines.includes(run.words.join(' '));
    const check = known ?? (isOwn && { kind: 'tests' as const, words: run.words, names: run.words.slice(0, 1) });
    if (!check) return [];
    const { kind, words, names, hasParts = false, isHidden, isScoped }: Recognised = check;
    const namesTests = known !== null && words.slice(1).some(isTestFile);
    return {
      kind,
      key: JSON.stringify([run.cwd, run.variables, words]),
      isPartial: kind === 'tests' && (isScoped || namesTests || selectsTests(run.words.join(' '))),
      suites: (isScoped ? [words] : names).map((name) => JSON.stringify([run.cwd, run.variables, name])),
      hasParts,
      run: isHidden ? { ...run, exit: 'hidden' } : run,
    };
  });
  // `pnpm vitest` is one check, although both words are taken for programs.
  return found.filter(({ run }, index) => !run.isGuess || !found[index - 1]?.run.words.includes(run.words[0] ?? ''));
}

/** Most programs that are given the name of a runner do not run it, as in `pkill jest`. */
function isLaunched(guess: Run, before: Run[]): boolean {
  const words = before.findLast(({ isGuess }) => !isGuess)?.words ?? [];
  const lead = words.slice(0, Math.max(1, words.length - guess.words.length));
  if (guess.mayBeOperand || words.slice(1, 3).some((word) => INSTALLS.test(word))) return false;
  if (lead.some((word) => /^(?:-d|--detach)$/.test(word))) return false;
  return LAUNCHERS.includes(programOf(words[0])) || lead.some((word) => /^(?:run|exec|x|--|-m)$/.test(word));
}

interface Recognised {
  kind: CheckKind;
  words: string[];
  /** The runner or script, and then those that a script runs whole. */
  names: string[];
  hasParts?: boolean;
  /** A script hides the exit code of its check. */
  isHidden?: boolean;
  /** It runs in only some packages of a workspace. */
  isScoped?: boolean;
}

function checkOf({ words, cwd }: Run, depth: number): Recognised | null {
  if (words.some((word) => ONLY_LOOKS.test(word))) return null;
  const isModule = programOf(words[0]) === 'python' && words[1] === '-m';
  const [first, ...args] = words.slice(isModule ? 2 : 0);
  const program = programOf(first).replace(/^(gradle|mvn)w$/, '$1');
  const subcommand = args.slice(0, 3).find((word) => KIND_OF.has(`${program} ${word}`));
  const name = subcommand ? `${program} ${subcommand}` : program;
  const kind = KIND_OF.get(name);
  if (kind) {
    const showsVersion = kind !== 'tests' && name === program && args.join() === '-v';
    return showsVersion ? null : { kind, words: [program, ...args], names: [name] };
  }
  if (TASK_RUNNERS.includes(program)) return taskOf(program, args);
  return PACKAGE_MANAGERS.includes(program) ? scriptOf(program, args, cwd, depth) : null;
}

function taskOf(program: string, args: string[]): Recognised | null {
  if (args.some((word) => IGNORES_RESULT.test(word))) return null;
  const targets = args.filter((word, index) => !word.startsWith('-') && !/^-[Cfj]$/.test(args[index - 1] ?? ''));
  const named = args.map((word, index) => (/^-[Cf]$/.test(args[index - 1] ?? '') ? null : kindByName(word)));
  const kind = named.find(Boolean) ?? (targets.length === 0 && program === 'make' ? 'build' : null);
  const words = [program, ...args.filter((word) => !QUIET.test(word) && !/^(?:-j\d*|\d+)$/.test(word))];
  return kind && { kind, words, names: [words.join(' ')] };
}

function scriptOf(manager: string, args: string[], cwd: string | null, depth: number): Recognised | null {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const scopes = (word = ''): boolean => SCOPE.test(word) && !(manager === 'pnpm' && word === '-w');
  const at = own.findIndex(
    (word, index) => !/^(?:-|run(?:-script)?$|workspace$)/.test(word) && !scopes(own[index - 1]),
  );
  const name = own[at] === 't' ? 'test' : (own[at] ?? '');
  const isScoped = own.some((word) => scopes(word.split('=')[0]));
  const body = (!isScoped && cwd !== null && depth < MAX_SCRIPT_DEPTH && scriptsIn(cwd).get(name)) || null;
  const effects = body && cwd ? effectsOf(body, cwd) : null;
  if (effects?.reach === 'nothing') return null;
  const inner = (effects?.runs ?? []).flatMap((run) => {
    const check = checkOf(run, depth + 1);
    return check ? { ...check, run } : [];
  });
  const kind = kindByName(name) ?? inner.find(({ run }) => run.exit !== 'hidden')?.kind;
  if (!kind) return null;
  const options = args.filter(
    (word, index) => index !== at && !/^(?:--|run(?:-script)?)$/.test(word) && !QUIET.test(word),
  );
  // `concurrently jest tsc` passes their exit codes on.
  const launcherOf = (run: Run): Run | undefined =>
    effects?.runs.slice(0, effects.runs.indexOf(run) + 1).findLast(({ isGuess }) => !isGuess);
  const last = effects?.runs.findLast(({ isGuess }) => !isGuess);
  const endsInCheck = !last || inner.length === 0 || inner.some(({ run }) => lineOf(last).includes(lineOf(run)));
  return {
    kind,
    words: ['script', name, ...options],
    names: [`script ${name}`, ...inner.flatMap(({ words, names }) => (words.some(isTestFile) ? [] : names))],
    hasParts: !endsInCheck || inner.some(({ hasParts }) => hasParts) || own.some((word) => EVERY_PACKAGE.test(word)),
    isHidden: inner.some(({ run, isHidden }) => isHidden || (launcherOf(run) ?? run).exit === 'hidden'),
    isScoped,
  };
}

const lineOf = ({ words }: Run): string => words.join(' ');
const isTestFile = (word: string): boolean => TEST_FILE.test(word) && word !== './...';

/** The check itself, what wraps it, or what it was guessed to run. */
export function belongsTo(checks: Check[], { words }: Run): boolean {
  const line = words.join(' ');
  return checks.map(({ run }) => run.words.join(' ')).some((own) => line.includes(own) || own.includes(line));
}
