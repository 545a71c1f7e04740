import type { HostMessage, ViewMessage } from '../../src/extension/chat/protocol';
import { connectToHost } from '../common/host';

/** The brief being edited in a review, which only the view knows until it is sent. */
interface Saved {
  cardId: string;
  brief: string;
}

export const { post, listen, saved, save } = connectToHost<ViewMessage, HostMessage, Saved>();
