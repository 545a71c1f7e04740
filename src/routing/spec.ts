import * as z from 'zod';
import { oneLine } from '../text/clip';
import { redactSecrets } from '../workspace/secrets';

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

const SUMMARY_LENGTH = 160;

/** The start of a text, as one line with no secret in it. */
export function summaryOf(text: string): string {
  return oneLine(redactSecrets(text), SUMMARY_LENGTH);
}

/** The spec of a task that nobody has analysed. */
export function plainSpec(route: Route, task: string, reason: string): ExecutionSpec {
  return {
    route,
    intent: 'act',
    scope: 'localized',
    needs_history: false,
    context_policy: 'none',
    target_files: [],
    risk: 'medium',
    downstream_prompt: task,
    memory_record: summaryOf(task),
    reason,
    constraints: [],
    question: null,
    options: [],
    answer: null,
  };
}
