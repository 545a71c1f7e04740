// The checks that the user has chosen for a project. They are stored outside it: a repository never chooses a command.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Store } from '../session/store';
import { unique } from '../text/lists';
import { STORE_FORMAT } from '../workspace/format';
import { detectTestRunner } from '../workspace/test-runner';
import { kindByName, packageManagerIn, scriptsIn } from './scripts';

export const CHECKS_FILE = 'checks.json';
const Stored = z.object({ v: z.literal(STORE_FORMAT), commands: z.array(z.string()) });
const MAX_CHECKS = 20;
const MAX_LENGTH = 1000;

const BY_FILE = { 'go.mod': 'go vet ./...', 'ruff.toml': 'ruff check', 'mypy.ini': 'mypy .' };

export function projectChecks(store: Store): string[] {
  return store.read(CHECKS_FILE, Stored)?.commands ?? [];
}

/** The user has answered the offer, if only by turning it down. */
export function hasChosenChecks(store: Store): boolean {
  return store.read(CHECKS_FILE, Stored) !== null;
}

export function addChecks(store: Store, commands: string[]): Promise<void> {
  return change(store, (before) => {
    const all = unique([...before, ...commands.map((command) => command.trim())]);
    if (all.includes('')) throw new Error('A check cannot be empty.');
    if (all.some(({ length }) => length > MAX_LENGTH)) throw new Error(`A check has at most ${MAX_LENGTH} characters.`);
    if (all.length > MAX_CHECKS) throw new Error(`A project has at most ${MAX_CHECKS} checks.`);
    return all;
  });
}

export function removeCheck(store: Store, command: string): Promise<void> {
  return change(store, (before) => before.filter((each) => each !== command));
}

function change(store: Store, to: (commands: string[]) => string[]): Promise<void> {
  return store.locked(() => {
    const stored: z.infer<typeof Stored> = { v: STORE_FORMAT, commands: to(projectChecks(store)) };
    return store.write(CHECKS_FILE, stored);
  });
}

/** What the project seems to have for tests, types and lint. Nothing is run. */
export async function detectChecks(root: string): Promise<string[]> {
  const [manager, names] = [
    packageManagerIn(root),
    [...scriptsIn(root).keys()].filter((name) => /^[\w-]+$/.test(name)),
  ];
  const scripts = (['types', 'lint'] as const).flatMap((kind) => names.find((name) => kindByName(name) === kind) ?? []);
  const runner = await detectTestRunner(root, []);
  const local = runner?.localFolders
    .map((folder) => `${folder}/${runner.program}`)
    .find((path) => existsSync(join(root, path)));
  const tests =
    runner &&
    (runner.program === 'npm'
      ? `${manager === 'bun' ? 'bun run' : manager} test`
      : [local ?? runner.program, ...runner.args].join(' '));
  const others = Object.entries(BY_FILE).flatMap(([file, command]) => (existsSync(join(root, file)) ? command : []));
  return [...(tests ? [tests] : []), ...scripts.map((name) => `${manager} run ${name}`), ...others];
}
