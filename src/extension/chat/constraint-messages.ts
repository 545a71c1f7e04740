// What the view's messages about constraints do.
import { joinTargets } from '../../constraints/narrow';
import {
  addTyped,
  confirm,
  drop,
  type Editing,
  editBans,
  editTyped,
  moveToProject,
} from '../../session/constraints/edits';
import { allowOnce, withdrawPass } from '../../session/constraints/passes';
import { acceptProjectFile } from '../../session/constraints/project';
import { bringAlong } from '../../session/constraints/standing';
import { updateSession } from '../../session/store';
import { inert } from '../../text/inert';
import type { EditorFolder } from './editor-folder';
import type { FolderChat } from './folder-chat';
import type { ConstraintMessage, ViewMessage } from './protocol';

export async function changeConstraints({ editorFolder }: FolderChat, { change }: ConstraintMessage): Promise<void> {
  const editing = editingIn(editorFolder);
  switch (change.kind) {
    case 'add':
      return addTyped(editing, change.text, 'session');
    case 'edit':
      return editTyped(editing, change.id, change.text);
    case 'editBans':
      return editBans(editing, change.id, {
        forbids: joinTargets([change.forbids]),
        allows: joinTargets([change.allows]),
      });
    case 'drop':
      return drop(editing, change.id);
    case 'confirm':
      return confirm(editing, change.id);
    case 'moveToProject':
      return moveToProject(editing, change.id);
    case 'bringAlong':
      return void (await updateSession(editing.store, editing.sessionId, bringAlong));
    case 'withdrawPass':
      return withdrawPass(editing.store, editing.sessionId, change.id);
    case 'acceptProject':
      return acceptProjectFile(editorFolder.store, change.digest);
  }
}

/** An agent of ours is told at once. It was told that the call is forbidden, and would not try again by itself. */
export async function allowRefused(
  { editorFolder, dispatcher, prompts }: FolderChat,
  { cardId, subject }: Extract<ViewMessage, { type: 'allowOnce' }>,
): Promise<void> {
  if (!(await allowOnce(editorFolder.store, editorFolder.history.sessionId, cardId, subject))) return;
  const turn = editorFolder.history.turn(cardId);
  if (!turn?.agent || turn.source === 'hook' || turn.source === 'cli') return;
  // As a quotation it lifts no constraint, also in mid-turn.
  const words = `This was refused, and has my permission for one more try:\n\n> ${inert(subject)}`;
  const goingOn = { prompt: words, continues: cardId, wants: { agent: turn.agent } };
  if (dispatcher.steers) await prompts.send(turn.sessionId, goingOn, 'steering');
  else await prompts.sendFor(turn.sessionId, goingOn, 'You allowed a refused call.');
}

function editingIn({ store, root, cwd, history }: EditorFolder): Editing {
  return { store, root, cwd, sessionId: history.sessionId };
}
