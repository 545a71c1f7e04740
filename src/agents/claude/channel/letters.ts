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
  /** The mode that we take it to be in. The mod hears of it only with a prompt or a change. */
  knownMode: string | null;
}

/** By the ending of the letter's file name. */
export interface Letters {
  start: StartLetter;
  steer: { id: string; text: string };
  stop: { id: string };
}

export type Receipt = { promptId: string } | { done: string } | { dropped: string } | { failed: string };

/** Put before the mod's source, for each launch. */
export interface ModLaunch {
  mailbox: string;
  /** The command of our hook for prompts. */
  promptHook: string | null;
}
