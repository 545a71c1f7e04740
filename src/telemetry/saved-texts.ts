import { readFile } from 'node:fs/promises';
import { hasCode } from '../workspace/errors';
import { savedOutputPaths } from './saved-output';

/** A shortened output as it was and as the agent received it, or null if it has expired. */
export async function readSavedTexts(stateFolder: string, id: string): Promise<{ raw: string; sent: string } | null> {
  const paths = savedOutputPaths(stateFolder, id);
  try {
    return { raw: await readFile(paths.raw, 'utf8'), sent: await readFile(paths.sent, 'utf8') };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}
