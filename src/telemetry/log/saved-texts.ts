import { readdir, readFile } from 'node:fs/promises';
import { unlessMissing } from '../../workspace/errors';
import { savedOutputFolder, savedOutputPaths } from './saved-output';

/** The outputs that have not expired yet. */
export async function savedOutputIds(stateFolder: string): Promise<Set<string>> {
  const names = await unlessMissing(readdir(savedOutputFolder(stateFolder)));
  return new Set(names?.map((name) => name.slice(0, name.indexOf('.'))));
}

/** A shortened output as it was and as the agent received it, or null if it has expired. */
export async function readSavedTexts(stateFolder: string, id: string): Promise<{ raw: string; sent: string } | null> {
  const paths = savedOutputPaths(stateFolder, id);
  const [raw, sent] = await Promise.all([paths.raw, paths.sent].map((path) => unlessMissing(readFile(path, 'utf8'))));
  return typeof raw === 'string' && typeof sent === 'string' ? { raw, sent } : null;
}
