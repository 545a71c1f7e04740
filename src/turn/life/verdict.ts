// A stored turn's evidence, as the verdict on its checks needs it.

import { resolve } from 'node:path';
import type { Step } from '../../agents/steps';
import { withNamedTests } from '../../checks/named-tests';
import { projectChecks } from '../../checks/project-checks';
import { type CheckRun, type Checks, failsAlike } from '../../checks/record';
import { covers, verdictOf } from '../../checks/verdict';
import { testsNamedIn } from '../../routing/brief';
import { readSession } from '../../session/store';
import { checkoutAt, checkoutFolder } from '../../workspace/checkouts';
import { changesBetween } from '../../workspace/snapshots/changes';
import type { Changes } from '../changes';
import type { Checkout } from '../checkout';
import { readSteps } from '../steps/log';
import type { BegunTurn } from '../turn';
import { readTurn } from '../turn-store';
import { type After, changesIn } from '../watch-files';
import { outcomeIn } from './outcome';

/** The checkout that holds the turn's work, which is another one once the agent has entered a worktree. */
export function rootOfWork({ folder }: Checkout, changes: Changes | null): string {
  const id = changes?.checkout;
  return (id !== undefined && id !== checkoutAt(folder, folder)?.id && checkoutFolder(folder, id)) || folder;
}

export function checksOf(checkout: Checkout, turn: BegunTurn, changes: Changes | null): Checks {
  const { store, folder } = checkout;
  const placed = (step: Step): Step => {
    const id = step.checkout;
    if (step.kind !== 'command' || id === undefined || id === (changes?.checkout ?? id)) return step;
    return { ...step, cwd: resolve(checkoutFolder(folder, id) ?? '/', step.cwd ?? '.') };
  };
  const checks = verdictOf({
    root: rootOfWork(checkout, changes),
    steps: readSteps(store, turn).steps.map(placed),
    files: changes?.files.filter(({ by }) => by === 'turn') ?? null,
    ownRuns: turn.run.checkRuns,
    projectChecks: projectChecks(store),
  });
  return withNamedTests(checks, testsNamedIn(turn.decision), folder);
}

/** What our runs of the checks leave behind is not the agent's work. */
export function changesOf(checkout: Checkout, turn: BegunTurn): Promise<After> {
  const testRuns = turn.run.checkRuns.map(({ at, endedAt }) => ({ from: at, to: endedAt }));
  return changesIn(checkout, turn, outcomeIn(turn.run), testRuns);
}

/** It failed in the same way earlier in this turn, before any change, or at the end of the turn before, on the very same files. */
export async function failedBefore(
  checkout: Checkout,
  turn: BegunTurn,
  changes: Changes | null,
  run: CheckRun,
): Promise<boolean> {
  const { store, folder } = checkout;
  const isSame = (each: CheckRun): boolean => failsAlike(each, run) && covers(each, run.command, folder);
  const withRun = { ...turn, run: { ...turn.run, checkRuns: [run] } };
  if (checksOf(checkout, withRun, changes).runs.some((each) => isSame(each) && each.failedBefore)) return true;

  const { sessionId } = turn;
  const id = readSession(store, sessionId).records.findLast(
    ({ turnId, files }) => turnId !== turn.id && files.length > 0,
  )?.turnId;
  const earlier = id ? readTurn(store, { sessionId, id }) : null;
  if (!changes || !earlier?.changes || !earlier.checks?.runs.some(isSame)) return false;
  const since = await changesBetween(checkout, earlier.changes.after, changes.before).catch(() => null);
  const wasByChecks = ({ changedAt }: { changedAt: number | null }): boolean =>
    earlier.run?.checkRuns.some(({ at, endedAt }) => changedAt !== null && changedAt >= at && changedAt <= endedAt) ??
    false;
  return since?.files.every(wasByChecks) ?? false;
}
