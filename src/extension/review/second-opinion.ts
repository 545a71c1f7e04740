import * as vscode from 'vscode';
import { findAgents } from '../../agents/installed';
import { NO_CHANGES, sessionChanges } from '../../review/changes';
import { updateReview } from '../../review/record';
import { reviewerFor, secondOpinion, titleOf } from '../../review/second-opinion';
import { oneLine } from '../../text/clip';
import { checkoutOf, type EditorFolder, requireAgent } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { withCancel } from './progress';

/** True if there are findings to show. */
export async function askSecondOpinion(sidebar: Sidebar, folder: EditorFolder): Promise<boolean> {
  const [checkout, { sessionId }] = [checkoutOf(folder), folder.history];
  const changes = await sessionChanges(checkout, sessionId);
  if (changes.files.length === 0) {
    void vscode.window.showInformationMessage([NO_CHANGES, ...changes.notes].join(' '));
    return false;
  }
  const agent = reviewerFor(await findAgents(process.env), changes) ?? (await requireAgent());
  const opinion = await withCancel(`${agent.name} is reviewing the changes`, (signal) =>
    secondOpinion(checkout, changes, agent, signal),
  );
  if (!opinion) return false;

  const { comments, text, notes, failure, receipt } = opinion;
  await updateReview(checkout.store, sessionId, (review) => ({ comments: [...review.comments, ...comments] }));
  const items = comments.map((each) => `${each.path}:${each.line} ${oneLine(each.text, 200)}`);
  folder.history.addNotice({
    sessionId,
    tone: failure ? 'error' : 'info',
    title: titleOf(agent, opinion),
    lines: [failure ?? [], text.split('\n').filter(Boolean), notes, receipt].flat(),
    sections: items.length > 0 ? [{ title: 'Findings', items }] : [],
  });
  await sidebar.reveal();
  return comments.length > 0;
}
