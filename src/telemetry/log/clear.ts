import { rm } from 'node:fs/promises';
import { faultLog } from './faults';
import { logFolder } from './files';
import { savedOutputFolder } from './saved-output';

/** Deletes the log, the saved outputs and the hook's faults of one workspace. Its session memory and settings stay. */
export async function clearTelemetry(stateFolder: string): Promise<void> {
  const faults = faultLog(stateFolder);
  for (const path of [logFolder(stateFolder), savedOutputFolder(stateFolder), faults, `${faults}.old`]) {
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
  }
}
