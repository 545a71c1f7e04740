import * as z from 'zod';
import { Choices, WatchStart } from '../driver';
import { AgentId } from '../turn';

/** All that is needed to pick a launch up again after a window reload. It holds no prompt text. */
export const TerminalHandle = z.object({
  v: z.literal(1),
  agent: AgentId,
  start: WatchStart.extend({ id: z.uuid() }),
  /** The folder that holds the launch's folder. */
  parent: z.string(),
  /** The user's arguments, and what the user had picked in earlier terminals under those arguments. */
  args: z.array(z.string()),
  choices: Choices,
  /** Set for a turn that went to the launch through its channel. */
  followUp: z.object({ id: z.uuid(), sentAt: z.number() }).optional(),
});
export type TerminalHandle = z.infer<typeof TerminalHandle>;
