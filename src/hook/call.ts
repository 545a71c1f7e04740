// One start of the launcher. The agent's resident process serves it, or else a process of its own.
import type { Environment } from '../workspace/state-folder';

export interface HookCall {
  /** The role, unless it is `compress`, then the agent and what its entry adds. Or those of an exit trap. */
  args: string[];
  /** The event, as the agent sent it. */
  text: string;
  cwd: string;
  env: Environment;
  /** When the agent began to wait. */
  at: number;
  /** The launcher, whose output is the agent's. Null in a process of its own, which has that output itself. */
  launcherPid: number | null;
  /** A resident process had this call and gave no answer, so some of the work may be done. */
  isRepeat: boolean;
  /** Only the first counts. In the resident process the agent then goes on, while the hook does the rest. */
  reply(answer: object | null): void;
  /** For work that is long or needs much memory. If true, the launcher starts a process for it, and the caller returns. */
  handBack(): boolean;
  /** Resolves when the calls that have replied have done their rest, or have taken too long over it. */
  earlierWork(): Promise<unknown>;
}
