import { rm } from 'node:fs/promises';
import { faultLog } from './faults';
import { logFolder } from './files';
import { removeSavedOutputs } from './saved-output';

/** Deletes the log, the saved outputs and the hook's faults of one workspace. Its session memory and settings stay. */
export async function clearTelemetry(stateFolder: string): Promise<void> {
  removeSavedOutputs(stateFolder);
  const faults = faultLog(stateFolder);
  for (const path of [logFolder(stateFolder), faults, `${faults}.old`]) {
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
  }
}
