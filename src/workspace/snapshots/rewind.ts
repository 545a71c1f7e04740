import { readdirSync } from 'node:fs';
import { MAIN_CHECKOUT } from '../checkouts';
import { compare } from './compare';
import { nearestFolder } from './disk';
import { isSnapshotName, manifestsFolder, readManifest, writeManifest } from './manifest';
import { type CheckoutFolders, type Snapshot, storeOf } from './reference';

/**
 * For a snapshot that came too late. `paths` are the files that changed since `time`, and `earlier` has those as the
 * last snapshot before that time had them, if there is one.
 */
export function rewound(
  checkout: CheckoutFolders,
  late: Snapshot,
  time: number,
): { earlier: Snapshot; paths: string[] } {
  const store = storeOf(checkout);
  const manifest = readManifest(store, late);
  const names = readdirSync(manifestsFolder(store)).filter(isSnapshotName);
  const isComparable = (name: string): boolean => {
    const { only, checkout: id = MAIN_CHECKOUT } = readManifest(store, name);
    return !only && id === manifest.checkout;
  };
  const previous = names.sort().findLast((name) => Number.parseInt(name, 10) < time && isComparable(name));
  if (!previous) {
    return {
      earlier: late,
      paths: [...manifest.files].flatMap(([path, { ctimeMs }]) => (ctimeMs >= time ? path : [])),
    };
  }

  const changed = compare(readManifest(store, previous), manifest).differences.filter(
    ({ path, after }) => (after?.ctimeMs ?? nearestFolder(checkout.folder, path).changedAt) >= time,
  );
  for (const { path, before } of changed) {
    if (before) manifest.files.set(path, before);
    else manifest.files.delete(path);
  }
  const paths = changed.map(({ path }) => path);
  return {
    earlier: paths.length > 0 ? writeManifest(store, { ...manifest, takenAt: time, guessed: paths }) : late,
    paths,
  };
}
