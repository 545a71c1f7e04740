// Whether the hook at a turn's end may have something to say. If not, the agent need not wait for the turn's record.

import { sizeOf } from '../../agents/files';
import { projectChecks } from '../../checks/project-checks';
import { brokenBy } from '../../constraints/check';
import { unique } from '../../text/lists';
import type { Checkout } from '../../turn/checkout';
import { isOrphan } from '../../turn/life/recovery';
import { replay } from '../../turn/life/replay';
import { checksOf } from '../../turn/life/verdict';
import type { BegunTurn } from '../../turn/turn';
import { touchedPlaces } from '../../turn/watch/forbidden-places';
import { filesOf } from '../../turn/watch/looks';
import { writersOf } from '../../turn/watch/writers';
import { pathsChangedIn } from '../../turn/watch-files';
import { checkoutIdOf } from '../../workspace/snapshots/take';

/** More than this is not read in the resident process. */
const MAX_TRANSCRIPT_BYTES = 4 * 2 ** 20;

/** `turn` has only the constraints that may send its agent back. Whatever cannot be told quickly counts as a yes. */
export async function mayObject(checkout: Checkout, turn: BegunTurn): Promise<boolean> {
  const { transcript, offset, constraints } = turn.run;
  const isOursToFinish = isOrphan(turn);
  if ((await sizeOf(transcript ?? '')) - offset > MAX_TRANSCRIPT_BYTES) return true;
  await replay(checkout, turn);
  if (isOursToFinish && checksOf(checkout, turn, null).runs.some(({ status }) => status === 'failed')) return true;

  const hasChecks = isOursToFinish && projectChecks(checkout.store).length > 0;
  if (!checkout.settings.undo) return hasChecks;
  if (!hasChecks && constraints.length === 0) return false;
  const paths = await pathsThatMayHaveChanged(checkout, turn, hasChecks);
  return paths === null || (hasChecks && paths.length > 0) || brokenBy(paths, constraints).length > 0;
}

/** Null if that could be any. Without `needsAll`, only the forbidden ones are sure to be among them. */
async function pathsThatMayHaveChanged(
  checkout: Checkout,
  turn: BegunTurn,
  needsAll: boolean,
): Promise<string[] | null> {
  const home = checkoutIdOf(checkout);
  const writers = writersOf(checkout, turn, home, null).filter(({ by }) => by === 'turn');
  if (writers.some((writer) => writer.checkout !== home)) return null;
  const named = writers.flatMap(({ paths }) => paths);
  const onDisk = await pathsChangedIn(checkout, turn);
  if (onDisk) return unique([...named, ...onDisk]);
  if (!writers.some(({ isOpen }) => isOpen)) return named;
  return needsAll ? null : touchedPlaces(filesOf(checkout, turn), turn.run.constraints);
}
