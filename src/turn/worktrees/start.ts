// New Session in a Worktree.
import { basename, join } from 'node:path';
import * as z from 'zod';
import { leftBy } from '../../session/constraints/standing';
import { emptySession } from '../../session/session';
import { pointCurrent, readSession, type Store, writeSession } from '../../session/store';
import { saveWorktree, type Worktree } from '../../session/worktrees';
import { checkoutIdOf, gitFolders, throughLinks } from '../../workspace/checkouts';
import { messageOf } from '../../workspace/errors';
import { STORE_FORMAT } from '../../workspace/format';
import { git } from '../../workspace/git';
import { runProgram } from '../../workspace/run-program';
import { homeFolder } from '../../workspace/state-folder';
import { addWorktree, bringChanges } from '../../workspace/worktrees/add';
import { headOf } from '../../workspace/worktrees/working-state';
import type { Checkout } from '../checkout';

export interface StartedWorktree {
  worktree: Worktree;
  /** The ignored files that were copied. */
  copied: string[];
  /** Of the origin. */
  uncommitted: string[];
  warnings: string[];
}

const SET_UP = 'worktree-set-up.json';
const SetUp = z.object({ v: z.literal(STORE_FORMAT), command: z.string() });
const SHOWN_OUTPUT_LENGTH = 1500;

/** Keeps a commit of ours from git's garbage collection. */
export const refOf = (sessionId: string, purpose: string): string => `refs/promptpilot/${sessionId}/${purpose}`;

/** The session becomes the current one in its worktree, and nowhere else. */
export async function startWorktreeSession(
  checkout: Checkout,
  { withChanges, earlierId }: { withChanges: boolean; earlierId: string | null },
): Promise<StartedWorktree> {
  const { folder: origin, store, stateFolder, env } = checkout;
  if (!gitFolders(origin)) throw new Error(`A worktree needs a git repository, and ${origin} is none.`);
  const session = { ...emptySession(), constraints: earlierId ? leftBy(readSession(store, earlierId)) : [] };
  const shortId = session.id.slice(0, 8);
  const folder = throughLinks(
    join(homeFolder(env), 'worktrees', basename(stateFolder), `${basename(origin)}-${shortId}`),
  );
  const added = { folder, branch: `promptpilot/${shortId}`, start: await headOf(origin, env) };
  const { copied, uncommitted } = await addWorktree(origin, added, env);

  const warnings: string[] = [];
  async function bring(): Promise<string> {
    const base = await bringChanges(origin, folder, env);
    await git(origin, ['update-ref', refOf(session.id, 'base'), base], env);
    return base;
  }
  function without(error: unknown): string {
    warnings.push(`Your uncommitted changes were not brought along: ${messageOf(error)}`);
    return added.start;
  }
  const worktree: Worktree = {
    v: STORE_FORMAT,
    sessionId: session.id,
    state: 'open',
    checkout: checkoutIdOf(folder),
    origin: checkoutIdOf(origin),
    name: basename(gitFolders(folder)?.own ?? folder),
    ...added,
    base: withChanges ? await bring().catch(without) : added.start,
    conflict: null,
    putAway: null,
  };
  await Promise.all([
    saveWorktree(store, worktree),
    store.locked(async () => {
      await writeSession(store, session);
      await pointCurrent(store, session.id, worktree.checkout);
    }),
  ]);
  return { worktree, copied, uncommitted, warnings };
}

/** What the user gave to be run in each new worktree. Empty for none. */
export function setUpCommand(store: Store): string {
  return store.read(SET_UP, SetUp)?.command ?? '';
}

export function keepSetUpCommand(store: Store, command: string): Promise<void> {
  const record: z.infer<typeof SetUp> = { v: STORE_FORMAT, command: command.trim() };
  return store.locked(() => store.write(SET_UP, record));
}

/** Returns what went wrong, or null. The session can be used either way. */
export async function runSetUp(
  command: string,
  { folder, env }: Pick<Checkout, 'folder' | 'env'>,
  signal: AbortSignal,
): Promise<string | null> {
  try {
    const { exitCode, stdout, stderr } = await runProgram(command, [], { cwd: folder, env, signal, shell: true });
    if (exitCode === 0) return null;
    const end = exitCode === null ? 'was stopped' : `ended with exit code ${exitCode}`;
    return `The set-up command ${end}: ${command}\n${`${stdout}\n${stderr}`.trim().slice(-SHOWN_OUTPUT_LENGTH)}`.trim();
  } catch (error) {
    return `The set-up command did not run: ${messageOf(error)}`;
  }
}
