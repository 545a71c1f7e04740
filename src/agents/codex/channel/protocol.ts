// The few app-server messages that we read. The protocol is young, so every other one is skipped.
import * as z from 'zod';

const Status = z.object({ type: z.string(), activeFlags: z.array(z.string()).catch([]) });
export type Status = z.infer<typeof Status>;

export const ServerThread = z.object({
  id: z.string(),
  ephemeral: z.boolean().catch(false),
  parentThreadId: z.string().nullable().catch(null),
  /** A word for the user's thread, and an object for one that Codex started. */
  source: z.unknown(),
  updatedAt: z.number().catch(0),
  model: z.string().nullable().catch(null),
  status: Status,
});
export type ServerThread = z.infer<typeof ServerThread>;

const Sandbox = z.object({ type: z.string() }).nullable().catch(null);
const Collaboration = z.object({ mode: z.string() }).nullable().catch(null);
const effort = z.string().nullable().catch(null);

export interface Settings {
  model: string;
  effort: string | null;
  sandbox: string | null;
  isPlanning: boolean;
}

export const Resumed = z
  .object({ model: z.string(), reasoningEffort: effort, sandbox: Sandbox, collaborationMode: Collaboration })
  .transform(
    ({ model, reasoningEffort, sandbox, collaborationMode }): Settings => ({
      model,
      effort: reasoningEffort,
      sandbox: sandbox?.type ?? null,
      isPlanning: collaborationMode?.mode === 'plan',
    }),
  );

const Updated = z
  .looseObject({ effort, sandboxPolicy: Sandbox })
  .transform((settings): unknown => ({
    ...settings,
    reasoningEffort: settings.effort,
    sandbox: settings.sandboxPolicy,
  }))
  .pipe(Resumed);

const Item = z.object({ type: z.string(), clientId: z.string().nullable().catch(null) });
const text = z.string().nullable().catch(null);

function event<M extends string, S extends z.ZodRawShape>(method: M, params: S) {
  return z.object({ method: z.literal(method), params: z.object({ threadId: z.string(), ...params }) });
}

export const ServerEvent = z.discriminatedUnion('method', [
  z.object({ method: z.literal('thread/started'), params: z.object({ thread: ServerThread }) }),
  z.object({ method: z.literal('skills/changed') }),
  event('thread/status/changed', { status: Status }),
  event('thread/settings/updated', { threadSettings: Updated }),
  event('turn/started', { turn: z.object({ id: z.string() }) }),
  event('turn/completed', {}),
  event('item/started', { item: Item }),
  event('item/agentMessage/delta', { delta: z.string() }),
  event('error', {
    willRetry: z.boolean(),
    error: z.object({ message: z.string(), additionalDetails: text }),
  }),
]);
export type ServerEvent = z.infer<typeof ServerEvent>;

export const Loaded = z.object({ data: z.array(z.string()) });
export const Started = z.object({ turn: z.object({ id: z.string() }) });
export const Commands = z.object({ data: z.array(z.object({ processId: z.string() })) });
export const Models = z.object({
  data: z.array(z.object({ model: z.string(), displayName: z.string() })),
  nextCursor: z.string().nullish(),
});

const Skill = z.object({ name: z.string(), description: z.string(), enabled: z.boolean() });
export const Skills = z.object({ data: z.array(z.object({ skills: z.array(Skill) })) });
