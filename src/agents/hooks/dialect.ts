// What differs between the agents' hooks. Every hook loads all dialects, so none may load a package.
import type { SharedSettings } from '../../workspace/shared-settings';
import type { Environment } from '../../workspace/state-folder';
import type { JsonObject, ShellOutput } from './output';

export type ToolCall =
  | { kind: 'edit'; paths: string[] }
  | { kind: 'patch'; patch: string }
  | { kind: 'shell'; command: string }
  /** A file that is read, or a folder that is searched for the files that `globs` pick. */
  | { kind: 'read'; path: string; globs: string[]; showsOnlyNames?: boolean };

export interface Prompt {
  /** Without what the agent's editor extension puts before the typed words. */
  text: string;
  /** False for what the agent sends itself, and for the prompt of an agent that another agent started. */
  isUsers: boolean;
}

/** The part of an event that each agent words in its own way. */
export interface OwnFields {
  /** Another host, such as Cursor, ran the hook from this agent's settings. */
  isForeign: boolean;
  /** Which of our entries the agent started. */
  entry: string;
  promptId: string | null;
  agentPid: number | null;
  /** A hook can put a call to the user, in the agent's own dialog. */
  canAsk: boolean;
}

export interface OutputContext {
  /** The folder that the agent was started in, wherever it has gone since. */
  project: string;
  stateFolder: string;
  entry: string;
  settings: SharedSettings;
  env: Environment;
  reply(answer: object): void;
}

/** A failing command's shell started the hook, with no event. */
export interface TrappedExit {
  project: string;
  setAt: number;
  /** `pid` is the process that shares the shell's output, if that is not this one. */
  output(cwd: string, env: Environment, pid: number | null): ShellOutput | null;
}

export interface HookDialect {
  /** Names the folder that the agent was started in, if that is not the hook's working folder. */
  launchFolderVariable: string | null;
  /** Holds the agent's process id in its hooks. Without one, the agent is the parent of the shell that runs our entry. */
  pidVariable: string | null;
  /** What the hooks read and can differ from one event to the next, so the launcher passes it to the resident process. */
  eventVariables: string[];
  /** `args` are those that follow the agent's id in our entry. */
  fieldsOf(payload: JsonObject, args: string[], env: Environment): OwnFields;
  /** Null for a tool that touches no file and runs no command. */
  callOf(tool: string, input: JsonObject): ToolCall | null;
  /** For a tool that puts a question or a plan to the user: its text. */
  askedBy?(input: JsonObject): string | null;
  promptOf(sent: string): Prompt;
  /** Whether a command of this agent started the agent whose hook this is. */
  hasStarted(hook: { threadId: string; isOwn: boolean }, env: Environment): boolean;
  /** Whether a subagent that starts already has all of these from its parent. */
  hasInherited(payload: JsonObject, items: string[]): boolean;
  /** Whether the turn's last rows can reach the transcript after the Stop event. */
  transcriptLags: boolean;
  /** The output of a shell command that has run. Null if another of our entries has it. */
  outputOf(payload: JsonObject, context: OutputContext): ShellOutput | null;
  /** For an agent that tells no hook of a failing command. */
  exitTrap: {
    /** The launcher's first argument. */
    command: string;
    set(payload: JsonObject, project: string, env: Environment): void;
    /** Null unless these arguments are the trap's. */
    read(argv: string[]): TrappedExit | null;
  } | null;
}
