import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { anthropicUsage } from '../../../models/anthropic';
import { readJsonReply } from '../../../models/json-reply';
import { jsonSchemaOf, MAX_OUTPUT_TOKENS, type ModelReply, type ModelRequest } from '../../../models/transport';
import type { ChannelPlace } from '../../channel';
import type { RunningAgent } from '../../driver';
import type { Completion } from './letters';
import { post } from './mailbox';

/** The caller has its own deadline. This ends a call that nobody waits for any more. */
const LONGEST_MS = 600_000;

const Result = z.object({
  isAnswered: z.boolean(),
  text: z.string().catch(''),
  model: z.string().optional(),
  usage: z.unknown(),
  reason: z.string().optional(),
  status: z.number().nullish(),
  error: z.string().optional(),
});

export function completeInMod(place: ChannelPlace, model: string, request: ModelRequest): Promise<ModelReply | null> {
  return complete(model, request, async (completion) => {
    return (await post(place, 'complete', { id: randomUUID(), request: completion }, request.signal))?.done;
  });
}

export function completeOnLine(
  { line }: RunningAgent,
  model: string,
  request: ModelRequest,
): Promise<ModelReply | null> {
  return complete(model, request, (completion) =>
    line?.send({ kind: 'complete', request: completion }, request.signal),
  );
}

/** `send` returns the JSON of Claude Code's result. */
async function complete(
  model: string,
  { system, input: prompt, schema }: ModelRequest,
  send: (request: Completion) => Promise<string | null | undefined> | undefined,
): Promise<ModelReply | null> {
  const limits = { effort: 'low', maxTokens: MAX_OUTPUT_TOKENS, timeoutMs: LONGEST_MS } as const;
  const request: Completion = { model, system, prompt, ...limits, ...(schema && { schema: jsonSchemaOf(schema) }) };
  const result = readJsonReply(Result, (await send(request)) ?? '');
  if (!result) return null;
  const usage = anthropicUsage(result.model ?? model, result.usage);
  if (result.isAnswered) return { usage, text: result.text };
  return { usage, failure: [result.status, result.error ?? result.reason].filter(Boolean).join(' ') };
}
