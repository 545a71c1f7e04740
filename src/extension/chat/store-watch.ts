// Reports what other processes write to the store, by the names that the store itself uses.
import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import type { Disposable } from 'vscode';
import { sessionFolder, turnsFolder } from '../../session/layout';
import { makePrivateFolder } from '../../workspace/state-folder';
import { logError } from '../log';

export function watchSession(storeFolder: string, sessionId: string, onChange: (name: string) => void): Disposable {
  const watchers = ['', sessionFolder(sessionId), turnsFolder(sessionId)].flatMap((folder): FSWatcher | [] => {
    try {
      const report = (_: string, file: string | null): void => onChange(folder ? `${folder}/${file}` : `${file}`);
      return watch(makePrivateFolder(join(storeFolder, folder)), report).on('error', logError);
    } catch (error) {
      // The regular look at the store then finds the changes.
      logError(error);
      return [];
    }
  });
  return {
    dispose() {
      for (const watcher of watchers) watcher.close();
    },
  };
}
