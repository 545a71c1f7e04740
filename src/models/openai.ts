import type OpenAI from 'openai';
import { cutOff, invalidReply, refused, sdkFailure } from './failures';
import {
  type Endpoint,
  jsonSchemaOf,
  MAX_OUTPUT_TOKENS,
  type ModelReply,
  type ModelRequest,
  type Transport,
} from './transport';
import { type Billing, ModelUsage } from './usage';

/** Models that do not reason reject the parameter. */
const TAKES_EFFORT = /^(gpt-[5-9](?!.*-chat)|o\d)/;

/** OpenAI's own Responses API. */
export function openAiTransport(endpoint: Endpoint): Transport {
  return transportOver(respond, endpoint, 'api');
}

/** Chat completions with a `json_schema` response format: the form that Ollama, LM Studio and llama.cpp share. */
export function compatibleTransport(endpoint: Endpoint, billing: Billing): Transport {
  return transportOver(completeChat, endpoint, billing);
}

type Call = (client: OpenAI, model: string, request: ModelRequest) => Promise<ModelReply>;

function transportOver(call: Call, endpoint: Endpoint, billing: Billing): Transport {
  const { url, key, model } = endpoint;
  return {
    model,
    billing,
    async send(request) {
      const sdk = await import('openai');
      // Whatever is left unsaid here, the SDK takes from the process's environment.
      const client = new sdk.OpenAI({
        baseURL: url,
        ...(key ? { apiKey: key.value } : { apiKey: 'never sent', fetch: fetchAnonymously }),
        adminAPIKey: null,
        organization: null,
        project: null,
        // The user is waiting, and a Retry-After can outlast our deadline.
        maxRetries: 0,
        logLevel: 'off',
      });
      return call(client, model, request).catch((error: unknown) => ({
        usage: null,
        failure: sdkFailure(error, sdk, endpoint),
      }));
    },
  };
}

/** The SDK insists on a key, and adds OPENAI_CUSTOM_HEADERS, which can hold one. */
const fetchAnonymously: typeof fetch = (url, init) =>
  fetch(url, { ...init, headers: { 'content-type': 'application/json' } });

const respond: Call = async (client, model, { system, input, schema, signal }) => {
  const response = await client.responses.create(
    {
      model,
      instructions: system,
      input,
      store: false,
      max_output_tokens: MAX_OUTPUT_TOKENS,
      ...(TAKES_EFFORT.test(model) && { reasoning: { effort: 'low' } }),
      ...(schema && {
        text: { format: { type: 'json_schema', name: 'reply', strict: true, schema: jsonSchemaOf(schema) } },
      }),
    },
    { signal },
  );
  const counts = response.usage;
  const usage = usageOf(model, counts?.input_tokens, counts?.input_tokens_details, counts?.output_tokens);
  const parts = response.output.flatMap((item) => (item.type === 'message' ? item.content : []));
  if (parts.some((part) => part.type === 'refusal') || response.incomplete_details?.reason === 'content_filter') {
    return { usage, failure: refused(model) };
  }
  if (response.status === 'incomplete') return { usage, failure: cutOff(model) };
  if (response.status !== 'completed')
    return { usage, failure: invalidReply(model, `its status is ${response.status}`) };
  return { usage, text: parts.map((part) => (part.type === 'output_text' ? part.text : '')).join('') };
};

const completeChat: Call = async (client, model, { system, input, schema, signal }) => {
  const { choices, usage: counts } = await client.chat.completions.create(
    {
      model,
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: input },
      ],
      // Ollama does not list the newer max_completion_tokens.
      max_tokens: MAX_OUTPUT_TOKENS,
      ...(schema && {
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'reply', strict: true, schema: jsonSchemaOf(schema) },
        },
      }),
    },
    { signal },
  );
  const usage = usageOf(model, counts?.prompt_tokens, counts?.prompt_tokens_details, counts?.completion_tokens);
  const [choice] = choices;
  if (choice?.message.refusal || choice?.finish_reason === 'content_filter') return { usage, failure: refused(model) };
  if (choice?.finish_reason === 'length') return { usage, failure: cutOff(model) };
  const message: { content?: unknown; reasoning_content?: unknown } = choice?.message ?? {};
  // LM Studio applies the schema to a reasoning model's thoughts, and leaves the content empty.
  return { usage, text: String(message.content || (schema && message.reasoning_content) || '') };
};

function usageOf(
  model: string,
  inputTokens: number | undefined,
  cache: { cached_tokens?: number; cache_write_tokens?: number } | undefined,
  outputTokens: number | undefined,
): ModelUsage | null {
  const cached = { cachedInputTokens: cache?.cached_tokens ?? 0, cacheWriteTokens: cache?.cache_write_tokens ?? 0 };
  return ModelUsage.safeParse({ model, inputTokens, outputTokens, ...cached }).data ?? null;
}
