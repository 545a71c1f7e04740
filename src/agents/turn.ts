import * as z from 'zod';
import { Billing, ModelUsage } from '../models/usage';

export const AgentId = z.enum(['claude', 'codex']);
export type AgentId = z.infer<typeof AgentId>;

export interface InstalledAgent {
  id: AgentId;
  /** "Claude Code" or "Codex". */
  name: string;
  executable: string;
}

export interface AgentRequest {
  agent: InstalledAgent;
  cwd: string;
  task: string;
  /** Memory and standing constraints: an already marked block that follows the task in the same message. */
  context: string | null;
  /** Whether `task` begins with a slash command that the user typed. Any other leading "/" or "!" must stay text. */
  slashCommand: boolean;
  /** The native thread to continue, or null for a fresh one. */
  resume: string | null;
  /** The user's own arguments for the agent. */
  args: string[];
}

export const TurnStatus = z.enum(['finished', 'failed', 'interrupted']);
export type TurnStatus = z.infer<typeof TurnStatus>;

export const AgentOutcome = z.object({
  status: TurnStatus,
  threadId: z.string().nullable(),
  lastMessage: z.string().nullable(),
  /** The cause and the next step, when the turn failed. */
  error: z.string().nullable(),
  /** The thread to resume was gone, so the prompt reached no model. */
  resumeFailed: z.boolean(),
  /** This turn alone, subagents included, one entry per model. Null when it cannot be read. */
  usage: z.array(ModelUsage).nullable(),
  billing: Billing,
  /** Input tokens of the thread's latest request. */
  contextTokens: z.number().nullable(),
  /** Ids of the saved outputs whose shortened text the transcript shows the model receiving. */
  replacedOutputs: z.array(z.string()),
  /** Set when a run without a terminal was denied something: what it was, and the agent arguments that allow it. */
  denied: z.object({ what: z.string(), allowWith: z.array(z.string()) }).nullable(),
});
export type AgentOutcome = z.infer<typeof AgentOutcome>;
