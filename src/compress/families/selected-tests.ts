import { selectsTests } from '../command/selection';
import type { Job } from '../family';
import { bytesOf } from '../lines';

/** The rest of the room is for the failures. */
const MAX_SHARE = 0.75;

/** When the command picked tests by name, the passes tell which of them exist, so they stay if there is room. */
export function keepsPasses(passes: () => string[], { command, room }: Job): boolean {
  return selectsTests(command) && bytesOf(passes()) <= room * MAX_SHARE;
}
