// What the chat shows. Cards are stored in workspace state, so this is a stored format too.
import * as z from 'zod';
import { Clarification, Decision } from '../../routing/decision';
import { ChangedFile } from '../../workspace/snapshots/schema';

/** Code or a diagnostic attached to a prompt. `text` is appended to the task verbatim. */
export const Attachment = z.object({ id: z.string(), label: z.string(), path: z.string(), text: z.string() });
export type Attachment = z.infer<typeof Attachment>;

/** A next step that the host offers and carries out. The view only shows `label` and sends `id` back. */
export const ActionId = z.enum([
  'retry',
  'openFolder',
  'manageTrust',
  'installAgent',
  'initGit',
  'showTerminal',
  'showLog',
  'showTelemetry',
  'openSettings',
  'openHandoff',
  'setApiKey',
  'runDoctor',
  'installHooks',
  'installHooksGlobally',
  'removeHooksGlobally',
  'approveHooks',
  'restartSession',
  'newSession',
  'dismiss',
]);
export type ActionId = z.infer<typeof ActionId>;

export const Action = z.object({ id: ActionId, label: z.string() });
export type Action = z.infer<typeof Action>;

export const Problem = z.object({ message: z.string(), actions: z.array(Action) });
export type Problem = z.infer<typeof Problem>;

export const Phase = z.enum([
  'routing',
  /** Our question awaits an answer. */
  'asking',
  /** The decision awaits the user's approval. */
  'review',
  /** The agent is busy with another turn. */
  'queued',
  'running',
  /** Running, and the agent waits for the user in its terminal. */
  'waiting',
  'verifying',
  /** The small model replied and no agent ran. */
  'answered',
  'finished',
  'failed',
  'interrupted',
  /** Cancelled, or stopped by a problem, before any agent got it. */
  'unsent',
]);
export type Phase = z.infer<typeof Phase>;

const Stamp = z.object({ id: z.string(), createdAt: z.number(), updatedAt: z.number() });

export const TurnCard = Stamp.extend({
  kind: z.literal('turn'),
  phase: Phase,
  /** Typed straight into the agent's terminal, so it has no decision. */
  fromTerminal: z.boolean(),
  prompt: z.string(),
  attachments: z.array(Attachment),
  clarification: Clarification.nullable(),
  decision: Decision.nullable(),
  /** Memory and standing constraints that travelled beside the task. */
  context: z.string().nullable(),
  agentName: z.string().nullable(),
  lastMessage: z.string().nullable(),
  /** Null before the turn ends, and when git cannot tell. */
  files: z.array(ChangedFile.extend({ savedByUser: z.boolean() })).nullable(),
  /** The git trees before and after the turn, for its diffs. */
  snapshots: z.object({ before: z.string(), after: z.string() }).nullable(),
  brokenConstraints: z.array(z.object({ constraint: z.string(), file: z.string() })),
  /** Standing constraints that this prompt retired. Each can be restored while it is in `SessionView.retired`. */
  retired: z.array(z.object({ id: z.string(), text: z.string() })),
  /** Quiet remarks, such as a resume that fell back to bounded memory. */
  notes: z.array(z.string()),
  problems: z.array(Problem),
  receipt: z.array(z.object({ label: z.string(), value: z.string() })),
});
export type TurnCard = z.infer<typeof TurnCard>;

/** Anything that is not a turn: a restart's report, the doctor's findings, the offer to install hooks. */
export const NoticeCard = Stamp.extend({
  kind: z.literal('notice'),
  tone: z.enum(['info', 'warning', 'error']),
  title: z.string(),
  lines: z.array(z.string()),
  /** Folded lists, such as "Kept" and "Left behind". */
  sections: z.array(z.object({ title: z.string(), items: z.array(z.string()) })),
  actions: z.array(Action),
});
export type NoticeCard = z.infer<typeof NoticeCard>;

export const Card = z.discriminatedUnion('kind', [TurnCard, NoticeCard]);
export type Card = z.infer<typeof Card>;

export const Draft = z.object({ text: z.string(), attachments: z.array(Attachment) });
export type Draft = z.infer<typeof Draft>;
