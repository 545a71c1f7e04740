// What the view shows of the sessions that work side by side, and of the shown session's worktree.
import type { SessionAtWork } from '../../turn/at-work';
import type { Problem } from './cards';

export interface WorkView {
  /** Empty unless a session other than the shown one is at work, or has ended since it was last shown. */
  sessions: SessionAtWork[];
  /** The title of a session whose agent works in the checkout where the next prompt would start. */
  rival: { title: string; mayBranch: boolean } | null;
  worktree: {
    state: 'open' | 'merged' | 'discarded';
    branch: string;
    conflicts: string[];
    canBeRestored: boolean;
    isThisWindow: boolean;
  } | null;
  /** Set when the hook entries have gone, and not by Remove Hooks. */
  cleanedHooks: Problem | null;
}
