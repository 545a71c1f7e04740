import { existsSync } from 'node:fs';
import type { SmallModelCall } from '../../models/usage';
import { unlessFailing } from '../../workspace/errors';
import type { SharedSettings } from '../../workspace/shared-settings';
import { appendEvent, newEventId } from './append';
import type { CallEvent } from './events';
import { logFolder } from './files';

/** Adds to the costs of a project that has a log. It starts none, so that a dry run leaves a new project as it was. */
export function logCalls(
  { stateFolder, settings }: { stateFolder: string; settings: SharedSettings },
  about: Pick<CallEvent, 'purpose' | 'sessionId' | 'agent'>,
  calls: SmallModelCall[],
): void {
  if (!existsSync(logFolder(stateFolder))) return;
  // What was paid for must still reach the user on a full disk, of which the next turn tells.
  for (const call of calls)
    unlessFailing(() => appendEvent(stateFolder, settings, { type: 'call', id: newEventId(), ...about, call }));
}
