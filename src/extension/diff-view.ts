import { createHash, randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { messageOf } from '../workspace/errors';
import { fileInSnapshot } from '../workspace/snapshots/read';
import type { CheckoutFolders, Snapshot } from '../workspace/snapshots/reference';

const SCHEME = 'promptpilot';
/** A file of a snapshot is read only when the editor comes to show it. */
const texts = new Map<string, string | (() => Promise<string>)>();

export interface DiffSide {
  /** A file name, whose extension picks the highlighting. */
  name: string;
  text: string;
}

/** One file in two snapshots. Null is the side on which it does not exist. */
interface Comparison {
  path: string;
  left: Snapshot | null;
  right: Snapshot | null;
}

export function registerDiffView(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent({ query }) {
        const text = texts.get(query) ?? 'Open this comparison again from PromptPilot.';
        return typeof text === 'string' ? text : text();
      },
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === SCHEME && typeof texts.get(uri.query) === 'string') texts.delete(uri.query);
    }),
  );
}

/** Opens two read-only texts in the editor's diff view. */
export async function showDiff(title: string, left: DiffSide, right: DiffSide): Promise<void> {
  await vscode.commands.executeCommand(
    'vscode.diff',
    documentFor(left.name, left.text),
    documentFor(right.name, right.text),
    title,
  );
}

/** One file opens in the diff view, and several in the multi-file diff. */
export async function showSnapshots(checkout: CheckoutFolders, title: string, files: Comparison[]): Promise<void> {
  const side = (path: string, snapshot: Snapshot | null): vscode.Uri | undefined =>
    snapshot ? documentFor(path, () => fileInSnapshot(checkout, snapshot, path).then(shown, messageOf)) : undefined;
  const rows = files.map(({ path, left, right }) => [documentFor(path, ''), side(path, left), side(path, right)]);
  const [empty, left = empty, right = empty] = rows[0] ?? [];
  if (rows.length === 1) await vscode.commands.executeCommand('vscode.diff', left, right, title);
  else await vscode.commands.executeCommand('vscode.changes', title, rows);
}

/** The path in its checkout of a file that one of our comparisons shows. Null for any other document. */
export function comparedPath({ scheme, path }: vscode.Uri): string | null {
  return scheme === SCHEME ? path.slice(1) : null;
}

/** The digest makes two versions of a binary file differ. */
function shown(text: string): string {
  return text.includes('\0') ? `Binary file ${createHash('sha256').update(text).digest('hex').slice(0, 8)}` : text;
}

function documentFor(name: string, text: string | (() => Promise<string>)): vscode.Uri {
  const id = randomUUID();
  texts.set(id, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: id });
}
