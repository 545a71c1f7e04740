// The job in which the small model reads a prompt that was typed in the agent.
import { useProxyVariables } from '../../models/proxy';
import { endReading } from '../../session/reading';
import { openStore } from '../../session/store';
import { logFault } from '../../telemetry/log/faults';
import { readTypedPrompt } from '../../turn/typed-reading';
import { messageOf } from '../../workspace/errors';
import { readSharedSettings } from '../../workspace/shared-settings';
import { type Environment, stateFolder as stateFolderOf } from '../../workspace/state-folder';

export async function read(
  [sessionId = '', id = '', offer = 'null']: string[],
  folder: string,
  env: Environment,
): Promise<void> {
  const stateFolder = stateFolderOf(folder, env);
  const settings = readSharedSettings(stateFolder, env);
  const warn = (message: string): void => {
    if (settings.telemetry) logFault(stateFolder, `reading a typed prompt: ${message}`);
  };
  useProxyVariables();
  const store = openStore(stateFolder, { warn, root: folder });
  await readTypedPrompt({ folder, stateFolder, env, store, settings }, { sessionId, id }, JSON.parse(offer))
    .catch((error: unknown) => warn(messageOf(error)))
    .finally(() => endReading({ stateFolder, sessionId, id }));
}
