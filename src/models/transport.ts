import * as z from 'zod';
import type { ApiKey } from './keys';
import type { Billing, ModelUsage, SmallModelCall } from './usage';

export interface ModelRequest {
  system: string;
  input: string;
  /** Asks for JSON of this shape; null asks for prose. The caller validates the reply. */
  schema: z.ZodType | null;
  signal: AbortSignal;
}

/** A reply that was refused or cut off is still paid for, so a failure carries usage too. */
export type ModelReply = { usage: ModelUsage | null } & ({ text: string } | { failure: string });

export interface Transport {
  model: string;
  billing: Billing;
  send(request: ModelRequest): Promise<ModelReply>;
}

export type AskResult = { call: SmallModelCall } & ({ text: string } | { failure: string });

/** Where an HTTP transport sends its requests. */
export interface Endpoint {
  url: string;
  key: ApiKey | null;
  model: string;
}

/** Reasoning counts against this too. */
export const MAX_OUTPUT_TOKENS = 8192;

export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...shape } = z.toJSONSchema(schema);
  return JSON.parse(JSON.stringify(shape, withoutTypeLists));
}

/** LM Studio's MLX engine refuses `"type": ["string", "null"]`. */
function withoutTypeLists(_key: string, value: { type?: unknown } | null): unknown {
  if (!Array.isArray(value?.type)) return value;
  const { type: types, ...rest } = value;
  return { ...rest, anyOf: types.map((type) => ({ type })) };
}
