import type { ConstraintMessage } from '../../../src/extension/chat/protocol';
import { post } from '../host';

export type Change = ConstraintMessage['change'];

export function changeConstraint(change: Change): void {
  post({ type: 'constraint', change });
}
