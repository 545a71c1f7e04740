import type { UserRequest } from './requests';
import type { AgentMode } from './turn';

/** What a running turn is doing now. It is passing state, and is not stored. */
export interface Activity {
  /** The current command or file. */
  doing: string | null;
  /** The end of the reply so far. */
  text: string;
  /** With `dialog` the message waits for the user to close a menu in the terminal. */
  waiting: { kind: 'approval' | 'start-up' | 'dialog'; what: string | null; request?: UserRequest } | null;
  retry: { message: string; attempt: number | null; resetsAt: number | null } | null;
}

/** What the live agent lets the user choose, and what is chosen now. */
export interface Offers {
  models: { id: string; label: string }[];
  modes: AgentMode[];
  model: string | null;
  /** Null in a mode that is none of ours, such as one that bypasses permissions. */
  mode: AgentMode | null;
  /** Commands and skills, without the leading "/". */
  commands: { name: string; description: string }[];
}

export type Lists = Pick<Offers, 'models' | 'commands'>;
