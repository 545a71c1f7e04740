// Shows the stored comments of the session as the editor's comment threads, and stores what the user writes in them.
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { newComment, placer, splitLines } from '../../review/comments';
import { type Comment, readReview, updateReview } from '../../review/record';
import { plural } from '../../text/numbers';
import type { EditorFolder } from '../chat/editor-folder';
import { pathOf, uriOf } from './diff';

interface Shown extends vscode.Comment {
  id: string;
}

/** The file as the user sees it, which may be unsaved. Empty if it is gone. */
export async function linesAt(uri: vscode.Uri): Promise<string[]> {
  const open = vscode.workspace.textDocuments.find((document) => `${document.uri}` === `${uri}`);
  const text = open?.isDirty ? open.getText() : await readFile(uri.fsPath, 'utf8').catch(() => null);
  return text === null ? [] : splitLines(text);
}

export class Threads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('promptpilot', 'PromptPilot');
  private readonly threads = new Map<string, vscode.CommentThread>();
  private inOrder: Promise<unknown> = Promise.resolve();

  constructor(private readonly shownFolder: () => Promise<EditorFolder>) {
    this.controller.options = { prompt: 'Comment for the agent', placeHolder: 'Comment for the agent' };
  }

  /** Outside a review the margin of every editor is left as it was. */
  offerInMargin(isOffered: boolean): void {
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: async ({ uri, lineCount }) =>
        isOffered && pathOf(await this.shownFolder(), uri) !== null ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
  }

  isIn(uri: vscode.Uri): boolean {
    return [...this.threads.values()].some((thread) => thread.uri.fsPath === uri.fsPath);
  }

  idOf(thread: vscode.CommentThread): string | undefined {
    return (thread.comments[0] as Shown | undefined)?.id;
  }

  show(): Promise<void> {
    const showing = this.inOrder.then(() => this.showStored());
    this.inOrder = showing.catch(() => {});
    return showing;
  }

  async begin({ document, selection }: vscode.TextEditor): Promise<void> {
    if (pathOf(await this.shownFolder(), document.uri) === null) throw new Error(OUTSIDE);
    // A selection of whole lines ends at the start of the next one.
    const { start, end, isSingleLine } = selection;
    const last = document.lineAt(end.character === 0 && !isSingleLine ? end.line - 1 : end.line);
    const thread = this.controller.createCommentThread(document.uri, new vscode.Range(start, last.range.end), []);
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  }

  async add({ thread, text }: vscode.CommentReply): Promise<void> {
    // A second click finds the thread taken.
    if (text.trim() === '' || thread.contextValue) return;
    const folder = await this.shownFolder();
    const path = pathOf(folder, thread.uri);
    if (path === null) throw new Error(OUTSIDE);
    if (thread.contextValue) return;
    thread.contextValue = 'stored';
    const { start, end } = thread.range ?? new vscode.Range(0, 0, 0, 0);
    const place = { line: start.line + 1, last: end.line + 1 };
    const comment = newComment(
      folder.store.stateFolder,
      { path, text, author: null },
      await linesAt(thread.uri),
      place,
    );
    await this.change((comments) => [...comments, comment]);
    thread.dispose();
  }

  edit({ id }: Shown): void {
    this.setMode(id, vscode.CommentMode.Editing);
  }

  async save({ id, body }: Shown): Promise<void> {
    const text = typeof body === 'string' ? body : body.value;
    this.setMode(id, vscode.CommentMode.Preview);
    await this.change((comments) => comments.map((each) => (each.id === id ? { ...each, text } : each)));
  }

  async dismiss(thread: vscode.CommentThread): Promise<void> {
    const id = this.idOf(thread);
    await this.change((comments) => comments.filter((each) => each.id !== id));
  }

  dispose(): void {
    this.controller.dispose();
  }

  private async change(change: (comments: Comment[]) => Comment[]): Promise<void> {
    const { store, history } = await this.shownFolder();
    await updateReview(store, history.sessionId, ({ comments }) => ({ comments: change(comments) }));
    await this.show();
  }

  private setMode(id: string, mode: vscode.CommentMode): void {
    const thread = this.threads.get(id);
    if (thread) thread.comments = thread.comments.map((comment) => ({ ...comment, mode }));
  }

  private async showStored(): Promise<void> {
    const folder = await this.shownFolder();
    const { comments } = readReview(folder.store, folder.history.sessionId);
    for (const [id, thread] of this.threads) {
      if (comments.some((comment) => comment.id === id)) continue;
      thread.dispose();
      this.threads.delete(id);
    }
    for (const path of new Set(comments.map((comment) => comment.path))) {
      const uri = uriOf(folder, path);
      const lines = await linesAt(uri);
      const placeOf = placer(lines);
      for (const comment of comments.filter((each) => each.path === path)) {
        const place = placeOf(comment);
        const nearest = Math.max(1, Math.min(comment.line, lines.length));
        const { line, last } = place ?? { line: nearest, last: nearest };
        const range = new vscode.Range(line - 1, 0, last - 1, lines[last - 1]?.length ?? 0);
        const thread = this.threads.get(comment.id) ?? this.newThread(comment.id, uri, range);
        thread.range = range;
        const where = last > line ? `${plural(last - line + 1, 'line')} from line ${line}` : `Line ${line}`;
        thread.label = place ? where : 'Its lines are no longer there';
        const [shown] = thread.comments;
        if (shown?.mode === vscode.CommentMode.Editing || shown?.body === comment.text) continue;
        // A string is shown as plain text, so a model's finding cannot load an image or link to a command.
        const author = { name: comment.author ?? 'You' };
        const fresh: Shown = { id: comment.id, body: comment.text, author, mode: vscode.CommentMode.Preview };
        thread.comments = [fresh];
      }
    }
  }

  private newThread(id: string, uri: vscode.Uri, range: vscode.Range): vscode.CommentThread {
    const thread = this.controller.createCommentThread(uri, range, []);
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    this.threads.set(id, thread);
    return thread;
  }
}

const OUTSIDE = "Comments go on the files of this session's checkout.";
