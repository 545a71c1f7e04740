import * as z from 'zod';
import { Choices, WatchStart } from '../driver';
import { AgentId } from '../turn';

/** A message that went to a launch through its channel. */
const FollowUp = z.object({ id: z.uuid(), sentAt: z.number(), digest: z.string() });
export type FollowUp = z.infer<typeof FollowUp>;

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
  /** How the launch was made, or why it has no channel. Format 1 stored neither, and format 2 said `isBare`. */
  channel: z
    .union([
      z.object({ stamp: z.string(), waitsForChannel: z.boolean() }),
      z
        .object({ stamp: z.string(), isBare: z.boolean() })
        .transform(({ stamp, isBare }) => ({ stamp, waitsForChannel: isBare })),
      z.object({ problem: z.string() }),
    ])
    .default({ problem: 'An earlier version of PromptPilot had started it.' }),
  followUp: FollowUp.optional(),
});
export type TerminalHandle = z.infer<typeof TerminalHandle>;

/** Whether the agent was launched without a message, to get its first through the channel. */
export function waitsForChannel({ channel }: TerminalHandle): boolean {
  return 'waitsForChannel' in channel && channel.waitsForChannel;
}
