// What this window alone must still know after a reload. The host's workspace state is shared by all windows on a
// folder, and is written late.
import type { Draft } from '../../../src/extension/chat/cards';
import type { ViewMessage } from '../../../src/extension/chat/protocol';

export type Send = Extract<ViewMessage, { type: 'send' }>;

interface Memory {
  draft?: Draft;
  /** What was sent, until the host says that it is stored. */
  outbox?: Send[];
  /** The text of a selection that was removed or sent. */
  spentSelection?: string;
  review?: { cardId: string; brief: string };
}

let folder = '';

export function switchMemoryTo(shownFolder: string): void {
  folder = shownFolder;
}

export function remembered(): Memory {
  return JSON.parse(sessionStorage.getItem(`promptpilot:${folder}`) ?? '{}');
}

export function remember(change: Memory): void {
  const key = `promptpilot:${folder}`;
  try {
    sessionStorage.setItem(key, JSON.stringify({ ...remembered(), ...change }));
  } catch {
    // Past the browser's quota the host's copy serves, and an older one here must not win over it.
    sessionStorage.removeItem(key);
  }
}
