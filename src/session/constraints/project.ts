// The project's constraints file, and whether the user has accepted it. A clone can put anything there.
import * as z from 'zod';
import { bansOnly, type ProjectConstraints, readProjectFile } from '../../constraints/project-file';
import type { Constraint } from '../../constraints/record';
import { STORE_FORMAT } from '../../workspace/format';
import type { Store } from '../store';

const ACCEPTED = 'accepted-constraints.json';
/** Each worktree has its own version of the file, so those that were accepted before still count. */
const Accepted = z.object({
  v: z.literal(STORE_FORMAT),
  digest: z.string().nullable(),
  earlier: z.array(z.string().nullable()).default([]),
});
const MAX_ACCEPTED = 20;

export interface ProjectRules extends ProjectConstraints {
  isAccepted: boolean;
  /** Until the file is accepted these are only its bans, in our words. */
  applying: Constraint[];
}

export async function projectRules(store: Store, root: string): Promise<ProjectRules> {
  const file = await readProjectFile(root);
  const isAccepted = file.digest === null || acceptedIn(store).includes(file.digest);
  return { ...file, isAccepted, applying: isAccepted ? file.constraints : bansOnly(file.constraints) };
}

/** `digest` is that of the version which the user saw. */
export function acceptProjectFile(store: Store, digest: string | null): Promise<void> {
  return store.locked(() => accept(store, digest));
}

/** The user's own change keeps an accepted file accepted, and does not accept the rest of one that was not. */
export async function changeProjectFile(
  store: Store,
  root: string,
  change: () => Promise<ProjectConstraints>,
): Promise<void> {
  await store.locked(async () => {
    const { isAccepted } = await projectRules(store, root);
    const { digest } = await change();
    if (isAccepted) await accept(store, digest);
  });
}

function acceptedIn(store: Store): (string | null)[] {
  const accepted = store.read(ACCEPTED, Accepted);
  return accepted ? [...accepted.earlier, accepted.digest] : [];
}

function accept(store: Store, digest: string | null): Promise<void> {
  const accepted: z.infer<typeof Accepted> = {
    v: STORE_FORMAT,
    digest,
    earlier: acceptedIn(store).slice(-MAX_ACCEPTED),
  };
  return store.write(ACCEPTED, accepted);
}
