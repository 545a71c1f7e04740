import { rm } from 'node:fs/promises';
import { logFolder } from './log-files';
import { savedOutputFolder } from './saved-output';

/** Deletes the log and the saved outputs of one workspace. Its session memory and settings stay. */
export async function clearTelemetry(stateFolder: string): Promise<void> {
  for (const folder of [logFolder(stateFolder), savedOutputFolder(stateFolder)]) {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
