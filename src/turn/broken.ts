// Which files a turn changed against a constraint.
import { join } from 'node:path';
import { brokenBy } from '../constraints/check';
import type { RefusalRecord } from '../session/constraints/enforcement';
import { readSession } from '../session/store';
import { checkoutFolder } from '../workspace/checkouts';
import { sameInBoth } from '../workspace/snapshots/read';
import { type Changes, checkoutStartOf, ownFiles } from './changes';
import type { Checkout } from './checkout';
import { readSteps } from './steps/log';
import type { BegunTurn, Turn } from './turn';
import { readTurn } from './turn-store';

/** A change that the user allowed does not count, nor one that takes back an earlier turn's forbidden change. */
export function brokenIn(
  checkout: Checkout,
  turn: BegunTurn,
  changes: Changes | null,
  refusals: RefusalRecord[],
): Turn['broken'] {
  const wasApproved = ({ wasAsked, callId }: RefusalRecord): boolean =>
    wasAsked === true &&
    !readSteps(checkout.store, turn).steps.some(
      (step) => step.id === callId && step.kind === 'approval' && step.decision !== 'allowed',
    );
  const wasAllowed = (id: string, file: string): boolean =>
    refusals.some(
      (each) => each.constraintId === id && each.subject === file && (each.wasAllowed || wasApproved(each)),
    );
  if (!changes) return [];
  const folder = checkoutFolder(checkout.folder, changes.checkout ?? checkout.store.checkoutId) ?? checkout.folder;
  const broken = ['', ...(changes.elsewhere ?? [])].flatMap((start) => {
    const files = ownFiles(changes).flatMap((path) =>
      checkoutStartOf(changes, path) === start ? path.slice(start.length) : [],
    );
    return brokenBy(files, turn.run.constraints, { ...checkout, folder: join(folder, start) })
      .filter(({ constraint, file }) => !wasAllowed(constraint.id, file))
      .map(({ constraint, file }) => ({ constraint, file: start + file }));
  });
  if (broken.length === 0) return [];
  const putBack = putBackIn(checkout, turn, changes, new Set(broken.map(({ file }) => file)));
  return broken
    .filter(({ file }) => !putBack.has(file))
    .map(({ constraint, file }) => ({ constraint: constraint.text, file }));
}

/** Those of `files` that are again as they were before an earlier turn of the session changed them against a constraint. */
function putBackIn(
  checkout: Checkout,
  { sessionId, id }: BegunTurn,
  { after }: Changes,
  files: Set<string>,
): Set<string> {
  const { store } = checkout;
  return new Set(
    readSession(store, sessionId).records.flatMap(({ turnId }) => {
      const earlier = turnId === null || turnId === id ? null : readTurn(store, { sessionId, id: turnId });
      const paths = earlier?.broken.map(({ file }) => file).filter((file) => files.has(file)) ?? [];
      return earlier?.changes && paths.length > 0 ? sameInBoth(checkout, earlier.changes.before, after, paths) : [];
    }),
  );
}
