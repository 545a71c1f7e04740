// Keeps the cards at the prices that the panel uses. The editor's settings reach both through these files.
import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import type * as vscode from 'vscode';
import { loadPrices } from '../../models/prices';
import { SHARED_SETTINGS_FILE } from '../../workspace/shared-settings';
import { homeFolder } from '../../workspace/state-folder';
import { sharedSettings } from '../exported-settings';
import { logError } from '../log';
import type { EditorFolder } from './editor-folder';

const POLL_MS = 1000;

export function watchPrices({ store: { stateFolder }, history }: EditorFolder): vscode.Disposable {
  const paths = [homeFolder(process.env), stateFolder].map((folder) => join(folder, SHARED_SETTINGS_FILE));
  const update = (): void =>
    void loadPrices(sharedSettings(stateFolder).prices).then((prices) => history.showPrices(prices), logError);
  for (const path of paths) watchFile(path, { interval: POLL_MS, persistent: false }, update);
  // Not at once: the price package is slow to load, and the cards come first.
  const first = setTimeout(update, POLL_MS);
  return {
    dispose() {
      clearTimeout(first);
      for (const path of paths) unwatchFile(path, update);
    },
  };
}
