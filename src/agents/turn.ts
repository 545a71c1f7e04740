import * as z from 'zod';
import { Billing, ModelUsage } from '../models/usage';
import type { LaunchHooks } from './hooks/runtime';
import { AGENT_IDS } from './profiles';

export const AgentId = z.enum(AGENT_IDS);
export type AgentId = z.infer<typeof AgentId>;

export interface InstalledAgent {
  id: AgentId;
  /** "Claude Code" or "Codex". */
  name: string;
  executable: string;
}

export const AgentMode = z.enum(['plan', 'ask', 'accept-edits']);
export type AgentMode = z.infer<typeof AgentMode>;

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
  /** Why a launch must do without a channel. */
  channelProblem?: string;
  /** Absolute paths. */
  images?: string[];
  /** Without these two the agent keeps its own choice. */
  model?: string | null;
  mode?: AgentMode | null;
  /** Whether the thread is kept small in mid-turn. */
  rollsOver?: boolean;
  /** Extra variables for an agent that has to be launched. */
  env?: Record<string, string>;
  /** The `hooks` member of a Claude Code hooks.json, loaded for the launch alone. Codex ignores it. */
  hooks?: LaunchHooks | null;
}

const QuotaWindow = z.object({ usedPercent: z.number(), resetsAt: z.number().nullable() }).nullable();

export const TurnStatus = z.enum(['finished', 'failed', 'interrupted']);
export type TurnStatus = z.infer<typeof TurnStatus>;

const Denied = z.object({ what: z.string(), allowWith: z.array(z.string()) });

export const AgentOutcome = z.object({
  status: TurnStatus,
  threadId: z.string().nullable(),
  lastMessage: z.string().nullable(),
  /** The cause and the next step, when the turn failed. */
  error: z.string().nullable(),
  /** The thread to resume was gone, so the prompt reached no model. */
  resumeFailed: z.boolean(),
  /** This turn alone, subagents included, one entry for each model and set of terms. Null when none can be read. */
  usage: z.array(ModelUsage).nullable(),
  /** Some request's usage could not be read. */
  isUsagePartial: z.boolean().optional(),
  billing: Billing,
  /** Input tokens of the thread's latest request. */
  contextTokens: z.number().nullable(),
  /** Ids of the saved outputs whose shortened text the transcript shows the model receiving. */
  replacedOutputs: z.array(z.string()),
  /** Set when a run without a terminal was denied something: what it was, and the agent arguments that allow it. */
  denied: Denied.extend({ calls: z.array(Denied.extend({ id: z.string() })).optional() }).nullable(),
  /** The id that hooks see: Claude Code's `prompt_id` or Codex's `turn_id`. */
  promptId: z.string().nullable().default(null),
  /** Whether the agent took the prompt. */
  taken: z.boolean().default(true),
  /** What the user sent into the running turn. */
  steering: z.array(z.string()).default([]),
  compactions: z.number().default(0),
  /** Set when a rate or usage limit ended the turn. */
  limit: z.object({ message: z.string(), resetsAt: z.number().nullable() }).nullable().default(null),
  /** For this turn alone, where the agent reports it. */
  reportedCostUsd: z.number().nullable().default(null),
  quota: z.object({ fiveHour: QuotaWindow, week: QuotaWindow }).nullable().default(null),
  /** When the provider drops the thread's cached input, if that is known. */
  cacheExpiresAt: z.number().nullable().default(null),
});
export type AgentOutcome = z.infer<typeof AgentOutcome>;
