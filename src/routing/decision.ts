import * as z from 'zod';
import { Proposal } from '../constraints/proposal';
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

/** Something exact in the typed prompt, in the user's own words. */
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
  /** The task text for the agent: the typed words, then the marked brief if there is one. Null when nothing goes. */
  forward: z.string().nullable(),
  /** What follows the typed words in `forward`, without its marks. */
  brief: z.string().nullable().default(null),
  /** All were typed, so all are in `forward`. */
  facts: z.array(Fact),
  /** Why the guard dropped the brief, if it did. */
  corrections: z.array(z.string()),
  /** What the small model says about the prompt's constraints. It is unchecked until `readPrompt` has it. */
  proposal: Proposal.nullable().default(null),
  /** Quotes of the constraints that are adopted without asking, and of those that are offered. */
  standing: z.array(z.string()).default([]),
  suggested: z.array(z.string()).default([]),
  /** The task is broad or risky, and did not go in Plan mode. */
  offersPlan: z.boolean().optional(),
  /** The tests that a brief names which went apart from `forward`, as that of a prompt typed in the agent does. */
  namedTests: z.array(z.string()).optional(),
  /** The normalizer that really decided; never `slm`. */
  normalizer: NormalizerName,
  /** Why the prompt was passed through instead of routed. With `smallModel` set, the model was asked and failed. */
  failure: z.string().nullable(),
  /** Null if no model was asked. */
  smallModel: SmallModelCall.nullable(),
});
export type Decision = z.infer<typeof Decision>;

export interface RouteRequest {
  prompt: string;
  /** Where the user's own words end, if piped text follows them in `prompt`. */
  ownLength?: number | undefined;
  /** What the prompt box saw pasted. */
  pasted?: string[] | undefined;
  /** The user's answer to our question about this prompt. A request that has one never gets a second question. */
  clarification: Clarification | null;
  /** Code and diagnostics attached to the prompt. They give "fix this" a target; the caller appends them verbatim. */
  attachments: { path: string; text: string }[];
  /** No normalizer sees an image, so none may ask what it shows. */
  hasImages?: boolean;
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
