import type { BoxNews } from '../../../src/extension/chat/box/messages';
import { box, changeBox } from './box';
import { receiveAdded } from './files';
import { remember, remembered } from './window-memory';

let isRestoring = true;

/** Each thumbnail listens for its own image. */
export function followNews(news: BoxNews): void {
  if (news.kind === 'added') receiveAdded(news.added);
  if (news.kind !== 'selection') return;
  const { selection, isSelectionSpent } = box.get();
  const isSame = isSelectionSpent && selection?.id === news.selection?.id;
  // After a reload the editor brings its selection back, at any time and under new ids. Only its text tells it then.
  if (selection && selection.text !== news.selection?.text) isRestoring = false;
  const isRestored = isRestoring && news.selection !== null && news.selection.text === remembered().spentSelection;
  if (news.selection && !isRestored) isRestoring = false;
  changeBox({ selection: news.selection, isSelectionSpent: isSame || isRestored });
  if (!isRestoring) remember({ spentSelection: isSame ? news.selection?.text : undefined });
}
