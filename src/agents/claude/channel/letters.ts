// What we and the mod agree on. The mod's bundle takes this in, so it imports nothing.

export const PLUGIN_NAME = 'promptpilot';
/** A submitted prompt gets no attachments and no reminders, whereas a command does. This one's text is the message. */
export const MESSAGE_COMMAND = `${PLUGIN_NAME}:message`;

export interface StartLetter {
  id: string;
  text: string;
  command: { command: string; args: string } | null;
  isFresh: boolean;
  hasMentions: boolean;
  /** The permission mode that it must run in, as Claude Code spells it. */
  mode: string | null;
}

/** A dialog that is open. */
export interface ModRequest {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** What Claude Code offers to allow from now on. */
  suggestions: unknown[];
}

export type Decision =
  { behavior: 'allow'; updatedInput?: object; updatedPermissions?: unknown[] } | { behavior: 'deny'; message: string };

export interface Completion {
  model: string;
  system: string;
  prompt: string;
  schema?: Record<string, unknown>;
  effort: 'low';
  maxTokens: number;
  timeoutMs: number;
}

/** By the ending of the letter's file name. */
export interface Letters {
  start: StartLetter;
  steer: { id: string; text: string };
  stop: { id: string };
  /** Its receipt's `done` is the JSON of Claude Code's result. */
  complete: { id: string; request: Completion };
  /** `request` is a `ModRequest`, exactly as the mod wrote it. */
  answer: { id: string; request: string; decision: Decision };
}

/** What a letter's file holds. `text` is the JSON of its kind and the letter. */
export interface Envelope {
  text: string;
  signature: string;
}

export type Receipt = { promptId: string } | { done: string } | { dropped: string } | { failed: string };

/** Put before the mod's source, for each launch. */
export interface ModLaunch {
  mailbox: string;
  /** The mod takes only letters that this key has signed. */
  publicKey: string;
  /** The command of our hook for prompts. */
  promptHook: string | null;
  /** The folder for offers to read a typed prompt. */
  lines: string;
}
