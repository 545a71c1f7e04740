import type { ModelReply, ModelRequest } from '../models/transport';
import type { Activity, Offers } from './activity';
import type { Answer, UserRequest } from './requests';
import type { Signer } from './signing';
import type { AgentMode, AgentOutcome } from './turn';

export interface Message {
  id: string;
  text: string;
  images: string[];
  /** Whether `text` is a slash command that the user typed. */
  isCommand: boolean;
  /** The thread that it belongs in, or null for a fresh one. */
  thread: string | null;
  model: string | null;
  mode: AgentMode | null;
}

/** What became of a message. */
export type Acknowledgement =
  | { kind: 'taken'; promptId: string }
  /** A command that is over without a turn. */
  | { kind: 'answered'; text: string | null }
  /** A command that no restart would run either. */
  | { kind: 'rejected'; reason: string }
  /** The channel cannot carry it, so it has to go by a restart. */
  | { kind: 'refused'; reason: string };

/** A way into a running agent that never touches its terminal. The transcript stays the record of what happened. */
export interface Channel {
  /** Connects if need be, and reads what is new. */
  poll(): Promise<void>;
  isOpen(): boolean;
  /** The thread that the terminal shows, where the channel knows it better than the agent's files. */
  threadId(): string | null;
  isIdle(): boolean;
  /** True only if the agent says so. A transcript can miss the end of a command that was stopped. */
  runsNothing?(): boolean;
  /** What the running turn is doing, ahead of the transcript. `waiting` is left out where the channel cannot tell. */
  activity(): Partial<Activity>;
  offers(): Offers | null;
  /** The oldest of what the agent is asking the user. */
  request(): UserRequest | null;
  /** Does nothing if that request has been answered, here or in the terminal. */
  answer(requestId: string, answer: Answer): Promise<void>;
  /** A subscription's limits, for an agent that leaves them out of its transcript. */
  quota?(): AgentOutcome['quota'];
  /** Asks a small model on the agent's login, beside its thread. Null if it could not. A failure is in its words. */
  complete(model: string, request: ModelRequest): Promise<ModelReply | null>;
  /** Starts a turn. Aborting withdraws a message that the agent has not yet picked up. */
  send(message: Message, signal: AbortSignal): Promise<Acknowledgement>;
  /** Resolves once the text has entered the running turn, or with false once it no longer can. */
  steer(promptId: string, text: string, images: string[], signal: AbortSignal): Promise<boolean>;
  /** Ends the turn and the commands that it started. False if only ending the process would do that. */
  interrupt(promptId: string): Promise<boolean>;
  close(): void;
}

export interface ChannelPlace {
  /** An owner-only folder for the channel's files. */
  folder: string;
  cwd: string;
  signer: Signer;
  /** The user's arguments, and after them those for what the user has picked. */
  args(): string[];
  /** Whether the launch had no message, and so expects its first from the channel. */
  waitsForChannel: boolean;
  onChange(): void;
}

/** A server that runs beside the terminal interface, and the arguments that attach the one to the other. */
export interface ServerLaunch {
  args: string[];
  /** Appears when the server is ready. */
  socket: string;
  /** Written when the server has ended, or was given up. */
  endMark: string;
  terminalArgs: string[];
}

/** `waitsForChannel` says that the first message needs the channel too. */
export type ChannelPlan = { server: ServerLaunch | null; waitsForChannel: boolean } | { problem: string };

export function refused(reason: string): Acknowledgement {
  return { kind: 'refused', reason };
}

export function splitCommand(text: string): { name: string; args: string } {
  const [, name = '', args = ''] = /^\s*\/(\S*)\s*(.*)$/s.exec(text) ?? [];
  return { name, args };
}
