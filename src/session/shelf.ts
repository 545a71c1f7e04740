// Texts that are too long for a message. The agent is told the path, and the file goes with its session.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../workspace/errors';
import { fingerprint, makePrivateFolder, OWNER_ONLY_FILE } from '../workspace/state-folder';
import { sessionFolder } from './layout';
import type { Store } from './store';

export function shelfPath(store: Store, sessionId: string, text: string): string {
  return join(store.folder, sessionFolder(sessionId), `carried-${fingerprint(text)}.md`);
}

/** Null, with a warning, if it cannot be saved. */
export function shelve(store: Store, sessionId: string, text: string): string | null {
  const path = shelfPath(store, sessionId, text);
  try {
    makePrivateFolder(join(path, '..'));
    writeFileSync(path, text, { mode: OWNER_ONLY_FILE });
    return path;
  } catch (error) {
    store.warn(`Cannot save a long text for the agent to ${path}: ${messageOf(error)}.`);
    return null;
  }
}
