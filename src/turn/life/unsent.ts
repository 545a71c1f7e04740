// A prompt that reaches no agent has still cost its calls of the small model.
import { appendEvent } from '../../telemetry/log/append';
import { messageOf } from '../../workspace/errors';
import type { Checkout } from '../checkout';
import { isDecided, type Turn } from '../turn';
import { routedEvent } from './log-entry';

/** If it is sent after all, that entry in the log replaces this one. */
export function logUnsent({ stateFolder, settings, store }: Checkout, turn: Turn): void {
  if (!isDecided(turn) || turn.smallModelCalls.length === 0) return;
  try {
    appendEvent(stateFolder, settings, { ...routedEvent(turn), status: 'unsent' });
  } catch (error) {
    store.warn(`A call of the small model is missing from telemetry: ${messageOf(error)}`);
  }
}
