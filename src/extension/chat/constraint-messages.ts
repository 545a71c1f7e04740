// What the view's messages about constraints do.
import { addTyped, allowOnce, confirm, drop, editBans, editTyped, moveToProject } from '../../session/constraint-edits';
import { acceptProjectFile } from '../../session/project-constraints';
import { inert } from '../../text/inert';
import type { FolderChat } from './folder-chat';
import type { ConstraintMessage } from './protocol';

export async function changeConstraints({ place, runs }: FolderChat, { change }: ConstraintMessage): Promise<void> {
  const { store, root, cwd, history } = place;
  const editing = { store, root, cwd, sessionId: history.sessionId };
  switch (change.kind) {
    case 'add':
      return addTyped(editing, change.text, 'session');
    case 'edit':
      return editTyped(editing, change.id, change.text);
    case 'editBans':
      return editBans(editing, change.id, { forbids: change.forbids, allows: change.allows });
    case 'drop':
      return drop(editing, change.id);
    case 'confirm':
      return confirm(editing, change.id);
    case 'moveToProject':
      return moveToProject(editing, change.id);
    case 'acceptProject':
      return acceptProjectFile(store, change.digest);
    case 'allowOnce':
      await allowOnce(editing, change.id, change.subject);
      if (runs.canSteer) await runs.steer(`I allow this once: ${inert(change.subject)}. Try again.`, []);
  }
}
