import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileIndex } from '../../workspace/file-index';
import { git, gitWithoutFilters, splitAtNul } from '../../workspace/git';
import type { Environment } from '../../workspace/state-folder';
import { detectTestRunner } from '../../workspace/test-runner';

/** Names only: no file's contents, and no ignored file. */
export interface Repository {
  files: FileIndex | null;
  /** The commonest source extensions first. */
  languages: string[];
  testRunner: string | null;
  changed: string[];
}

const SOURCE_EXTENSION =
  /\.(tsx?|jsx?|py|go|rs|java|kt|swift|c|cc|cpp|cs|rb|php|scala|exs?|dart|lua|vue|svelte|sh|sql|tf)$/;
const MAX_LANGUAGES = 3;
/** The list of changes is a hint, and not worth keeping the user waiting. */
const STATUS_PATIENCE_MS = 2000;
/** A hint may be this old. */
const FRESH_MS = 5000;

type Work = Pick<Repository, 'testRunner' | 'changed'>;

let ahead: { folder: string; at: number; work: Promise<Work> } | null = null;

const freshFor = (folder: string): Promise<Work> | null =>
  ahead?.folder === folder && performance.now() - ahead.at < FRESH_MS ? ahead.work : null;

/** Asks git while the user is still typing. The next prompt alone gets the answer. */
export function surveyAhead(folder: string, env: Environment): Promise<unknown> {
  if (!freshFor(folder)) ahead = { folder, at: performance.now(), work: workIn(folder, env) };
  return Promise.allSettled([ahead?.work]);
}

export async function surveyRepository(
  folder: string | null,
  files: FileIndex | null,
  env: Environment,
): Promise<Repository> {
  const work = folder ? (freshFor(folder) ?? workIn(folder, env)) : { testRunner: null, changed: [] };
  ahead = null;
  return { files, languages: languagesOf(files?.paths ?? []), ...(await work) };
}

async function workIn(folder: string, env: Environment): Promise<Work> {
  const changed = await Promise.race([
    // Git fails outside a repository, where nothing counts as changed.
    uncommittedFiles(folder, env).catch(() => []),
    sleep(STATUS_PATIENCE_MS, [], { ref: false }),
  ]);
  return { testRunner: (await detectTestRunner(folder, changed))?.name ?? null, changed };
}

async function uncommittedFiles(folder: string, env: Environment): Promise<string[]> {
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules',
    '--',
    '.',
  ];
  const [rows, prefix] = await Promise.all([
    gitWithoutFilters(folder, status, env),
    existsSync(join(folder, '.git')) ? '' : git(folder, ['rev-parse', '--show-prefix'], env),
  ]);
  return splitAtNul(rows).map((row) => row.slice('XY '.length + prefix.trimEnd().length));
}

function languagesOf(paths: string[]): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const extension = SOURCE_EXTENSION.exec(path)?.[0];
    if (extension) counts.set(extension, (counts.get(extension) ?? 0) + 1);
  }
  const commonestFirst = [...counts].sort(([, first], [, second]) => second - first);
  return commonestFirst.slice(0, MAX_LANGUAGES).map(([extension]) => extension);
}
