// The messages between the prompt box and the host, apart from sending and the draft.
import * as z from 'zod';
import type { Offers } from '../../../agents/activity';
import { AgentId, AgentMode } from '../../../agents/turn';
import type { Action, Attachment, Image } from '../cards';

const Bytes = z.custom<Uint8Array>((value) => ArrayBuffer.isView(value));

/** Null leaves it to the agent again. */
export const Picked = z.object({ model: z.string().nullish(), mode: AgentMode.nullish() });
export type Picked = z.infer<typeof Picked>;

export const BoxRequest = z.discriminatedUnion('kind', [
  /** Each of these two is answered with `added`. */
  z.object({ kind: z.literal('addImage'), name: z.string(), bytes: Bytes }),
  z.object({ kind: z.literal('addFile'), uri: z.string() }),
  z.object({ kind: z.literal('readImage'), path: z.string() }),
  z.object({ kind: z.literal('listOffers'), agent: AgentId }),
  z.object({ kind: z.literal('pick'), agent: AgentId, picked: Picked }),
]);
export type BoxRequest = z.infer<typeof BoxRequest>;

/** What a file became. An image from the Explorer comes back as `bytes`, to be added like a pasted one. */
export type Added = { image: Image } | { name: string; bytes: Uint8Array } | { mention: string } | { problem: string };

export type BoxNews =
  | { kind: 'added'; added: Added }
  /** Null for a file that is gone. */
  | { kind: 'image'; path: string; bytes: Uint8Array | null }
  | { kind: 'selection'; selection: Attachment | null };

/** `model` and `mode` are those of the next prompt, and null where that is left to the agent. */
export interface AgentOffers extends Offers {
  agent: AgentId;
  /** False until the agent has been asked for its models and commands, or has been launched. */
  isListed: boolean;
  /** The agent is open in a terminal. */
  isLive: boolean;
  problem: string | null;
}

/** One line of the welcome view. */
export interface Readiness {
  name: string;
  state: 'ready' | 'optional' | 'missing' | 'checking';
  detail: string;
  actions: Action[];
}
