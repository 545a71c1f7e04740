// What an agent's terminal needs from the editor.

export interface TerminalCommand {
  shellPath: string;
  shellArgs: string[];
  cwd: string | undefined;
  /** Added to the terminal's environment. */
  env?: Record<string, string>;
  /** Keeps the editor from running the command again when it restarts. */
  isTransient: boolean;
}

export interface Terminal {
  processId: PromiseLike<number | undefined>;
  /** Resolves with the exit code of the terminal's process, if there is one. */
  closed: Promise<number | undefined>;
  show(focus: boolean): void;
  dispose(): void;
}

export interface Terminals {
  open(name: string, command: TerminalCommand): Terminal;
  /** The terminal that runs this process, once the editor has restored it. Null if this window does not have it. */
  find(processId: number): Promise<Terminal | null>;
}
