// The project's constraints file, and whether the user has accepted it. A clone can put anything there.
import * as z from 'zod';
import { canBeChecked } from '../../constraints/check';
import { PROJECT_FILE, type ProjectConstraints, readProjectFile } from '../../constraints/project-file';
import type { Constraint } from '../../constraints/record';
import { oneLine } from '../../text/clip';
import { STORE_FORMAT } from '../../workspace/format';
import type { Store } from '../store';

const ACCEPTED = 'accepted-constraints.json';
const Accepted = z.object({ v: z.literal(STORE_FORMAT), digest: z.string().nullable() });
const MAX_BAN_LENGTH = 200;

export interface ProjectRules extends ProjectConstraints {
  isAccepted: boolean;
  /** Until the file is accepted these are only its bans, in our words. */
  applying: Constraint[];
}

export async function projectRules(store: Store, root: string): Promise<ProjectRules> {
  const file = await readProjectFile(root);
  const isAccepted = file.digest === null || file.digest === store.read(ACCEPTED, Accepted)?.digest;
  const bans = (): Constraint[] =>
    file.constraints.filter(canBeChecked).map((each) => ({ ...each, text: banOf(each) }));
  return { ...file, isAccepted, applying: isAccepted ? file.constraints : bans() };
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

function accept(store: Store, digest: string | null): Promise<void> {
  const accepted: z.infer<typeof Accepted> = { v: STORE_FORMAT, digest };
  return store.write(ACCEPTED, accepted);
}

function banOf({ forbids, allows }: Constraint): string {
  const quoted = (items: string[]): string =>
    oneLine(items.map((item) => JSON.stringify(item)).join(', '), MAX_BAN_LENGTH);
  const only = forbids.paths.length > 0 ? 'except' : 'allows changes only to';
  const parts = [
    forbids.paths.length > 0 && `forbids changing ${quoted(forbids.paths)}`,
    allows.paths.length > 0 && `${only} ${quoted(allows.paths)}`,
    forbids.commands.length > 0 && `forbids running ${quoted(forbids.commands)}`,
  ];
  return `${PROJECT_FILE} ${parts.filter(Boolean).join(', ')}`;
}
