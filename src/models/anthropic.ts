import type Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import { cutOff, invalidReply, refused, sdkFailure } from './failures';
import { type Endpoint, jsonSchemaOf, MAX_OUTPUT_TOKENS, type ModelReply, type Transport } from './transport';
import type { ModelUsage } from './usage';

/** Earlier models reject the parameter. */
const TAKES_EFFORT = /^claude-[a-z]+-[5-9]/;

export function anthropicTransport(endpoint: Endpoint): Transport {
  const { url, key, model } = endpoint;
  return {
    model,
    billing: 'api',
    async send({ system, input, schema, signal }) {
      const sdk = await import('@anthropic-ai/sdk');
      // Whatever is left unsaid here, the SDK takes from the process's environment.
      const client = new sdk.Anthropic({
        baseURL: url,
        apiKey: key?.value ?? null,
        authToken: null,
        // The user is waiting, and a Retry-After can outlast our deadline.
        maxRetries: 0,
        logLevel: 'off',
        openTelemetry: false,
      });
      const output: Anthropic.OutputConfig = {
        ...(TAKES_EFFORT.test(model) && { effort: 'low' }),
        ...(schema && { format: { type: 'json_schema', schema: jsonSchemaOf(schema) } }),
      };
      return client.messages
        .create(
          {
            model,
            system,
            messages: [{ role: 'user', content: input }],
            max_tokens: MAX_OUTPUT_TOKENS,
            output_config: output,
          },
          { signal },
        )
        .then((message) => readMessage(message, model))
        .catch((error: unknown) => ({ usage: null, failure: sdkFailure(error, sdk, endpoint) }));
    },
  };
}

function readMessage({ content, stop_reason: stop, usage: counts }: Anthropic.Message, model: string): ModelReply {
  const usage = anthropicUsage(model, counts);
  if (stop === 'refusal') return { usage, failure: refused(model) };
  if (stop === 'max_tokens' || stop === 'model_context_window_exceeded') return { usage, failure: cutOff(model) };
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return stop === 'end_turn' ? { usage, text } : { usage, failure: invalidReply(model, `it ended with ${stop}`) };
}

const Counts = z.object({
  input_tokens: z.number(),
  cache_read_input_tokens: z.number().catch(0),
  cache_creation_input_tokens: z.number().catch(0),
  output_tokens: z.number(),
});

/** Anthropic counts cached and cache-written input apart from the rest. Claude Code reports in the same form. */
export function anthropicUsage(model: string, reported: unknown): ModelUsage | null {
  const counts = Counts.safeParse(reported).data;
  if (!counts) return null;
  return {
    model,
    inputTokens: counts.input_tokens + counts.cache_read_input_tokens + counts.cache_creation_input_tokens,
    cachedInputTokens: counts.cache_read_input_tokens,
    cacheWriteTokens: counts.cache_creation_input_tokens,
    outputTokens: counts.output_tokens,
  };
}
