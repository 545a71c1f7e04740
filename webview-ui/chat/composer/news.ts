import type { BoxNews } from '../../../src/extension/chat/box/messages';
import { box, changeBox } from './box';
import { receiveAdded } from './files';

/** Each thumbnail listens for its own image. */
export function followNews(news: BoxNews): void {
  if (news.kind === 'added') receiveAdded(news.added);
  if (news.kind !== 'selection') return;
  const { selection, isSelectionSpent } = box.get();
  changeBox({ selection: news.selection, isSelectionSpent: isSelectionSpent && selection?.id === news.selection?.id });
}
