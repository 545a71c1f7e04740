import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { agentCalled } from '../agents/profiles';
import type { AgentId } from '../agents/turn';
import { sessionNamed } from '../session/history';
import { currentId, openStore } from '../session/store';
import { checkoutOfSession } from '../session/worktrees';
import type { Checkout } from '../turn/checkout';
import { checkoutsOf, namesakeIn } from '../workspace/checkouts';
import { messageOf } from '../workspace/errors';
import { settingsOrCautious } from '../workspace/shared-settings';
import { projectRoot, stateFolder } from '../workspace/state-folder';
import { progress, UsageError, warn } from './output';

export interface FolderOptions {
  cwd?: string;
}

export interface SessionOptions extends FolderOptions {
  session?: string;
}

export interface ToolOptions {
  /** `auto`, or an agent's id or alias. */
  tool?: string;
}

export function workingFolder({ cwd = '.' }: FolderOptions): string {
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) throw new UsageError(`--cwd: ${cwd} is not a folder.`);
  return realpathSync(cwd);
}

/** A project has one store, whichever of its folders `prpt` runs in. */
export function checkoutFor(options: FolderOptions, { keepsUnsaved = false } = {}): Checkout {
  const { env } = process;
  const folder = projectRoot(workingFolder(options), env);
  const state = stateFolder(folder, env);
  // The first write makes the state folder, which is then tied to the project.
  const onWrite = existsSync(state) ? undefined : () => existsSync(folder) && stateFolder(folder, env);
  const store = openStore(state, { warn, keepsUnsaved, onWrite, root: folder });
  return { folder, stateFolder: state, env, store, settings: settingsOrCautious(state, env, warn) };
}

/** The options of a turn, moved to the same folder in its session's worktree, if that has one. */
export async function inSessionFolder<Options extends SessionOptions & { image: string[]; dryRun?: boolean }>(
  options: Options,
): Promise<Options> {
  const [typedIn, { env }] = [workingFolder(options), process];
  const root = projectRoot(typedIn, env);
  if (checkoutsOf(root).length > 1 && !options.dryRun)
    await (await import('../setup/hooks/worktrees')).coverWorktrees(root, env);
  const store = openStore(stateFolder(root, env), { warn, root });
  const session = chosenSession({ store }, options) ?? currentId(store);
  const worktree = session && checkoutOfSession(store, root, session);
  if (!worktree || worktree === root) return options;
  progress(`This session works in ${worktree}.`, 'dim');
  const image = options.image.map((path) => resolve(typedIn, path));
  return { ...options, session, image, cwd: namesakeIn(worktree, root, typedIn) };
}

export function chosenSession(checkout: Pick<Checkout, 'store'>, { session }: SessionOptions): string | null {
  return session === undefined ? null : namedSession(checkout, session);
}

export function namedSession({ store }: Pick<Checkout, 'store'>, name: string): string {
  try {
    return sessionNamed(store, name);
  } catch (error) {
    throw new UsageError(`${messageOf(error)} "prpt sessions" lists them.`);
  }
}

export function chosenAgent({ tool }: ToolOptions): AgentId | null {
  return agentCalled(tool);
}

/** The hook runs on the Node that runs `prpt`, and its script is built beside this one. */
export const HOOK_RUNTIME = {
  nodePath: process.execPath,
  // Only the build has __dirname, and the manual's reference loads this file from the source.
  get hookScript(): string {
    return join(__dirname, 'hook.cjs');
  },
};
