import * as vscode from 'vscode';
import { type FileIndex, indexFiles } from '../../workspace/file-index';
import { logError } from '../log';

export interface FileCache extends vscode.Disposable {
  /** Null with no folder, and in Restricted Mode, where git must not run. */
  index(): Promise<FileIndex | null>;
  /** Paths for completing an @mention, best first. */
  search(query: string): Promise<string[]>;
}

const REFRESH_DELAY_MS = 500;
const SUGGESTIONS = 12;

/** Only the first use waits for the index. Later ones get the latest, which is rebuilt as files come and go. */
export function fileCache(folder: vscode.Uri | undefined): FileCache {
  let latest: Promise<FileIndex | null> | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function build(): Promise<FileIndex | null> {
    if (!folder) return null;
    return indexFiles(folder.fsPath, process.env).catch((error: unknown) => {
      logError(error);
      return null;
    });
  }

  async function index(): Promise<FileIndex | null> {
    if (!vscode.workspace.isTrusted) return null;
    latest ??= build();
    return latest;
  }

  function refreshSoon({ path }: vscode.Uri): void {
    if (!latest || path.includes('/.git/')) return;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      latest = Promise.resolve(await build());
    }, REFRESH_DELAY_MS);
  }

  async function search(query: string): Promise<string[]> {
    const paths = (await index())?.paths ?? [];
    if (query === '') return paths.slice(0, SUGGESTIONS);
    const { default: fuzzysort } = await import('fuzzysort');
    return fuzzysort.go(query, paths, { limit: SUGGESTIONS, threshold: 0 }).map(({ target }) => target);
  }

  const watcher =
    folder && vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '**'), false, true, false);
  watcher?.onDidCreate(refreshSoon);
  watcher?.onDidDelete(refreshSoon);
  return {
    index,
    search,
    dispose() {
      clearTimeout(timer);
      watcher?.dispose();
    },
  };
}
