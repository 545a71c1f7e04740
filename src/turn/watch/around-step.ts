// Copies files just before and just after a step that can write, so that the step owns exactly the difference.

import { basename, dirname, join } from 'node:path';
import { turnFile } from '../../session/layout';
import { readUnchecked } from '../../session/unchecked';
import type { Effects } from '../../shell/effects';
import { unique } from '../../text/lists';
import { checkoutAt, checkoutFolder, throughLinks } from '../../workspace/checkouts';
import { pathInside } from '../../workspace/paths';
import { copyFiles } from '../../workspace/snapshots/copies';
import { writeManifest } from '../../workspace/snapshots/manifest';
import { type CheckoutFolders, type Snapshot, storeOf } from '../../workspace/snapshots/reference';
import { composed } from '../../workspace/snapshots/spelling';
import { isInRepository, isSmall, takeSnapshot, within } from '../../workspace/snapshots/take';
import { awaitDue, STEP_PATIENCE_MS } from './due-snapshot';
import { type Look, noteLook, readLooks, type TurnFiles } from './looks';

export interface StepInTurn extends TurnFiles, CheckoutFolders {
  step: string;
  /** For a checkout that may be large, in a process that must stay small. */
  takeLarge?(checkout: CheckoutFolders, options: { signal: AbortSignal }): Promise<Snapshot>;
}

/** What a step may write in one checkout. */
export type Reach = Pick<Look, 'checkout' | 'paths' | 'isOpen' | 'runsGit'>;

/** By checkout. What lies outside the project is left out. */
export function reachOf(
  root: string,
  cwd: string,
  { reach, writes, runs }: Pick<Effects, 'reach' | 'writes' | 'runs'>,
): Reach[] {
  const reaches = new Map<string, Reach>();
  const reachIn = (checkout: string): Reach => {
    const found = reaches.get(checkout) ?? { checkout, paths: [] };
    reaches.set(checkout, found);
    return found;
  };
  for (const { path, removes } of writes) {
    // A write may replace a link, or go through it.
    for (const file of [join(throughLinks(dirname(path)), basename(path)), ...(removes ? [] : [throughLinks(path)])]) {
      const checkout = checkoutAt(root, dirname(file));
      const inside = checkout && pathInside(checkout.folder, file);
      if (checkout && inside) reachIn(checkout.id).paths.push(composed(inside));
    }
  }
  if (reach === 'git' || reach === 'anything') {
    const runsGit = runs.some((run) => run.reach === 'git');
    for (const folder of unique([cwd, ...runs.flatMap((run) => run.cwd ?? [])])) {
      // From outside the project a program can still write into it.
      const checkout = checkoutAt(root, folder) ?? checkoutAt(root, root);
      if (checkout) Object.assign(reachIn(checkout.id), { isOpen: true, runsGit });
    }
  }
  return [...reaches.values()].map((each) => ({ ...each, paths: unique(each.paths) }));
}

/** `since` is when the step began to wait. */
export async function beforeStep(
  turn: StepInTurn,
  reaches: (Reach & Pick<Look, 'isUsers'>)[],
  since = Date.now(),
): Promise<Look[]> {
  const deadline = since + STEP_PATIENCE_MS;
  if (reaches.some(({ isUsers }) => !isUsers)) await awaitDue(turn, deadline);
  const looks: Look[] = [];
  for (const reach of reaches) {
    const checkout = foldersOf(turn, reach.checkout);
    if (!checkout) continue;
    const { named, isComplete } = await copyNamed(checkout, reach.paths);
    const isWanted = !reach.isUsers && (reach.isOpen || !isComplete);
    const mayTake = isWanted && isWholeWorthWaiting(turn, checkout, reach.checkout);
    const whole = mayTake ? await takeWhole(turn, checkout, Math.max(0, deadline - Date.now())) : {};
    const look: Look = { ...reach, step: turn.step, when: 'before', at: Date.now(), named, ...whole };
    noteLook(turn, look);
    looks.push(look);
  }
  return looks;
}

/** `looks` are those from before the step. */
export async function afterStep(turn: StepInTurn, looks: Look[]): Promise<void> {
  for (const { whole: earlier, isLastWhole, ...look } of looks) {
    const checkout = foldersOf(turn, look.checkout);
    if (!checkout) continue;
    const at = Date.now();
    const { named } = await copyNamed(checkout, look.paths);
    const whole = earlier && !isLastWhole ? await takeWhole(turn, checkout, STEP_PATIENCE_MS) : {};
    noteLook(turn, { ...look, when: 'after', at, named, ...whole });
  }
}

/** For a save in the editor. `paths` are absolute. Call the result once they have been written. */
export async function beforeUsersWrite(turn: StepInTurn, paths: string[]): Promise<() => Promise<void>> {
  const writes = paths.map((path) => ({ path, removes: false }));
  const reaches = reachOf(turn.folder, turn.folder, { reach: 'named', runs: [], writes });
  const looks = await beforeStep(
    turn,
    reaches.map((reach) => ({ ...reach, isUsers: true })),
  );
  return () => afterStep(turn, looks);
}

function foldersOf({ folder: root, stateFolder, env }: CheckoutFolders, id: string): CheckoutFolders | null {
  const folder = checkoutFolder(root, id);
  return folder === null ? null : { folder, stateFolder, env };
}

async function copyNamed(checkout: CheckoutFolders, paths: string[]): Promise<{ named?: string; isComplete: boolean }> {
  if (paths.length === 0) return { isComplete: true };
  const copies = await copyFiles(checkout, paths, { withFolders: true });
  return { named: writeManifest(storeOf(checkout), copies), isComplete: copies.only?.size === paths.length };
}

/** A large checkout gets one snapshot at the turn's start, or else before its first command. The clock judges the rest. */
function isWholeWorthWaiting(turn: StepInTurn, checkout: CheckoutFolders, id: string): boolean {
  if (readLooks(turn).some((look) => look.checkout === id && look.isLastWhole)) return false;
  const stored = readUnchecked<{ run?: { snapshot: string | null } }>(
    turn.stateFolder,
    turnFile(turn.sessionId, turn.id),
  );
  return isSmall(checkout) || checkout.folder !== turn.folder || !stored?.run?.snapshot;
}

async function takeWhole(
  { takeLarge }: StepInTurn,
  checkout: CheckoutFolders,
  patienceMs: number,
): Promise<Pick<Look, 'whole' | 'isLastWhole'>> {
  if (!isInRepository(checkout)) return {};
  try {
    const take = takeLarge && !isSmall(checkout) ? takeLarge : takeSnapshot;
    const whole = await within(patienceMs, (signal) => take(checkout, { signal }));
    return { whole, isLastWhole: !isSmall(checkout) };
  } catch {
    // The step must go ahead. The turn says at its end what could not be seen.
    return { isLastWhole: true };
  }
}
