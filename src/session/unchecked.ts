// Reads the store for the hook before a tool call, which has no time to load zod or to take the lock.
import { join } from 'node:path';
import { checkoutIdOf, MAIN_CHECKOUT, textOf } from '../workspace/checkouts';
import { formatOf, inCurrentFormat, STORE_FORMAT, spareOf } from '../workspace/format';
import { currentFileOf } from '../workspace/path-state';
import { storeFolder } from './layout';

/** Null if it is missing, or cannot be used and has no spare. Fields that format 2 lacks get no defaults here. */
export function readUnchecked<T>(stateFolder: string, name: string): T | null {
  const path = join(storeFolder(stateFolder), name);
  const text = textOf(path);
  return text === null ? null : (parseUnchecked<T>(text) ?? parseUnchecked<T>(textOf(spareOf(path)) ?? ''));
}

export function parseUnchecked<T>(text: string): T | null {
  try {
    const value = inCurrentFormat(JSON.parse(text));
    return formatOf(value) === STORE_FORMAT ? (value as T) : null;
  } catch {
    return null;
  }
}

/** The current session of the checkout at `root`. */
export function currentIdIn(stateFolder: string, root: string): string | null {
  const idOf = (checkoutId: string): string | undefined =>
    readUnchecked<{ id: string }>(stateFolder, currentFileOf(checkoutId))?.id;
  return idOf(checkoutIdOf(root)) ?? idOf(MAIN_CHECKOUT) ?? null;
}
