import { join } from 'node:path';
import type { Environment } from '../state-folder';

/** The name of a snapshot: `<time taken>-<random>`. */
export type Snapshot = string;

export interface CheckoutFolders {
  /** Paths in snapshots are relative to this folder, with forward slashes. */
  folder: string;
  stateFolder: string;
  env: Environment;
}

export const MEGABYTE = 2 ** 20;
/** A larger file is watched for changes, and its content is not kept. */
export const MAX_FILE_BYTES = 25 * MEGABYTE;

export function storeOf(checkout: Pick<CheckoutFolders, 'stateFolder'>): string {
  return join(checkout.stateFolder, 'snapshots');
}

/** Holds an empty file, `<session>.<turn>`, for each turn that has ended lately. */
export const endedTurnsFolder = (checkout: Pick<CheckoutFolders, 'stateFolder'>): string =>
  join(storeOf(checkout), 'ended');
