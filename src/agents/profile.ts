import type { HookDialect } from './hooks/dialect';

/** What is known of an agent without its driver. The hooks load it, so it may load no package. */
export interface Profile {
  name: string;
  /** Other names that `--tool` takes. */
  aliases: string[];
  install: Install;
  loginCommand: string;
  /** It sets this variable for the commands that it runs. */
  commandVariable: string;
  /** Keeps it from acting on names in code or output that goes with a prompt. */
  escapeQuoted(text: string): string;
  /** Measured on the tool output of public sessions. */
  bytesPerToken: number;
  /** Its instructions and tools: the median first request of public sessions. */
  firstRequestTokens: number;
  /** Whether `memory: auto` rolls its threads over early and without asking. */
  prefersSmallThreads: boolean;
  /** How the user has a thread that was started by hand kept small. */
  rolloverByHand: string;
  hooks: HookDialect;
}

export interface Install {
  /** `npm run test:oldest` runs the main tests on this release. */
  oldest: string;
  npm: string;
  winget: string;
  scoop: string;
  /** Where its own installer puts it, under the user's home. */
  ownFolders: string[];
  /** Its editor extension, and the folder in which that keeps the program. */
  extension: { id: string; programs: string };
  /** Where npm installs a Node script that only starts a native program: the folders that may hold that program. */
  nativeFolders?(script: string): string[];
}
