// The commands of a review, and what keeps its list and its comments up to date.
import * as vscode from 'vscode';
import { NO_CHANGES, sessionChanges } from '../../review/changes';
import { attachmentOf, COMMENTS_PROMPT } from '../../review/comments';
import { readReview, updateReview } from '../../review/record';
import { checkoutOf, type EditorFolder, mayRun } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { logError } from '../log';
import { pathOf, registerEarlierFiles, showFiles, uriOf } from './diff';
import { type FileList, fileList } from './file-list';
import { REVIEW_STATE } from './names';
import { linesAt, Threads } from './threads';

type Command = (sidebar: Sidebar, ...args: never[]) => Promise<void>;

/** Changes come in bursts, as while the user types. */
const REFRESH_MS = 300;

export function startReview(sidebar: Sidebar): vscode.Disposable & { commands: Record<string, Command> } {
  const { workspaceState } = sidebar.context;
  const shownFolder = async (): Promise<EditorFolder> => (await sidebar.current()).editorFolder;
  const threads = new Threads(shownFolder);
  const refreshList = later(async () => mayRun(await shownFolder()) && list?.refresh());
  const refreshThreads = later(() => threads.show());
  let list: FileList | undefined;

  function setOpen(isOpen: boolean): void {
    if (isOpen === (list !== undefined)) return;
    list?.dispose();
    list = isOpen ? fileList(shownFolder, refresh) : undefined;
    threads.offerInMargin(isOpen);
    void workspaceState.update(REVIEW_STATE, isOpen || undefined);
    void vscode.commands.executeCommand('setContext', REVIEW_STATE, isOpen);
  }

  function refresh(): void {
    if (list) refreshList();
    refreshThreads();
  }

  async function reviewChanges(): Promise<void> {
    const folder = await shownFolder();
    // Throws the reason if nothing may run here.
    checkoutOf(folder);
    setOpen(true);
    const { files = [], notes = [] } = (await list?.refresh()) ?? {};
    if (files.length > 0) await showFiles(folder, files);
    else void vscode.window.showInformationMessage([NO_CHANGES, ...notes].join(' '));
  }

  /** The agent and git see only what is on disk, and a revert in the diff is an unsaved edit. */
  async function savedFolder(): Promise<EditorFolder> {
    const folder = await shownFolder();
    const unsaved = vscode.workspace.textDocuments.filter(
      ({ uri, isDirty }) => isDirty && pathOf(folder, uri) !== null,
    );
    if (unsaved.length === 0) return folder;
    const { files } = await sessionChanges(checkoutOf(folder), folder.history.sessionId);
    for (const document of unsaved) {
      const path = pathOf(folder, document.uri);
      const isReviewed = threads.isIn(document.uri) || files.some((file) => file.path === path);
      if (isReviewed && !(await document.save()))
        throw new Error(`${path} could not be saved. Save it, and try again.`);
    }
    return folder;
  }

  async function sendComments(): Promise<void> {
    const [folder, { prompts }] = [await savedFolder(), await sidebar.current()];
    const [{ store }, { sessionId }] = [checkoutOf(folder), folder.history];
    const { comments } = readReview(store, sessionId);
    if (comments.length === 0) return void vscode.window.showInformationMessage('There are no comments to send.');
    const attachments = await Promise.all(
      comments.map(async (comment) => attachmentOf(comment, await linesAt(uriOf(folder, comment.path)), folder)),
    );
    await prompts.sendFor(sessionId, { prompt: COMMENTS_PROMPT, attachments }, 'You sent your review comments.');
    const sent = new Set(comments.map(({ id }) => id));
    await updateReview(store, sessionId, (review) => ({ comments: review.comments.filter(({ id }) => !sent.has(id)) }));
    await Promise.all([threads.show(), sidebar.reveal()]);
  }

  async function secondOpinion(): Promise<void> {
    const { askSecondOpinion } = await import('./second-opinion');
    if (!(await askSecondOpinion(sidebar, await savedFolder()))) return;
    await threads.show();
    if (!list) await reviewChanges();
  }

  const commands: Record<string, Command> = {
    reviewChanges: oneAtATime(reviewChanges),
    sendComments: oneAtATime(sendComments),
    secondOpinion: oneAtATime(secondOpinion),
    commit: oneAtATime(async () => (await import('./commit')).commit(sidebar, await savedFolder())),
    closeReview: async () => setOpen(false),
    async commentOnLines() {
      const editor = vscode.window.activeTextEditor;
      if (!editor) return void vscode.window.showInformationMessage('Put the cursor on a line in an editor first.');
      setOpen(true);
      refresh();
      await threads.begin(editor);
    },
    addComment: (_, reply) => threads.add(reply),
    editComment: async (_, comment) => threads.edit(comment),
    saveComment: (_, comment) => threads.save(comment),
    dismissComment: (_, thread) => threads.dismiss(thread),
  };

  if (workspaceState.get(REVIEW_STATE)) {
    setOpen(true);
    refresh();
  }
  const parts = [
    threads,
    registerEarlierFiles(),
    sidebar.onDidChange(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => threads.isIn(document.uri) && refreshThreads()),
  ];
  return { commands, dispose: () => vscode.Disposable.from(...parts, ...(list ? [list] : [])).dispose() };
}

function later(work: () => Promise<unknown>): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => work().catch(logError), REFRESH_MS).unref();
  };
}

/** A click while the command still runs does nothing. */
function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  return async () => {
    if (isRunning) return;
    isRunning = true;
    await work().finally(() => {
      isRunning = false;
    });
  };
}
