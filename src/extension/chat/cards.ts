// What the chat shows. Cards are made from the stored turns, and are not stored themselves.
import * as z from 'zod';
import type { Activity } from '../../agents/activity';
import type { UserRequest } from '../../agents/requests';
import type { RefusalRecord } from '../../session/constraints/enforcement';
import { Attachment, Image, Turn } from '../../turn/turn';
import type { Notice } from '../../turn/turn-store';
import type { SnapshotState } from '../../workspace/snapshots/read';
import type { FileLinks } from './file-links';

export type { Attachment, Image };

/** A next step that the host offers and carries out. The view only shows `label` and sends `id` back. */
export const ActionId = z.enum([
  'retry',
  'continueElsewhere',
  'planFirst',
  'backToThread',
  'openFolder',
  'manageTrust',
  'installAgent',
  'showTerminal',
  'showLog',
  'showTelemetry',
  'showUsage',
  'openSettings',
  'openHandoff',
  'setApiKey',
  'chooseSmallModel',
  'runDoctor',
  'setUp',
  'installHooks',
  'installHooksGlobally',
  'removeHooksGlobally',
  'approveHooks',
  'restartSession',
  'newSession',
  'sessionHistory',
  'followCurrent',
  'makeCurrent',
  'dismiss',
]);
export type ActionId = z.infer<typeof ActionId>;

export interface Action {
  id: ActionId;
  label: string;
}

export interface Problem {
  message: string;
  actions: Action[];
}

type Shown =
  'kind' | 'id' | 'createdAt' | 'updatedAt' | 'phase' | 'source' | 'prompt' | 'pasted' | 'attachments' | 'images';
type Result = 'context' | 'effects' | 'rollover' | 'lastMessage' | 'changes' | 'broken' | 'notes' | 'receipt';

export interface TurnCard extends Pick<Turn, Shown | Result | 'clarification' | 'steering' | 'decision' | 'edited'> {
  agentName: string | null;
  checks?: Turn['checks'];
  /** How often a failure went back to the agent. */
  checkRetries?: number;
  checking?: string;
  /** What the agent had replied before it was sent back or woken. */
  earlierReplies: string[];
  /** The files that its replies name with a line. */
  links: FileLinks;
  /** A click on this card has made another turn. */
  nextId?: string;
  startedAt: number | null;
  /** Only while this window follows the turn. */
  activity: Activity | null;
  /** What the agent asks of the user. */
  request: UserRequest | null;
  /** What the user has made of a proposed plan in an editor. */
  editedPlan: string | null;
  refusals: RefusalRecord[];
  undone?: string[];
  isRewound?: boolean;
  /** Null when the turn has no changes. */
  snapshots: SnapshotState | null;
  /** What keeps the turn from going on. */
  problems: Problem[];
  /** What went wrong beside it. */
  remarks: Problem[];
}

export type NoticeCard = Omit<Notice, 'actions' | 'restartOwner' | 'v' | 'sessionId'> & { actions: Action[] };

export type Card = TurnCard | NoticeCard;

export const Draft = z.object({
  text: z.string(),
  /** Undefined if the box did not see all of the text being written. */
  pasted: Turn.shape.pasted,
  attachments: z.array(Attachment),
  images: z.array(Image).default([]),
});
export type Draft = z.infer<typeof Draft>;
