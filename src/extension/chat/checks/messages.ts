// What the view asks, and is told, about checks.
import * as z from 'zod';

const commands = z.array(z.string());

export const ChecksRequest = z.discriminatedUnion('kind', [
  /** With no command it turns the offer down. The turn that made the offer is checked at once. */
  z.object({ kind: z.literal('add'), commands, cardId: z.string().optional() }),
  z.object({ kind: z.literal('remove'), command: z.string() }),
  z.object({ kind: z.literal('runNow'), cardId: z.string(), commands }),
  /** Sends a turn's failed checks and the editor's new errors to its agent. */
  z.object({ kind: z.literal('sendBack'), cardId: z.string() }),
]);
export type ChecksRequest = z.infer<typeof ChecksRequest>;

export interface EditorErrors {
  cardId: string;
  /** Each as `path:line: message`. */
  errors: string[];
  notAnalysed: string[];
}

export interface ChecksView {
  commands: string[];
  /** What was detected, until the user has chosen. */
  offered: string[];
  /** The card whose checks run at the user's click. */
  running: string | null;
  /** Of the latest turn. */
  errors: EditorErrors | null;
}
