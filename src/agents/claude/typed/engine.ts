// The part of Claude Code's API for mods that the routing of typed prompts uses.

export interface Engine {
  clock: { sleep(milliseconds: number): Promise<void> };
  fs: {
    exists(path: string): Promise<boolean>;
    read(path: string): Promise<string>;
    write(path: string, text: string): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    remove(path: string): Promise<void>;
  };
  model: { complete(request: object, options?: { signal: AbortSignal }): Promise<object> };
  process: { hookEnv(): Promise<Record<string, string>> };
  session: { id(): Promise<string>; turns(): Promise<number> };
  /** Rejects on Esc, and where there is nobody to ask. */
  ui: { ask(question: string, how: { options: string[]; header: string }): Promise<string> };
}

export interface Prompt {
  session_id: string;
  prompt: string;
  permission_mode: string;
  attachments?: unknown[];
}

/** What the prompt's hooks have answered. */
export type Verdict = { additionalContext?: string[]; block?: string; preventContinuation?: boolean } | undefined;

export type Next = ((e: Prompt) => Promise<Verdict>) & { signal: AbortSignal };

export interface Submission {
  origin: { kind: string };
}

/** `agentId` is set in a subagent. */
interface Events {
  'classic.SessionStart': object;
  'prompt.submit': Submission;
  'turn.start': { agentId?: string };
  'turn.complete': { agentId?: string };
}

export interface On {
  (name: 'classic.UserPromptSubmit', hook: ($: Engine, e: Prompt, next: Next) => Promise<Verdict>): void;
  <Name extends keyof Events>(
    name: Name,
    hook: ($: Engine, e: Events[Name], next: ((e: Events[Name]) => unknown) & { signal: AbortSignal }) => unknown,
  ): void;
}
