import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { parse } from 'jsonc-parser';

interface TestRunner {
  /** As a person would type it, such as "go test". */
  name: string;
  program: string;
  /** Folders of the project that may hold the program, tried before PATH. */
  localFolders: string[];
  args: string[];
}

interface Kind {
  name: string;
  sources: RegExp;
  localFolders?: string[];
  isUsedIn(folder: string): Promise<boolean> | boolean;
  everything: string[];
  testFile: RegExp;
  /** Arguments that run just these test files, or null if the runner cannot be told. */
  only(files: string[], folder: string): Promise<string[] | null> | string[];
}

/** Any other script might read extra arguments in its own way. */
const TAKES_TEST_FILES = /^(jest|vitest|vitest run|node --test)$/;
/** Runners read other characters as patterns or selectors. */
const PLAIN_PATH = /^[\p{L}\p{N}_ ./-]+$/u;
const MAX_SCOPED_FILES = 50;

const KINDS: Kind[] = [
  {
    name: 'npm test',
    sources: /\.([cm]?[jt]sx?|vue|svelte)$/,
    isUsedIn: async (folder) => !/^$|no test specified/.test(await testScript(folder)),
    everything: [],
    testFile: /\.(test|spec)\.[cm]?[jt]sx?$/,
    only: async (files, folder) =>
      TAKES_TEST_FILES.test(await testScript(folder)) ? ['--', ...files.map(asPath)] : null,
  },
  {
    name: 'pytest',
    sources: /\.py$/,
    localFolders: ['.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts'],
    isUsedIn: usesPytest,
    everything: [],
    testFile: /(^|\/)test_[^/]*\.py$|_test\.py$/,
    only: (files) => files.map(asPath),
  },
  {
    name: 'go test',
    sources: /\.go$/,
    isUsedIn: (folder) => existsSync(join(folder, 'go.mod')),
    everything: ['./...'],
    testFile: /_test\.go$/,
    only: (files) => [...new Set(files.map((file) => asPath(posix.dirname(file))))],
  },
  {
    name: 'cargo test',
    sources: /\.rs$/,
    isUsedIn: (folder) => existsSync(join(folder, 'Cargo.toml')),
    everything: ['--workspace'],
    testFile: /^tests\/\w[\w-]*\.rs$/,
    only: (files) => files.flatMap((file) => ['--test', posix.basename(file, '.rs')]),
  },
];

/**
 * The project's runner; of several, the one for most of the changed files. The run is narrowed only when nothing but
 * test files changed, because any other file can break a test anywhere.
 */
export async function detectTestRunner(folder: string, changed: string[]): Promise<TestRunner | null> {
  const isUsed = await Promise.all(KINDS.map((kind) => kind.isUsedIn(folder)));
  const share = ({ sources }: Kind): number => changed.filter((file) => sources.test(file)).length;
  const [kind] = KINDS.filter((_, index) => isUsed[index]).sort((first, second) => share(second) - share(first));
  if (!kind) return null;

  const isTest = (file: string): boolean =>
    kind.testFile.test(file) && PLAIN_PATH.test(file) && existsSync(join(folder, file));
  const canNarrow = changed.length > 0 && changed.length <= MAX_SCOPED_FILES && changed.every(isTest);
  const scope = (canNarrow && (await kind.only(changed, folder))) || kind.everything;
  const [program = '', ...args] = kind.name.split(' ');
  return { name: kind.name, program, localFolders: kind.localFolders ?? [], args: [...args, ...scope] };
}

/** A file called `-x` must not become an option. */
function asPath(file: string): string {
  return `./${file}`;
}

async function testScript(folder: string): Promise<string> {
  const script: unknown = parse(await textOf(join(folder, 'package.json')))?.scripts?.test;
  return typeof script === 'string' ? script.trim() : '';
}

async function usesPytest(folder: string): Promise<boolean> {
  const configs = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];
  const texts = await Promise.all(configs.map((name) => textOf(join(folder, name))));
  if (texts.some((text) => text.includes('pytest'))) return true;
  const names = await Promise.all(['.', 'tests', 'test'].map((name) => readdir(join(folder, name)).catch(() => [])));
  return names.flat().some((name) => /^(pytest\.(ini|toml)|conftest\.py|test_.*\.py)$|_test\.py$/.test(name));
}

/** A manifest that is missing or unreadable names no runner. */
function textOf(path: string): Promise<string> {
  return readFile(path).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => '',
  );
}
