// The messages between the chat view and the host. The host holds the state; the view renders it.
import * as z from 'zod';
import { NormalizerName } from '../../routing/decision';
import { ActionId, type Attachment, type Card, Draft, type Problem } from './cards';

const message = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });
const cardId = z.string();

export const AgentChoice = z.enum(['auto', 'claude', 'codex']);
export type AgentChoice = z.infer<typeof AgentChoice>;

export const ViewMessage = z.discriminatedUnion('type', [
  /** Sent on every load of the view; answered with `status` and `chat`. */
  message('ready', {}),
  /** While the latest turn is `asking`, the text is the answer. A card appears at once with the text in it. */
  message('send', { draft: Draft, preview: z.boolean() }),
  message('saveDraft', { draft: Draft }),
  /** A null answer sends the prompt as it is. */
  message('answer', { cardId, answer: z.string().nullable() }),
  /** From `review`: send this brief, send the original (`passthrough`), or have the prompt taken as another route. */
  message('approve', { cardId, route: z.enum(['act', 'passthrough', 'answer', 'clarify']), brief: z.string() }),
  /** From `answered` or `unsent`: give the prompt to the agent. */
  message('askAgent', { cardId }),
  /** Cancels a turn that is routing, asking, in review or queued, and stops one that runs. */
  message('cancel', { cardId }),
  /** From `queued`: stop the agent's turn and send this one. */
  message('sendNow', { cardId }),
  message('openFile', { path: z.string() }),
  message('openDiff', { cardId, path: z.string() }),
  /** Only http and https addresses are opened. */
  message('openLink', { url: z.string() }),
  message('copy', { text: z.string() }),
  /** With a turn's id, `showTelemetry` opens that turn and `retry` sends its prompt again. */
  message('action', { action: ActionId, cardId: cardId.nullable() }),
  message('findFiles', { query: z.string() }),
  message('chooseAgent', { agent: AgentChoice }),
  message('chooseNormalizer', { normalizer: NormalizerName }),
  message('chooseFolder', { path: z.string() }),
  message('addConstraint', { text: z.string() }),
  message('editConstraint', { id: z.string(), text: z.string() }),
  message('dropConstraint', { id: z.string() }),
  message('restoreConstraint', { id: z.string() }),
]);
export type ViewMessage = z.infer<typeof ViewMessage>;

export interface SessionView {
  turns: number;
  /** The one-line records that are being carried, oldest first. */
  carried: string[];
  /** The goal of the handoff that the session started from. */
  handoffGoal: string | null;
  constraints: { id: string; text: string }[];
  retired: { id: string; text: string }[];
  /** The agent's context at its latest request, as measured. */
  contextTokens: number | null;
  /** A long pause or a heavy context, with the offer that goes with it. */
  advice: Problem | null;
}

export interface ChatStatus {
  /** Why nothing can be launched: no folder, Restricted Mode or no agent. Prompts are still routed. */
  blocked: Problem | null;
  folders: { name: string; path: string }[];
  folder: string | null;
  agent: { choice: AgentChoice; options: { value: AgentChoice; label: string }[] };
  normalizer: {
    choice: NormalizerName;
    options: { value: NormalizerName; label: string }[];
    /** What is really in use, who receives the prompt and whose quota that spends. Null until it is known. */
    description: string | null;
  };
  session: SessionView;
}

export type HostMessage =
  | { type: 'status'; status: ChatStatus }
  /** The whole chat of the current folder: on load, after New Session and on a change of folder. */
  | { type: 'chat'; cards: Card[]; draft: Draft }
  /** A new card, or a newer state of one. */
  | { type: 'card'; card: Card }
  | { type: 'removeCard'; cardId: string }
  | { type: 'files'; query: string; paths: string[] }
  | { type: 'attach'; attachment: Attachment }
  | { type: 'focus' };
