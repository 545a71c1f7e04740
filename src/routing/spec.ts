import * as z from 'zod';

export const Route = z.enum(['clarify', 'answer', 'passthrough', 'act']);
export type Route = z.infer<typeof Route>;

/** What a normalizer makes of a prompt. The agent receives plain text, never this. */
export const ExecutionSpec = z.object({
  route: Route,
  intent: z.enum(['explain', 'act']),
  scope: z.enum(['pinpoint', 'localized', 'broad', 'new']),
  needs_history: z.boolean(),
  context_policy: z.enum(['none', 'tree', 'diff', 'changed', 'targeted', 'full']),
  target_files: z.array(z.string()),
  risk: z.enum(['low', 'medium', 'high']),
  downstream_prompt: z.string(),
  memory_record: z.string(),
  reason: z.string(),
  constraints: z.array(z.string()),
  question: z.string().nullable(),
  options: z.array(z.string()),
  answer: z.string().nullable(),
});
export type ExecutionSpec = z.infer<typeof ExecutionSpec>;
