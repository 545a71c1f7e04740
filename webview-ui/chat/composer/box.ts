// What stands in the prompt box besides the draft. None of it is stored.
import type { BoxRequest } from '../../../src/extension/chat/box/messages';
import type { Attachment } from '../../../src/extension/chat/cards';
import { post } from '../host';
import { createStore } from '../store';
import { remember } from './window-memory';

interface Box {
  selection: Attachment | null;
  /** The selection was removed or sent, and is not offered again until it changes. */
  isSelectionSpent: boolean;
  isAdding: boolean;
  /** Why a file was not added. */
  problems: string[];
}

export const box = createStore<Box>({
  selection: null,
  isSelectionSpent: false,
  isAdding: false,
  problems: [],
});

export const changeBox = (change: Partial<Box>): void => box.set({ ...box.get(), ...change });

export function spendSelection(): void {
  changeBox({ isSelectionSpent: true });
  remember({ spentSelection: box.get().selection?.text });
}

export const ask = (request: BoxRequest): void => post({ type: 'box', request });
