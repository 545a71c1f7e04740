// Which programs of a command line are checks. One that is missed leaves a turn "not checked", which claims nothing.
import { programOf } from '../compress/command/programs';
import { selectsTests } from '../compress/command/selection';
import { type Effects, effectsOf, type Run } from '../shell/effects';
import { type CheckKind, kindByName, scriptsIn } from './scripts';

export interface Check {
  kind: CheckKind;
  /** The same for `npm test` and `npm run test`, and another in another folder. */
  key: string;
  isPartial: boolean;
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
const ONLY_LOOKS = /^(?:-h|--(?:help|version|init|list\w*|collect-only|co|no-run|dry-run|showConfig|watch(?:All)?))$/;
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
  const isInstalling = (index: number): boolean =>
    runs
      .slice(0, index)
      .findLast(({ isGuess }) => !isGuess)
      ?.words.slice(1, 3)
      .some((word) => INSTALLS.test(word)) ?? false;
  const found = runs.flatMap((run, index) => {
    if (run.isGuess && (run.mayBeOperand || isInstalling(index))) return [];
    const check = checkOf(run, 0) ?? (lines.includes(run.words.join(' ')) && { kind: 'tests', words: run.words });
    if (!check) return [];
    const { kind, words } = check;
    const namesTests = words !== run.words && words.slice(1).some((word) => TEST_FILE.test(word) && word !== './...');
    const isPartial = kind === 'tests' && (namesTests || selectsTests(run.words.join(' ')));
    return { kind, key: JSON.stringify([run.cwd, words]), isPartial, run } as Check;
  });
  // `pnpm vitest` is one check, although both words are taken for programs.
  return found.filter(({ run }, index) => !run.isGuess || !found[index - 1]?.run.words.includes(run.words[0] ?? ''));
}

function checkOf({ words, cwd }: Run, depth: number): { kind: CheckKind; words: string[] } | null {
  if (words.some((word) => ONLY_LOOKS.test(word))) return null;
  const isModule = programOf(words[0]) === 'python' && words[1] === '-m';
  const [first, ...args] = words.slice(isModule ? 2 : 0);
  const program = programOf(first).replace(/^(gradle|mvn)w$/, '$1');
  const operands = args.filter((word) => !word.startsWith('-'));
  const subcommand = args.slice(0, 3).find((word) => KIND_OF.has(`${program} ${word}`));
  const runner = KIND_OF.get(subcommand ? `${program} ${subcommand}` : program);
  if (runner) return { kind: runner, words: [program, ...args] };

  if (TASK_RUNNERS.includes(program)) {
    const kind = operands.length === 0 && program === 'make' ? 'build' : operands.map(kindByName).find(Boolean);
    return kind ? { kind, words: [program, ...operands] } : null;
  }
  if (!PACKAGE_MANAGERS.includes(program)) return null;
  const [name = '', ...rest] = /^run(?:-script)?$/.test(operands[0] ?? '') ? operands.slice(1) : operands;
  const body = cwd !== null && depth < MAX_SCRIPT_DEPTH && scriptsIn(cwd).get(name);
  const inner = body && cwd ? effectsOf(body, cwd).runs.filter(({ exit }) => exit !== 'hidden') : [];
  const kind =
    kindByName(name === 't' ? 'test' : name) ?? inner.map((run) => checkOf(run, depth + 1)?.kind).find(Boolean);
  const options = args.includes('--') ? args.slice(args.indexOf('--') + 1) : rest;
  return kind ? { kind, words: ['script', name === 't' ? 'test' : name, ...options] } : null;
}

/** The check itself, what wraps it, or what it was guessed to run. */
export function belongsTo(checks: Check[], { words }: Run): boolean {
  const line = words.join(' ');
  return checks.map(({ run }) => run.words.join(' ')).some((own) => line.includes(own) || own.includes(line));
}
