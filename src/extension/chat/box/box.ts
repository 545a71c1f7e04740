// The host's side of the prompt box.
import * as vscode from 'vscode';
import { newEventId } from '../../../telemetry/log/append';
import { logError } from '../../log';
import { mayRun, requireAgent } from '../editor-folder';
import type { FolderChat } from '../folder-chat';
import type { HostMessage, ViewMessage } from '../protocol';
import { selectionAttachment } from './attachments';
import { addFile, addImage, inThisSession, storedImage } from './images';
import type { BoxNews, BoxRequest } from './messages';

/** Dragging a selection changes it many times a second. */
const SELECTION_DELAY_MS = 50;

/** A selection goes with one prompt. It is a new one when the user makes it, and not when an edit moves it. */
let selectionId = newEventId();

/** What the box needs of the sidebar. */
interface Sidebar {
  current(): Promise<FolderChat>;
  post(message: HostMessage): void;
  refreshStatus(): void;
}

const tell = (sidebar: Sidebar, news: BoxNews): void => sidebar.post({ type: 'box', news });

export async function handleBoxRequest(sidebar: Sidebar, request: BoxRequest): Promise<void> {
  const { editorFolder, choices } = await sidebar.current();
  switch (request.kind) {
    case 'addImage':
      return tell(sidebar, { kind: 'added', added: await addImage(editorFolder, request.name, request.bytes) });
    case 'addFile':
      return tell(sidebar, { kind: 'added', added: await addFile(editorFolder, request.uri) });
    case 'readImage':
      return tell(sidebar, { kind: 'image', path: request.path, bytes: await storedImage(editorFolder, request.path) });
    case 'listOffers':
      if (mayRun(editorFolder)) await choices.list(await requireAgent(request.agent), editorFolder.cwd);
      return sidebar.refreshStatus();
    case 'pick':
      choices.pick(request.agent, request.picked);
      return sidebar.refreshStatus();
  }
}

export async function sendFromBox(sidebar: Sidebar, message: Extract<ViewMessage, { type: 'send' }>): Promise<void> {
  const { editorFolder, prompts } = await sidebar.current();
  const { id, draft, wants, as } = message;
  const acknowledge = (): void => sidebar.post({ type: 'stored', id });
  try {
    // Sent just after New Session, the prompt would run unseen in the session that the user has left.
    await editorFolder.moved();
    const { text: prompt, pasted, attachments } = draft;
    const words = {
      sendId: id,
      prompt,
      pasted,
      attachments,
      images: await inThisSession(editorFolder, draft.images),
      wants,
    };
    await prompts.send(editorFolder.history.sessionId, words, as, acknowledge);
  } finally {
    acknowledge();
  }
}

export async function showSelection(sidebar: Sidebar): Promise<void> {
  const { editorFolder } = await sidebar.current();
  const selection = selectionAttachment(editorFolder, vscode.window.activeTextEditor, selectionId);
  tell(sidebar, { kind: 'selection', selection });
}

export function watchSelection(sidebar: Sidebar): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  function showSoon(isNew: boolean): void {
    if (isNew) selectionId = newEventId();
    clearTimeout(timer);
    timer = setTimeout(() => showSelection(sidebar).catch(logError), SELECTION_DELAY_MS);
  }
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => showSoon(true)),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (textEditor === vscode.window.activeTextEditor) showSoon(kind !== undefined);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === vscode.window.activeTextEditor?.document) showSoon(false);
    }),
    { dispose: () => clearTimeout(timer) },
  );
}
