// What happens in a turn, in the same words for every agent.
import * as z from 'zod';
import { LONG_CONTEXTS, ModelUsage } from '../models/usage';
import { oneLine } from '../text/clip';

const step = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({
    kind: z.literal(kind),
    /** Unique in its turn. For a tool call it is the id that the agent's hooks see as `tool_use_id`. */
    id: z.string(),
    /** All times are in ms since 1970. */
    at: z.number(),
    /** Null while it runs, and if its end was never recorded. */
    endedAt: z.number().nullable(),
    /** The folder that it ran in, where the agent records that. */
    cwd: z.string().optional(),
    /** Once stored: the id of the checkout that `cwd` and `path` are relative to. Outside the project there is none. */
    checkout: z.string().optional(),
    /** The id of the `subagent` step that it belongs to. */
    parent: z.string().optional(),
    /** The id of a step that stood in for it until the agent said more. That one is to be left out. */
    replaces: z.string().optional(),
    /** How often the transcript has added to it, which tells a newer copy from a stale one. */
    revision: z.number().optional(),
    /** Its place among the steps that began in the same millisecond. */
    order: z.number().optional(),
    ...shape,
  });

/** What a change to the list leaves as it was is null. */
export const Task = z.object({
  id: z.string(),
  text: z.string().nullable(),
  status: z.enum(['pending', 'in-progress', 'done', 'removed']).nullable(),
});
export type Task = z.infer<typeof Task>;

export const Step = z.discriminatedUnion('kind', [
  /** The turn's prompt is no step, but steering is. A hook's message sends the agent back to work. */
  step('message', { from: z.enum(['agent', 'user', 'hook']), text: z.string() }),
  step('reasoning', { text: z.string() }),
  step('command', {
    command: z.string(),
    /** Null while it runs, and where the agent does not say. */
    exitCode: z.number().nullable(),
    output: z.string(),
    isBackground: z.boolean(),
    /** The user typed it, after "!". */
    isUsers: z.boolean().optional(),
    /** Names the saved original, if the model got the output shortened and `output` does not show that. */
    savedOutput: z.string().optional(),
  }),
  step('read', { path: z.string() }),
  /** A call that edits several files gives one step for each, with `#2`, `#3` and so on after the call's id. */
  step('edit', { path: z.string(), diff: z.string(), hasFailed: z.boolean() }),
  step('tool', { name: z.string(), input: z.string(), output: z.string(), hasFailed: z.boolean() }),
  step('subagent', { task: z.string(), report: z.string(), isBackground: z.boolean() }),
  /**
   * `refused` is by one of the user's constraints, and `denied` by the user, the agent's own permissions or another
   * hook. A call that never ran for either reason keeps its id and becomes this step.
   */
  step('approval', {
    what: z.string(),
    decision: z.enum(['allowed', 'denied', 'refused']).nullable(),
    reason: z.string(),
  }),
  step('question', { question: z.string(), options: z.array(z.string()), answer: z.string().nullable() }),
  step('plan', { text: z.string(), isApproved: z.boolean().nullable() }),
  /** The agent's task list: all of it, or the changes to a list that may be from an earlier turn of its thread. */
  step('tasks', { tasks: z.array(Task), isWhole: z.boolean() }),
  step('compaction', { tokensBefore: z.number().nullable() }),
  /** In place: this many old tool results went, and the reasoning so far. */
  step('rollover', { tokensBefore: z.number().nullable(), dropped: z.number() }),
]);
export type Step = z.infer<typeof Step>;
export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

const LABEL_LENGTH = 200;

/** How a changed file names the command that probably changed it. */
export const commandLabel = (command: string): string => oneLine(command, LABEL_LENGTH);

/** The last entry with each id, in the place of the first, and without the stand-ins that were replaced. */
export function latestOf<Entry extends { id: string; replaces?: string }>(log: readonly Entry[]): Entry[] {
  const latest = new Map(log.map((entry) => [entry.id, entry]));
  for (const { replaces } of log) if (replaces !== undefined) latest.delete(replaces);
  return [...latest.values()];
}

/** The agent's task list after these steps. */
export function tasksAfter(steps: readonly Step[], before: Task[] = []): Task[] {
  const tasks = new Map(before.map((task) => [task.id, task]));
  for (const step of steps) {
    // A task has no id until the call that adds it has ended.
    if (step.kind !== 'tasks' || step.parent || step.endedAt === null) continue;
    if (step.isWhole) tasks.clear();
    for (const { id, text, status } of step.tasks) {
      const known = tasks.get(id);
      tasks.set(id, { id, text: text ?? known?.text ?? null, status: status ?? known?.status ?? null });
    }
  }
  return [...tasks.values()].filter(({ status }) => status !== 'removed');
}

/** One request to a model. */
export const ModelRequest = z.object({
  id: z.string(),
  at: z.number(),
  /** The replying model's, then its advisors'. Null if it cannot be read. */
  usage: z.array(ModelUsage).nullable(),
  /** The provider's service tier, such as `standard` or `priority`. */
  tier: z.string().nullable(),
  /** Such as `fast`. */
  speed: z.string().optional(),
  /** Where it was served, such as `us`. */
  region: z.string().optional(),
  /** How often it used each tool that the provider runs and bills, such as `web_search`. */
  serverTools: z.record(z.string(), z.number()).optional(),
  parent: z.string().optional(),
});
export type ModelRequest = z.infer<typeof ModelRequest>;

/** It tells a newer copy: a request's first figures are preliminary, and a compaction's copy of it has none. */
export function tokensIn({ usage }: ModelRequest): number {
  return usage?.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0) ?? -1;
}

const USUAL_TERMS = ['standard', 'default', 'auto', 'global', 'not_available'];

/** A request's tokens, each entry with all that its price depends on. */
export function billedUsage({ usage, tier, speed, region, serverTools }: ModelRequest): ModelUsage[] {
  const isUnusual = (term: string | null | undefined): term is string => Boolean(term && !USUAL_TERMS.includes(term));
  return (usage ?? []).map((tokens, index) => {
    const longerThan = LONG_CONTEXTS.findLast((size) => tokens.inputTokens > size);
    const isReply = index === 0;
    return {
      ...tokens,
      ...(isUnusual(tier) && { tier }),
      ...(isUnusual(region) && { region }),
      ...(longerThan && { longerThan }),
      ...(isReply && isUnusual(speed) && { speed }),
      ...(isReply && serverTools?.web_search && { webSearches: serverTools.web_search }),
    };
  });
}
