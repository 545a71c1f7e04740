// A review's diff: the real files on the right, and on the left those files without the session's work.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { ReviewFile } from '../../review/changes';
import { pathInside } from '../../workspace/paths';
import { isLink } from '../../workspace/snapshots/disk';
import { readObject, writeObject } from '../../workspace/snapshots/objects';
import { storeOf } from '../../workspace/snapshots/reference';
import type { EditorFolder } from '../chat/editor-folder';

const SCHEME = 'promptpilot-review';
const TITLE = 'Review Changes';

/** A file system and not a text provider, so that the editor decodes both sides alike and a revert keeps the bytes. */
export function registerEarlierFiles(): vscode.Disposable {
  function readFile({ query }: vscode.Uri): Buffer {
    const { store, hash } = Object.fromEntries(new URLSearchParams(query));
    if (!store || !hash || !/^[\da-f]+$/.test(hash)) throw vscode.FileSystemError.FileNotFound();
    return readObject(store, hash);
  }
  function refuse(): never {
    throw vscode.FileSystemError.NoPermissions();
  }
  const provider: vscode.FileSystemProvider = {
    readFile,
    stat: (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: readFile(uri).length }),
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    ...{ readDirectory: refuse, createDirectory: refuse, writeFile: refuse, delete: refuse, rename: refuse },
  };
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, { isReadonly: true, isCaseSensitive: true });
}

/** Spelled as the editor spells its folder, so that a file behind a link does not open twice. */
export function uriOf({ root, cwd, workUri }: EditorFolder, path: string): vscode.Uri {
  const inside = pathInside(cwd, join(root, path));
  return workUri && inside !== null ? vscode.Uri.joinPath(workUri, inside) : vscode.Uri.file(join(root, path));
}

/** Null for anything but a file of the session's checkout. */
export function pathOf({ root, cwd, workUri }: EditorFolder, uri: vscode.Uri): string | null {
  if (uri.scheme !== 'file' || !workUri) return null;
  const inside = pathInside(workUri.fsPath, uri.fsPath);
  return pathInside(root, inside === null ? uri.fsPath : join(cwd, inside));
}

function sidesOf(folder: EditorFolder, { path, before, now }: ReviewFile) {
  const file = uriOf(folder, path);
  const store = storeOf(folder.store);
  const copyOf = (content: Buffer = Buffer.alloc(0)): vscode.Uri =>
    file.with({ scheme: SCHEME, query: `${new URLSearchParams({ store, hash: writeObject(store, content) })}` });
  // The editor would open what a link points to, and a revert would overwrite that.
  const isReal = now && !isLink(now) && !(before && isLink(before));
  return { file, left: before && copyOf(before.content), right: isReal ? file : now && copyOf(now.content), copyOf };
}

export async function closeFiles(): Promise<void> {
  const { tabGroups } = vscode.window;
  const earlier = tabGroups.all.flatMap(({ tabs }) => tabs).filter(({ label }) => label.startsWith(`${TITLE} (`));
  await tabGroups.close(earlier.filter(({ isDirty }) => !isDirty));
}

export async function showFiles(folder: EditorFolder, files: ReviewFile[]): Promise<void> {
  await closeFiles();
  const rows = files
    .map((each) => sidesOf(folder, each))
    .map(({ file, left, right }) => [file, left ?? undefined, right ?? undefined]);
  await vscode.commands.executeCommand('vscode.changes', TITLE, rows);
}

export async function showFile(folder: EditorFolder, file: ReviewFile): Promise<void> {
  const { left, right, copyOf } = sidesOf(folder, file);
  await vscode.commands.executeCommand('vscode.diff', left ?? copyOf(), right ?? copyOf(), `${file.path} (Review)`);
}
