// The messages between the chat view and the host. The host holds the state; the view renders it.

import * as z from 'zod';
import type { Steerable } from '../../agents/driver';
import { AGENT_IDS } from '../../agents/profiles';
import { Answer } from '../../agents/requests';
import { Constraint } from '../../constraints/record';
import type { PassView } from '../../session/constraints/passes';
import type { ThreadSize } from '../../session/thread-size';
import { Turn } from '../../turn/turn';
import { type AgentOffers, type BoxNews, BoxRequest, type Readiness } from './box/messages';
import { ActionId, type Attachment, type Card, Draft, type Problem, type TurnCard } from './cards';
import { ChecksRequest, type ChecksView } from './checks/messages';
import type { StepNews } from './steps/feed';
import type { WorkView } from './work-view';

const message = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });
const cardId = z.string();

export const AgentChoice = z.enum(['auto', ...AGENT_IDS]);
export type AgentChoice = z.infer<typeof AgentChoice>;

const kind = <Kind extends string, Shape extends z.ZodRawShape>(name: Kind, shape: Shape) =>
  z.object({ kind: z.literal(name), ...shape });
const { id, text, forbids, allows } = Constraint.shape;

const ConstraintMessage = message('constraint', {
  change: z.discriminatedUnion('kind', [
    kind('add', { text }),
    kind('edit', { id, text }),
    kind('editBans', { id, forbids, allows }),
    kind('drop', { id }),
    /** Restores one that is gone, or has a standing one enforced. */
    kind('confirm', { id }),
    kind('moveToProject', { id }),
    /** All of the earlier session's. */
    kind('bringAlong', {}),
    kind('withdrawPass', { id }),
    kind('acceptProject', { digest: z.string() }),
  ]),
});
export type ConstraintMessage = z.infer<typeof ConstraintMessage>;

const WorktreeRequest = z.object({
  kind: z.enum(['start', 'merge', 'discard', 'restore', 'openWindow', 'setUp', 'askAgent', 'resolve']),
  /** The file to resolve in the merge editor. */
  path: z.string().optional(),
});
export type WorktreeRequest = z.infer<typeof WorktreeRequest>;

export const ViewMessage = z.discriminatedUnion('type', [
  /** Sent on every load of the view; answered with `status` and `chat`. */
  message('ready', {}),
  /** An answer with no open question, and steering that the agent cannot take, become a prompt. */
  message('send', {
    id: z.string(),
    draft: Draft,
    as: z.enum(['prompt', 'answer', 'steering']),
    wants: Turn.shape.wants,
  }),
  message('saveDraft', { draft: Draft }),
  /** A null answer sends the prompt as it is. */
  message('answer', { cardId, answer: z.string().nullable() }),
  /** From `review`: send this brief, send the typed words alone (`passthrough`), or have the prompt taken as another route. */
  message('approve', { cardId, route: z.enum(['act', 'passthrough', 'answer', 'clarify']), brief: z.string() }),
  /** From `answered`, `held` or `unsent`: give the prompt to the agent. */
  message('askAgent', { cardId }),
  /** Cancels a turn that is routing, asking or in review, and stops one that runs. */
  message('cancel', { cardId, brief: z.string().optional() }),
  /** Removes a prompt that is queued, held or was not sent. With `toBox` it is answered with `edit`. */
  message('withdraw', { cardId, toBox: z.boolean().optional() }),
  /** Answers what the agent asks. */
  message('decide', { cardId, requestId: z.string(), answer: Answer }),
  message('editPlan', { cardId, requestId: z.string() }),
  message('showEarlier', {}),
  /** From `routing`: send the typed words at once. From `queued`: stop the agent's turn and send this one. */
  message('sendNow', { cardId }),
  /** Asks for the latest `count` rows of a list of steps, and for their changes. Null ends that. */
  message('showSteps', { cardId, parent: z.string().nullable(), count: z.number().nullable() }),
  /** A step's path is relative to its checkout, and any other to the opened folder. */
  message('openFile', { path: z.string(), line: z.number().optional(), checkout: z.string().optional() }),
  /** The original of a shortened output. */
  message('openOutput', { id: z.string() }),
  /** Without a path, all of the turn's files. */
  message('openDiff', { cardId, path: z.string().optional() }),
  message('undo', {
    cardId,
    path: z.string().optional(),
    withLater: z.boolean().optional(),
    rewind: z.boolean().optional(),
  }),
  message('redo', { cardId }),
  /** Only http and https addresses are opened. */
  message('openLink', { url: z.string() }),
  message('copy', { text: z.string() }),
  /** With a turn's id, `showTelemetry` opens that turn and `retry` sends its prompt again. */
  message('action', { action: ActionId, cardId: cardId.nullable() }),
  message('findFiles', { query: z.string() }),
  message('chooseAgent', { agent: AgentChoice }),
  message('alwaysRollOver', {}),
  message('box', { request: BoxRequest }),
  message('chooseFolder', { path: z.string() }),
  message('showSession', { id: z.string() }),
  /** All but `start` are about the session that is shown. */
  message('worktree', { request: WorktreeRequest }),
  ConstraintMessage,
  message('checks', { request: ChecksRequest }),
  /** Lets the next call through that a constraint has refused on this card. */
  message('allowOnce', { cardId, subject: z.string() }),
]);
export type ViewMessage = z.infer<typeof ViewMessage>;

export interface ConstraintView extends Constraint {
  /** Refused before it happens, checked afterwards, only told to the agent, or not even that. */
  effect: 'enforced' | 'checked' | 'told' | 'none';
  /** Why one that names a path or a command is not enforced. */
  hindrance: 'unconfirmed' | 'no-hooks' | 'unsaved' | 'switched-off' | null;
}

export interface SessionView {
  id: string;
  title: string;
  turns: number;
  /** The one-line records that are being carried, oldest first. */
  carried: string[];
  /** The goal of the handoff that the session started from. */
  handoffGoal: string | null;
  /** The plan that the user approved last. */
  plan: string | null;
  constraints: ConstraintView[];
  /** Those of the latest task, which a bare reply goes on with. */
  task: ConstraintView[];
  /** Dropped, retired or left in the earlier session, and still there to be restored. */
  gone: Constraint[];
  passes: PassView[];
  /** `toAccept` is the digest of a constraints file that the user has not accepted. */
  project: { path: string; toAccept: string | null; problems: string[] };
  /** Of the thread that the next prompt continues. */
  thread: ThreadSize | null;
  /** A long pause or a newer session, with the offer that goes with it. */
  advice: Problem | null;
}

export interface ChatStatus {
  /** Why nothing can be launched: no folder, Restricted Mode or no agent. Prompts are still routed. */
  blocked: Problem | null;
  folders: { name: string; path: string }[];
  folder: string | null;
  agent: { choice: AgentChoice; options: { value: AgentChoice; label: string }[] };
  /** Null with no agent. */
  offers: AgentOffers | null;
  /** Empty once the session has a turn. */
  readiness: Readiness[];
  session: SessionView;
  work: WorkView;
  /** The agent whose running turn can take a message. */
  steers: Steerable | null;
}

export type HostMessage =
  | { type: 'status'; status: ChatStatus }
  /** The latest cards of the session: on load, and on a change of session or folder. */
  | { type: 'chat'; cards: Card[]; hasEarlier: boolean }
  | { type: 'draft'; draft: Draft; folder: string }
  /** The `send` with this id needs no repeating after a reload. */
  | { type: 'stored'; id: string }
  | { type: 'edit'; card: TurnCard }
  /** A new card, or a newer state of one. */
  | { type: 'card'; card: Card }
  | ({ type: 'steps' } & StepNews)
  | { type: 'removeCard'; cardId: string }
  | { type: 'files'; query: string; paths: string[] }
  | { type: 'attach'; attachment: Attachment }
  | { type: 'box'; news: BoxNews }
  | { type: 'checks'; view: ChecksView }
  | { type: 'focus' };
