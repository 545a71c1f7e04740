import * as z from 'zod';
import { SmallModelCall } from '../models/usage';
import { ExecutionSpec, Route } from './spec';

export const NormalizerName = z.enum([
  'slm',
  'slm-anthropic-v2',
  'slm-openai-v2',
  'slm-subscription-v2',
  'slm-vscode',
  'slm-anthropic',
  'slm-openai',
  'slm-subscription',
  'heuristic',
]);
export type NormalizerName = z.infer<typeof NormalizerName>;

/** Something in the typed prompt that the agent must still receive, in the user's own words. */
export const Fact = z.object({
  kind: z.enum(['path', 'mention', 'symbol', 'test', 'flag', 'number', 'quote', 'code', 'trace', 'url', 'constraint']),
  text: z.string(),
});
export type Fact = z.infer<typeof Fact>;

export const Clarification = z.object({ question: z.string(), answer: z.string() });
export type Clarification = z.infer<typeof Clarification>;

export const Decision = z.object({
  /** After the guard, so it can differ from `spec.route`. */
  route: Route,
  reason: z.string(),
  spec: ExecutionSpec,
  /** Set on clarify alone. */
  question: z.string().nullable(),
  options: z.array(z.string()),
  /** The small model's own reply, when the user allows one. */
  answer: z.string().nullable(),
  /** The task text for the agent: exactly the prompt on passthrough, null when nothing is forwarded. */
  forward: z.string().nullable(),
  /** The prompt's facts, each checked to be in `forward`. */
  facts: z.array(Fact),
  /** What the guard found wrong with the rewrite and did about it, one sentence each. */
  corrections: z.array(z.string()),
  /** The normalizer that really decided; never `slm`. */
  normalizer: NormalizerName,
  /** Set when the small model failed and the prompt was passed through for that reason. */
  failure: z.string().nullable(),
  smallModel: SmallModelCall.nullable(),
});
export type Decision = z.infer<typeof Decision>;

export interface RouteRequest {
  prompt: string;
  /** The user's answer to our question about this prompt. A request that has one never gets a second question. */
  clarification: Clarification | null;
  /** Code and diagnostics attached to the prompt. They give "fix this" a target; the caller appends them verbatim. */
  attachments: { path: string; text: string }[];
  /** One-line records of recent turns, oldest first, such as "Fixed the retry delay. Files: src/retry.ts". */
  history: string[];
  /** The agent's latest message, which "yes" or "do option 2" refers to. */
  lastMessage: string | null;
  standingConstraints: string[];
  /** Workspace-relative path of the file in the editor. */
  activeFile: string | null;
  autonomous: boolean;
  letSlmAnswer: boolean;
}
